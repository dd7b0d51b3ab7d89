"""A second reading of sentences whose parse cannot be right.

The network stumbles over rare names, and over verbs that are also nouns. So it reads such a
sentence again with familiar words standing in: "Martin Roe coaches Felix" as "John takes John".
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, starmap

import numpy as np

from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.parser import Parse, Parser
from rcm_rules.languages.en.repairs.capitals import NameSpan
from rcm_rules.languages.en.repairs.reading import FirstReading, StandIn
from rcm_rules.languages.en.repairs.verbs import lost_verb

_LONGEST = 30  # words
_PERSONAL = ("John", "Mary", "Smith")


def reread(readings: Sequence[FirstReading], parser: Parser) -> None:
    for reading in readings:
        reading.retag()
    doubtful = [(reading, sentence) for reading in readings for sentence in _doubtful(reading)]
    if not doubtful:
        return
    words = [each.word for _, sentence in doubtful for each in sentence]
    whole = parser.parse(words, np.array([len(sentence) for _, sentence in doubtful]))
    end = 0
    for reading, sentence in doubtful:
        start, end = end, end + len(sentence)
        _take_over(reading, sentence, Parse(*(column[start:end] for column in whole)))


def _doubtful(reading: FirstReading) -> list[list[StandIn]]:
    """The sentences to read again."""
    firsts, found = [name.first for name in reading.names], []
    for first, stop in pairwise(reading.edges):
        if 2 < stop - first <= _LONGEST:
            names = reading.names[bisect_left(firsts, first) : bisect_left(firsts, stop)]
            verb = lost_verb(reading, first, stop, names)
            if (
                verb
                or any(map(reading.is_broken, names))
                or any(starmap(reading.is_torn, pairwise(names)))
            ):
                found.append(_sentence(reading, first, stop, names, verb))
    return found


def _sentence(
    reading: FirstReading, first: int, stop: int, names: Sequence[NameSpan], verb: StandIn | None
) -> list[StandIn]:
    words = {i: StandIn(reading.word[i], i, i + 1) for i in range(first, stop)}
    for name in names:
        subject = verb is not None and verb.first == name.stop
        if subject or not (reading.is_modifier(name) or reading.is_two(name)):
            for i in range(name.first + 1, name.stop):
                del words[i]
            word, typed = _familiar(reading, name)
            words[name.first] = StandIn(word, name.first, name.stop, name.parts, typed)
            if word in _PERSONAL and reading.has_lone_title(name):
                title = name.first - 1
                words[title] = replace(words.pop(name.first), first=title, titles=1)
            elif name.titled:
                words[name.first - 1].word = "Mrs." if word == "Mary" else "President"
            if reading.has_leader(name) and name.stop < stop:
                words[name.stop].word = "president"
    if verb:
        words[verb.first] = verb
    return list(words.values())


def _familiar(reading: FirstReading, name: NameSpan) -> tuple[str, bool]:
    """A name that the network knows well, and whether it is surely of the same sort."""
    parts, known = name.parts, knowledge()
    sex = parts.sex or known.given_names.get(parts.words[0])
    if name.first and not name.titled and reading.word[name.first - 1].lower() == "the":
        return "Pentagon", False
    if parts.sort in ("organization", "place"):
        return ("London" if parts.sort == "place" else "Microsoft"), parts.sort != "place"
    sure = parts.sort == "person" or (sex is not None and parts.words[0] in known["personal"])
    return {"male": "John", "female": "Mary"}.get(sex or "", "Smith"), sure


def _take_over(reading: FirstReading, sentence: Sequence[StandIn], second: Parse) -> None:
    """Take over a sentence's second reading. A person's name is headed by its first word."""
    parse, labels = reading.parse, reading.labels
    firsts, lasts = np.array([(each.first, each.stop - 1) for each in sentence]).T
    personal = [each.word in _PERSONAL for each in sentence]
    heads = np.where(personal, firsts + [each.titles for each in sentence], lasts)
    targets = np.arange(len(sentence))[:, None] + second.pointers
    ends = (heads, firsts, lasts, firsts, lasts)
    pointers = np.stack([end[to] for end, to in zip(ends, targets.T, strict=True)], 1)
    for row, each in enumerate(sentence):
        if each.name and not each.typed:
            second.types[row] = parse.types[each.first : each.stop].mean(0)
            if reading.upos[heads[row]] == "PROPN":
                second.states[row] = parse.states[heads[row]]
    for column, rows in zip(parse, second._replace(pointers=pointers - heads[:, None])):  # noqa: B905
        column[heads] = rows
    for each, head in zip(sentence, heads.tolist(), strict=True):
        for i in range(each.first, each.stop) if each.name else ():
            title = i < each.first + each.titles
            label = "flat" if i > head else "nmod:desc" if title else "compound"
            if reading.word[i][0].isalnum():
                noun = title and reading.word[i].islower()
                parse.tag[i] = labels.tags.index("NOUN NN" if noun else "PROPN NNP")
            if i != head:
                parse.deprel[i] = labels.deprels.index(label)
                parse.pointers[i], parse.mentions[i] = (head - i, 0, 0, 0, 0), (1, 0, 0)
