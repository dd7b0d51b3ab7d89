"""Attributes that compare the two mentions: distance, wording, agreement, syntax and speech."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from rcm_rules.core.columns import pack, run_starts, running_total, unpack
from rcm_rules.tables.registry import Attribute, Type, register, registrar

if TYPE_CHECKING:
    from rcm_rules.tables.mentions import MentionTable
    from rcm_rules.tables.pairs import PairTable

distance = registrar("Distance")
wording = registrar("Wording")
agreement = registrar("Agreement")
syntax = registrar("Syntax")
speech = registrar("Speech")


def _same(column: str, group: str, doc: str, blank: str | None = None) -> None:
    def compute(pairs: "PairTable") -> np.ndarray:
        left, right = pairs.both(column)
        if blank is None:
            return left == right
        return (left == right) & (left != pairs.mentions.vocabulary.code(blank))

    register(Attribute(f"same_{column}", Type.BOOLEAN, doc, compute, group))


def clash(left: np.ndarray, right: np.ndarray, unknown: int) -> np.ndarray:
    return (left != right) & (left != unknown) & (right != unknown)


def _clash(column: str) -> None:
    def compute(pairs: "PairTable") -> np.ndarray:
        return clash(*pairs.both(column), pairs.mentions.vocabulary.code("unknown"))

    doc = f"Both have a known `{column}`, and they differ."
    register(Attribute(f"{column}_clash", Type.BOOLEAN, doc, compute, "Agreement"))


def _nearer(pairs: "PairTable", chosen: np.ndarray) -> np.ndarray:
    """How many of the anaphor's chosen candidates lie nearer than this one."""
    counts = running_total(chosen[::-1], run_starts(pairs.anaphor[::-1]))[::-1]
    return (counts - chosen).astype(np.int16)


@distance(Type.NUMBER, steps=(1, 2, 3, 4, 6, 10, 20, 40))
def sentence_distance(pairs: "PairTable") -> np.ndarray:
    """0 within a sentence, 1 for the sentence before, and so on."""
    left, right = pairs.both("sentence")
    return right - left


@distance(Type.NUMBER, steps=(1, 2, 4))
def paragraph_distance(pairs: "PairTable") -> np.ndarray:
    """The number of blank lines between them."""
    left, right = pairs.both("paragraph")
    return right - left


@distance(Type.NUMBER, steps=(2, 3, 4, 6, 9, 14, 22, 40, 100))
def mention_distance(pairs: "PairTable") -> np.ndarray:
    """1 for the mention just before, 2 for the one before that, and so on."""
    rank = np.cumsum(pairs.mentions["referring"], dtype=np.int32)
    return rank[pairs.anaphor] - rank[pairs.antecedent]


@distance(Type.NUMBER, steps=(0, 1, 2, 3, 6, 12, 25, 50))
def word_distance(pairs: "PairTable") -> np.ndarray:
    """The number of words between them; negative if they overlap."""
    return pairs.mentions["first"][pairs.anaphor] - pairs.mentions["last"][pairs.antecedent]


@distance(Type.NUMBER, steps=(1, 2, 3, 5), among_candidates=True)
def nearer_agreeing(pairs: "PairTable") -> np.ndarray:
    """How many nearer candidates agree with the anaphor."""
    return _nearer(pairs, pairs.column("agree") & ~pairs.column("contains"))


@distance(Type.NUMBER, steps=(1, 2, 4), among_candidates=True)
def nearer_same_lemma(pairs: "PairTable") -> np.ndarray:
    """How many nearer candidates have the anaphor's lemma."""
    return _nearer(pairs, pairs.column("same_lemma"))


@distance(Type.NUMBER, steps=(1, 2, 4), among_candidates=True)
def nearer_subjects(pairs: "PairTable") -> np.ndarray:
    """How many nearer candidates are subjects that agree with the anaphor."""
    subject = pairs.mentions.equals("role", "subject")[pairs.antecedent]
    return _nearer(pairs, pairs.column("agree") & subject)


_same("text", "Wording", "They have the same `text`.")
_same("head", "Wording", "They have the same `head`.")
_same("lemma", "Wording", "They have the same `lemma`.")
_same("core", "Wording", "They have the same `core`.", "")
_same("pronoun", "Wording", "They are forms of one pronoun.", "")
_same("first_word", "Wording", "They begin with the same word.")
_same("last_word", "Wording", "They end with the same word.")
_same("word_before", "Wording", "The same word comes before both.", "")
_same("word_after", "Wording", "The same word follows both.", "")


