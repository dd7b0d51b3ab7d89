"""Mentions for whole names, and for "Ina and Olle" where a plural pronoun may need one."""

from bisect import bisect_right
from collections.abc import Sequence

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.parser import Parse
from rcm_rules.languages.en.repairs.capitals import NameSpan

_PLURAL = frozenset({"they", "them", "their", "theirs", "themselves", "both", "pair", "couple"})
_MODIFYING = frozenset({"compound", "amod", "flat", "nmod:desc", "fixed", "goeswith"})
_CERTAIN, _NONE = (0, 1, 0), (1, 0, 0)


def whole_names(tokens: Tokens, parse: Parse, names: Sequence[NameSpan]) -> None:
    """Each name heads one mention that covers it. "Halden" in "Halden Media" heads none."""
    assert tokens.parent and tokens.upos and tokens.deprel
    for name in names:
        span = range(name.first, name.stop)
        tops = [i for i in span if tokens.parent[i] not in span]
        if len(tops) != 1 or tokens.upos[head := tops[0]] != "PROPN":
            continue
        deprel, parent = tokens.deprel[head], tokens.parent[head]
        if deprel in _MODIFYING and (deprel != "compound" or tokens.upos[parent] != "NOUN"):
            continue
        if parse.mentions[head, 0] > 0.5:
            parse.mentions[head] = _CERTAIN
            if deprel == "compound":
                parse.pointers[head, 1:3] = 0
        elif (
            tokens.word[name.stop : name.stop + 1] == ["("]
            or "and" not in tokens.word[name.stop : head + parse.pointers[head, 4]]
        ):
            parse.mentions[head] = _CERTAIN  # and no second one, with a remark in brackets
        edges = parse.pointers[head]
        if deprel in ("conj", "appos") and "and" in tokens.word[head + edges[1] : head]:
            edges[1] = name.first - name.titled - head
        if tokens.word[head + edges[1]] in knowledge()["naming_words"]:
            edges[1] = name.first - head
        edges[1::2] = edges[1::2].clip(max=name.first - head)
        edges[2::2] = edges[2::2].clip(min=name.stop - 1 - head)
        for i in span:
            if i != head and not _names_another(tokens, parse, i, name):
                parse.mentions[i] = _NONE


def _names_another(tokens: Tokens, parse: Parse, i: int, name: NameSpan) -> bool:
    """As "Leeds" does in "Leeds University"."""
    words = tokens.word[max(i + parse.pointers[i, 1], name.first) : i + 1]
    place = "_".join(words).lower() in knowledge()["places"]
    return name.parts.sort != "person" and (place or tokens.word[i].isupper())


def groups(tokens: Tokens, parse: Parse) -> None:
    """Gives the first conjunct a second, outer mention."""
    assert tokens.parent and tokens.upos and tokens.deprel and tokens.xpos
    parent, deprel, upos = tokens.parent, tokens.deprel, tokens.upos
    plurals = [i for i, word in enumerate(tokens.word) if word.lower() in _PLURAL]
    for joiner in [i for i, word in enumerate(tokens.word) if word == "and"] if plurals else ():
        last = parent[joiner]
        last = first = parent[last] if deprel[last] in _MODIFYING else last
        while deprel[first] == "conj" and 0 <= parent[first] < first:
            first = parent[first]
        if not first < joiner < last or {upos[first], upos[last]} - {"PROPN", "NOUN", "PRON"}:
            continue
        if deprel[first] in _MODIFYING or parse.mentions[first, 0] > 0.6:
            continue
        place = bisect_right(plurals, last)
        if place == len(plurals) or tokens.sentence[plurals[place]] > tokens.sentence[last] + 1:
            continue
        # "apples and pears" is as likely to be taken up by one of its parts.
        if not all(_is_individual(tokens, i) for i in (first, last)):
            continue
        edges, end = parse.pointers[first], last + int(parse.pointers[last, 2])
        while parent[end + 1 : end + 2] and upos[end + 1] == "PROPN" and parent[end + 1] >= last:
            end += 1  # "and her student Leo Park"
        if first + edges[2] >= last:  # the one mention that it has is the group
            edges[2] = _end_of_conjunct(tokens, first, joiner) - first
        edges[3:] = edges[1], end - first
        parse.mentions[first] = 0, 0, 1


def _is_individual(tokens: Tokens, token: int) -> bool:
    assert tokens.upos and tokens.xpos and tokens.lemma
    if tokens.upos[token] != "NOUN":
        return True
    return (
        tokens.xpos[token] == "NN"
        and knowledge().noun_classes.get(tokens.lemma[token])
        in (
            "person",
            "animal",
            "group",
        )
    ) or (tokens.deprel is not None and tokens.deprel[token] == "nsubj")


def _end_of_conjunct(tokens: Tokens, first: int, joiner: int) -> int:
    return next((i for i in range(first + 1, joiner) if tokens.word[i] == ","), joiner) - 1
