"""Names and nouns to which the parser gave a role that they cannot have."""

from collections.abc import Sequence

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.repairs.capitals import NameSpan

_FINITE = frozenset({"VBD", "VBZ", "VBP"})
_LOOSE = frozenset({"xcomp", "vocative", "dep", "discourse"})
_LINKING = frozenset({"be", "become", "remain", "turn", "seem", "prove", "play"})


def mend_roles(tokens: Tokens, names: Sequence[NameSpan]) -> None:
    """Changes the syntax in place. Trees stay trees."""
    titled = {name.first for name in names if name.titled}
    for name in names:
        _after_verb(tokens, name)
        _before_noun(tokens, name, name.stop + 1 in titled)
        _after_trade(tokens, name)
    _speakers(tokens)
    _joint_subjects(tokens)


def _attach(tokens: Tokens, token: int, to: int, label: str) -> None:
    assert tokens.parent and tokens.deprel
    above = to
    for _ in tokens.word:
        if above in (token, -1):
            break
        above = tokens.parent[above]
    if above == -1 and tokens.parent[token] >= 0 and tokens.sentence[token] == tokens.sentence[to]:
        tokens.parent[token], tokens.deprel[token] = to, label


def _after_verb(tokens: Tokens, name: NameSpan) -> None:
    """A name that follows an active verb is its object: "I rang Doctor Ling"."""
    assert tokens.parent and tokens.deprel and tokens.xpos and tokens.lemma
    verb = name.first - name.titled - 1
    if verb >= 0 and tokens.xpos[verb] in _FINITE and tokens.lemma[verb] not in _LINKING:
        for i in range(verb + 1, name.stop):
            if tokens.parent[i] == verb and tokens.deprel[i] in _LOOSE:
                tokens.deprel[i] = "obj"


def _before_noun(tokens: Tokens, name: NameSpan, is_title: bool) -> None:
    """The firm is no subject in "Orrin officials said", nor in "Orrin CEO Lisa Su said"."""
    assert tokens.deprel and tokens.xpos
    last, noun, deprel = name.stop - 1, name.stop, tokens.deprel
    common = tokens.xpos[noun : noun + 1] in (["NN"], ["NNS"]) and deprel[noun] == "nsubj"
    if (deprel[last] == "nsubj" and common) or (deprel[last] in ("nsubj", "obj") and is_title):
        _attach(tokens, last, noun, "compound")


def _after_trade(tokens: Tokens, name: NameSpan) -> None:
    """In "Frey and geologist Maud Ashby", the second name belongs with the noun before it."""
    assert tokens.parent and tokens.deprel and tokens.upos
    noun = name.first - 1
    if noun < 0 or tokens.deprel[noun] != "conj" or tokens.upos[noun] not in ("NOUN", "PROPN"):
        return
    if name.titled or knowledge().is_person_noun(tokens.word[noun]):
        for i in range(name.first, name.stop):
            if not noun <= tokens.parent[i] < name.stop and tokens.deprel[i] in ("flat", "nsubj"):
                _attach(tokens, i, noun, "flat")


def _speakers(tokens: Tokens) -> None:
    """After a quotation, what follows the verb is its subject: '"No," said the guard.'"""
    assert tokens.parent and tokens.deprel and tokens.lemma and tokens.upos
    word, deprel = tokens.word, tokens.deprel
    for verb in [i for i in range(2, len(word)) if word[i - 1] in "\"”'’" and word[i - 2] in ",?!"]:
        saying = tokens.lemma[verb] in knowledge()["speech_verbs"] and word[verb].islower()
        for i in range(verb + 1, min(verb + 5, len(word))) if saying else ():
            if tokens.parent[i] == verb and tokens.upos[i] in ("NOUN", "PROPN"):
                deprel[i] = "nsubj" if deprel[i] in (*_LOOSE, "obj", "iobj") else deprel[i]
                break


def _joint_subjects(tokens: Tokens) -> None:
    """There is one subject in "the butcher and the baker met", not two."""
    assert tokens.parent and tokens.deprel
    parent, deprel = tokens.parent, tokens.deprel
    for joiner in [i for i, word in enumerate(tokens.word) if word == "and" and parent[i] > i > 0]:
        one, other = joiner - 1, parent[joiner]
        if deprel[one] == deprel[other] == "nsubj" and parent[one] == parent[other]:
            _attach(tokens, other, one, "conj")
