"""What mention rules and patterns read: the attributes of `mention` and of `token`."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rcm_rules.tables.registry import ATTRIBUTES, Type, register, registrar

if TYPE_CHECKING:
    from rcm_rules.tables.tokens import TokenTable

word = registrar("Words", subject="token", learned=False)


def offer_for_one_mention() -> None:
    """Whatever is known of an anaphor before the first pass is known of `mention`."""
    for attribute in list(ATTRIBUTES.values()):
        is_early = attribute.subject == "pair" and not attribute.after_first_pass
        if attribute.owner == "anaphor" and is_early:
            name = "mention" + attribute.name.removeprefix("anaphor")
            register(
                replace(attribute, name=name, owner="mention", subject="mention", learned=False)
            )


def _encoded(tokens: "TokenTable", column: str) -> np.ndarray:
    return tokens.mentions.vocabulary.encode(tokens.values(column))


def _folded(tokens: "TokenTable", column: str) -> np.ndarray:
    return tokens.mentions.vocabulary.encode(map(str.lower, tokens.values(column)))


@word(Type.STRING, "token.text", lower_case=True)
def text(tokens: "TokenTable") -> np.ndarray:
    """The word."""
    return _folded(tokens, "word")


@word(Type.STRING, "token.written")
def written(tokens: "TokenTable") -> np.ndarray:
    """The word with its capitals."""
    return _encoded(tokens, "word")


@word(Type.STRING, "token.lemma", lower_case=True)
def lemma(tokens: "TokenTable") -> np.ndarray:
    """Its lemma."""
    return _folded(tokens, "lemma")


@word(
    Type.STRING,
    "token.pos",
    values=(
        *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
        *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
    ),
)
def pos(tokens: "TokenTable") -> np.ndarray:
    """Its part of speech in Universal Dependencies."""
    return _encoded(tokens, "upos")


@word(Type.STRING, "token.tag")
def tag(tokens: "TokenTable") -> np.ndarray:
    """The language's own part-of-speech tag, such as "VBN"."""
    return _encoded(tokens, "xpos")


@word(Type.STRING, "token.dependency")
def dependency(tokens: "TokenTable") -> np.ndarray:
    """Its Universal Dependencies relation to its parent, such as "nsubj"."""
    return _encoded(tokens, "deprel")


@word(Type.STRING, "token.marker", lower_case=True)
def marker(tokens: "TokenTable") -> np.ndarray:
    """Its preposition or case particle, or ""."""
    is_case = tokens.column("token.dependency") == tokens.mentions.vocabulary.code("case")
    cases = np.flatnonzero(is_case & (tokens.parent >= 0))[::-1]  # so that the first stays
    column = np.zeros(len(tokens), np.int32)
    column[tokens.parent[cases]] = tokens.column("token.text")[cases]
    return column


@word(Type.STRING, "token.noun_class")
def noun_class(tokens: "TokenTable") -> np.ndarray:
    """In Chinese, its class in rules/zh/words.yaml, such as "executive"; or ""."""
    vocabulary = tokens.mentions.vocabulary
    words, places = vocabulary.distinct(tokens.column("token.text"))
    return vocabulary.encode(map(tokens.language.noun_class, words))[places]


@word(name="token.heads_mention")
def heads_mention(tokens: "TokenTable") -> np.ndarray:
    """It is the head of a mention. In a pattern, `mention` is that one."""
    return tokens.headed >= 0


@word(name="token.before_parent")
def before_parent(tokens: "TokenTable") -> np.ndarray:
    """It stands before the word that it depends on."""
    return tokens.parent > np.arange(len(tokens))


@word(name="token.ends_head")
def ends_head(tokens: "TokenTable") -> np.ndarray:
    """It is the last word of a name, or the head of another mention."""
    return np.append(tokens.name_end, -1)[tokens.head] == np.arange(len(tokens))
