"""The names of a text: those that the tagger finds, then their repeats and short forms."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rcm_rules.core.document import Tokens
from rcm_rules.core.resources import MODELS
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.languages.zh.crf import FIRST, LAST, ONLY, PARTS, TYPES, Crf
from rcm_rules.languages.zh.features import Characters, characters
from rcm_rules.languages.zh.network import Network
from rcm_rules.languages.zh.vocabulary import noun_class, vocabulary
from rcm_rules.languages.zh.words import in_dictionary

FOLDER = MODELS / "zh-analyser"
RECALL = 1.0  # taken from the score of being outside a name
_WORDS_AT_ONCE = 20_000
_LONGEST = 30  # characters of a name that is looked for again


class TaggedName(NamedTuple):
    start: int
    end: int
    type: str


class CrfTagger(NamedTuple):
    crf: Crf
    network: Network

    def save(self, folder: Path) -> None:
        for name, part in self._asdict().items():
            save_part(folder, name, {}, part._asdict())

    def labels(self, rows: Characters) -> np.ndarray:
        scores = self.crf.scores(rows) + self.network.scores(rows)
        scores[:, 0] -= RECALL
        return self.crf.best_path(scores, rows.lengths)


@cache
def load_tagger(folder: Path = FOLDER) -> CrfTagger:
    crf, network = (load_part(folder, name)[1] for name in CrfTagger._fields)
    return CrfTagger(Crf(**crf), Network(**network))


def find_names(
    texts: Sequence[str], words: Sequence[Tokens], tagger: CrfTagger
) -> list[list[TaggedName]]:
    """For each folded text, names in order that do not overlap."""
    found: list[list[TaggedName]] = [[] for _ in texts]
    for batch, offsets in _batches(words):
        first = 0
        labels = tagger.labels(characters(batch))
        for row in np.flatnonzero(labels).tolist():
            kind, part = divmod(int(labels[row]) - 1, len(PARTS))
            first = row if part in (FIRST, ONLY) else first
            if part in (LAST, ONLY):
                number, start = offsets[first]
                found[number].append(TaggedName(start, offsets[row][1] + 1, TYPES[kind]))
    return [_spread(*each) for each in zip(texts, words, found, strict=True)]


def _batches(words: Sequence[Tokens]) -> Iterator[tuple[Tokens, list[tuple[int, int]]]]:
    """Sentences of many texts as one, with each character's text and offset."""
    rows: list[tuple[str, str, int]] = []
    offsets: list[tuple[int, int]] = []

    def batch() -> Tokens:
        lemma, xpos, sentence = map(list, zip(*rows, strict=True))
        return Tokens(lemma, [], [], sentence, lemma=lemma, xpos=xpos)

    count = 0
    for number, tokens in enumerate(words):
        assert tokens.lemma is not None and tokens.xpos is not None
        for i, (word, start) in enumerate(zip(tokens.lemma, tokens.start, strict=True)):
            if i == 0 or tokens.sentence[i] != tokens.sentence[i - 1]:
                count += 1
                if len(rows) >= _WORDS_AT_ONCE:
                    yield batch(), offsets
                    rows, offsets = [], []
            rows.append((word, tokens.xpos[i], count))
            offsets += [(number, offset) for offset in range(start, start + len(word))]
    if rows:
        yield batch(), offsets


def _spread(text: str, tokens: Tokens, names: list[TaggedName]) -> list[TaggedName]:
    """Give each name its commonest type, and find it wherever the tagger missed it."""
    names = [name for name in names if any(map(str.isalnum, text[name.start : name.end]))]
    votes = Counter((text[start:end], label) for start, end, label in names)
    types = {name: label for (name, label), _ in reversed(votes.most_common())}
    for name, label in list(types.items()):
        types |= dict.fromkeys(_short_forms(name, label), label)
    types |= _abbreviations(tokens, types)
    spans = dict(_surnames(tokens)) | {start: end for start, end, _ in names}
    sizes: dict[str, set[int]] = {}
    for name in types:
        if 1 < len(name) <= _LONGEST:
            sizes.setdefault(name[:2], set()).add(len(name))
    ends, inside = set(tokens.end), {at for start, end, _ in names for at in range(start + 1, end)}
    spread, reached = [], 0
    for start in sorted({*tokens.start, *spans}):
        if start < reached:
            continue
        # A longer name that is known may swallow tagged ones, but never cuts one.
        known = [
            end
            for size in sizes.get(text[start : start + 2], ())
            if (end := start + size) in ends and end not in inside and text[start:end] in types
        ]
        if end := max([*known, spans.get(start, 0)]):
            name = text[start:end]
            spread.append(TaggedName(start, end, ace_type(name, types.get(name, "PER"))))
            reached = end
    return spread


def _short_forms(name: str, label: str) -> list[str]:
    """史密斯 for 约翰·史密斯, and 华源 for 华源科技, unless that is an ordinary word."""
    if label == "PER":
        return parts if len(parts := re.split("[· ]", name)) > 1 else []
    if label == "ORG" and not name.isascii():
        return [name[:2]] if len(name) > 3 and not in_dictionary(name[:2]) else []
    return []


def _abbreviations(tokens: Tokens, types: dict[str, str]) -> dict[str, str]:
    """Words such as 北大, that jieba knows as names and that pick characters from a longer one."""
    words = zip(tokens.lemma or (), tokens.xpos or (), strict=True)
    bodies: dict[str, list[str]] = {}
    for name in (name for name, label in types.items() if label == "ORG"):
        bodies.setdefault(name[0], []).append(name)
    return {
        word: "ORG"
        for word in {word for word, tag in words if tag in ("j", "nt", "ns", "nz")} - types.keys()
        if any(picks(word, name) and word not in name for name in bodies.get(word[0], [])[:50])
    }


def picks(short: str, name: str) -> bool:
    """Whether the characters of one occur, in order, in the other."""
    letters = iter(name)
    return len(short) < len(name) and all(character in letters for character in short)


def _surnames(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The 王 of 王先生, whether or not jieba made one word of it."""
    known, words = vocabulary(), [*(tokens.lemma or ()), ""]
    for i, start in enumerate(tokens.start):
        title = words[i][1:] or words[i + 1]
        # These four are far more often a conjunction or a preposition.
        surname = words[i][0] in known.surnames and words[i][0] not in "和向于应"
        if surname and len(title) > 1 and title in known.honorifics:
            yield start, start + 1


def ace_type(name: str, label: str) -> str:
    """A place is a GPE, unless it ends like a river or a building."""
    noun = noun_class(name)
    natural = noun and noun.type in ("LOC", "ORG") and name not in vocabulary().countries
    # 上海 and 浙江 only end so.
    natural = natural and (len(name) > 2 or name[-1] in "河湖洲")
    return "GPE" if label == "LOC" and not natural else label