def _shared(column: str) -> Callable[["PairTable"], np.ndarray]:
    def count(pairs: "PairTable") -> np.ndarray:
        bags = pairs.mentions.bags(column)
        return bags.shared(pairs.antecedent, pairs.anaphor).astype(np.int16)

    return count


_SHARED = {name: _shared(name) for name in ("content", "modifiers", "name_words", "numerals")}


def _unshared(pairs: "PairTable", column: str, owners: np.ndarray) -> np.ndarray:
    sizes = pairs.mentions.bags(column).size.astype(np.int16)
    return sizes[owners] - pairs.derive(_SHARED[column])


def _differ(pairs: "PairTable", column: str) -> np.ndarray:
    left, right = (_unshared(pairs, column, side) for side in (pairs.antecedent, pairs.anaphor))
    return (left > 0) & (right > 0)


@wording(Type.NUMBER, steps=(1, 2, 3))
def shared_words(pairs: "PairTable") -> np.ndarray:
    """The number of content words that they have in common."""
    return pairs.derive(_SHARED["content"])


@wording(Type.NUMBER, steps=(1, 2, 4))
def new_words(pairs: "PairTable") -> np.ndarray:
    """The anaphor's content words that the antecedent lacks."""
    return _unshared(pairs, "content", pairs.anaphor)


@wording(Type.NUMBER, steps=(1, 2, 4))
def dropped_words(pairs: "PairTable") -> np.ndarray:
    """The antecedent's content words that the anaphor lacks."""
    return _unshared(pairs, "content", pairs.antecedent)


@wording()
def shared_modifier(pairs: "PairTable") -> np.ndarray:
    """Some word modifies both heads."""
    return pairs.derive(_SHARED["modifiers"]) > 0


@wording()
def modifiers_differ(pairs: "PairTable") -> np.ndarray:
    """Each has a modifier that the other lacks."""
    return _differ(pairs, "modifiers")


@wording()
def shared_name_word(pairs: "PairTable") -> np.ndarray:
    """Both are names, with a word in common."""
    return pairs.derive(_SHARED["name_words"]) > 0


@wording()
def names_differ(pairs: "PairTable") -> np.ndarray:
    """Both are names, and each has a word that the other lacks."""
    return _differ(pairs, "name_words")


@wording()
def numerals_differ(pairs: "PairTable") -> np.ndarray:
    """Each has a numeral that the other lacks."""
    return _differ(pairs, "numerals")


@wording()
def head_in_antecedent(pairs: "PairTable") -> np.ndarray:
    """The anaphor's lemma is among the antecedent's content words."""
    return pairs.mentions.bags("content").holds(pairs.antecedent, pairs.both("lemma")[1])


@wording()
def head_in_anaphor(pairs: "PairTable") -> np.ndarray:
    """The antecedent's lemma is among the anaphor's content words."""
    return pairs.mentions.bags("content").holds(pairs.anaphor, pairs.both("lemma")[0])


@wording()
def text_within(pairs: "PairTable") -> np.ndarray:
    """The words of one occur, in a row, in the other."""
    mentions = pairs.mentions
    found = mentions.bags("pieces").nested(pairs.antecedent, pairs.anaphor)
    keys, places = np.unique(pack(*pairs.both("pieces"))[found], return_inverse=True)
    strings = mentions.vocabulary.strings
    left, right = ([f" {strings[code]} " for code in side.tolist()] for side in unpack(keys))
    found[found] = np.array([a in b or b in a for a, b in zip(left, right, strict=True)])[places]
    return found


def _stems(table: "MentionTable") -> np.ndarray:
    lemmas, places = table.vocabulary.distinct(table["lemma"])
    return table.vocabulary.encode(lemma[:5] for lemma in lemmas)[places]


@wording()
def same_stem(pairs: "PairTable") -> np.ndarray:
    """Their lemmas begin with the same five letters, as "coast" and "coastal" do."""
    stems = pairs.mentions.derive(_stems)
    return stems[pairs.antecedent] == stems[pairs.anaphor]


@wording()
def acronym(pairs: "PairTable") -> np.ndarray:
    """One is made of the other's initials."""
    heads, initials = pairs.both("head"), pairs.both("initials")
    return (heads[0] == initials[1]) | (heads[1] == initials[0])


@wording(Type.NUMBER, steps=(0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8))
def head_similarity(pairs: "PairTable") -> np.ndarray:
    """The cosine of the two heads' word vectors: near 1 for synonyms. 0 with a pronoun."""
    vectors, noun = pairs.mentions.vectors, pairs.mentions["pronoun"] == 0
    cosines = np.zeros(len(pairs), np.float32)
    rows = np.flatnonzero(noun[pairs.antecedent] & noun[pairs.anaphor])
    left, right = pairs.antecedent[rows], pairs.anaphor[rows]
    for start in range(0, len(rows), 256):  # so few stay in the processor's cache
        part = slice(start, start + 256)
        cosines[rows[part]] = np.vecdot(vectors.take(left[part], 0), vectors.take(right[part], 0))
    return cosines.round(3)


for _column in ("number", "gender", "person", "animacy", "category"):
    _clash(_column)
_same("number", "Agreement", "They have the same known `number`.", "unknown")
_same("gender", "Agreement", "They have the same known `gender`.", "unknown")
_same("category", "Agreement", "They have the same known `category`.", "unknown")
_same("type", "Agreement", "They have the same known `type`.", "")


@agreement()
def agree(pairs: "PairTable") -> np.ndarray:
    """They clash in none of number, gender, person and animacy."""
    clashes = [pairs.column(f"{name}_clash") for name in ("number", "gender", "person", "animacy")]
    return ~np.logical_or.reduce(clashes)


_same("role", "Syntax", "They have the same `role`.")
_same("governor", "Syntax", "They depend on words with one lemma.", "")
_same("marker", "Syntax", "They have the same preposition or particle.", "")


def _points(pairs: "PairTable", column: str) -> tuple[np.ndarray, np.ndarray]:
    """Whether the anaphor's column names the antecedent's head, and the other way round."""
    heads, targets = pairs.both("head_token"), pairs.both(column)
    return targets[1] == heads[0], targets[0] == heads[1]


@syntax()
def contains(pairs: "PairTable") -> np.ndarray:
    """The anaphor lies within the antecedent."""
    left, right = pairs.both("last")
    return right <= left


@syntax()
def same_head_token(pairs: "PairTable") -> np.ndarray:
    """One word of the text is the head of both."""
    return np.equal(*pairs.both("head_token"))


@syntax()
def apposition(pairs: "PairTable") -> np.ndarray:
    """One stands in apposition to the other."""
    return np.logical_or(*_points(pairs, "appositive_of"))


@syntax()
def predication(pairs: "PairTable") -> np.ndarray:
    """One is predicated of the other, as in "Ina is a potter"."""
    return np.logical_or(*_points(pairs, "predicate_of"))


@syntax()
def coarguments(pairs: "PairTable") -> np.ndarray:
    """They depend on the very same word."""
    left, right = pairs.both("parent_token")
    return (left == right) & (left >= 0)


@syntax()
def clause_subject(pairs: "PairTable") -> np.ndarray:
    """The antecedent is the nearest subject above the anaphor in the tree."""
    return _points(pairs, "subject_token")[0]


@syntax()
def depends(pairs: "PairTable") -> np.ndarray:
    """The head of one depends on the head of the other."""
    return np.logical_or(*_points(pairs, "parent_token"))


_same("speaker", "Speech", "They have one `speaker`, or both have none.")


@speech()
def same_quotation(pairs: "PairTable") -> np.ndarray:
    """They stand in one quotation."""
    left, right = pairs.both("quotation")
    return (left == right) & (left >= 0)


@speech(Type.NUMBER, steps=(1, 2, 3))
def turn_distance(pairs: "PairTable") -> np.ndarray:
    """How often the given speaker changes between them."""
    left, right = pairs.both("turn")
    return right - left


@speech()
def antecedent_speaks(pairs: "PairTable") -> np.ndarray:
    """The anaphor stands in a quotation that the antecedent speaks."""
    return _points(pairs, "speaker_token")[0]


@speech()
def anaphor_speaks(pairs: "PairTable") -> np.ndarray:
    """The antecedent stands in a quotation that the anaphor speaks."""
    return _points(pairs, "speaker_token")[1]
