"""What the English model knows of words, boiled down from four public tables.

python -m rebuild.words CORPORA [--wordnet FOLDER]
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rcm_rules.core.storage import save_part
from rcm_rules.languages.en.knowledge import FOLDER, SENSES

WORDNET = Path("/usr/share/wordnet")  # where Debian's wordnet-base puts it
# WordNet's lexicographer files.
_CLASSES = {5: "animal", 6: "artifact", 8: "body", 13: "food", 14: "group", 15: "place"}
_CLASSES |= {17: "terrain", 18: "person", 20: "plant", 27: "substance", 28: "time"}
Counts = dict[str, list[int]]  # how often a phrase is he, she, it and they


class Synset(NamedTuple):
    file: int
    words: list[str]
    pointers: list[tuple[str, str, str]]  # symbol, target, and the numbers of the two words

    def targets(self, *symbols: str) -> list[str]:
        return [target for symbol, target, _ in self.pointers if symbol in symbols]


def _lines(path: Path) -> Iterator[list[str]]:
    lines = path.read_text("latin-1").splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def _synsets(path: Path) -> dict[str, Synset]:
    found = {}
    for offset, file, _, size, *rest in _lines(path):
        end = 2 * int(size, 16)
        fields = rest[end + 1 : end + 1 + 4 * int(rest[end])]
        pointers = list(zip(fields[::4], fields[1::4], fields[3::4], strict=True))
        found[offset] = Synset(int(file), [w.partition("(")[0] for w in rest[:end:2]], pointers)
    return found


def _senses(path: Path) -> dict[str, list[str]]:
    """Each word's synsets, the commonest first."""
    return {line[0]: line[-int(line[2]) :] for line in _lines(path)}


def _table(path: Path, delimiter: str = "\t") -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter=delimiter, quoting=csv.QUOTE_NONE))[1:]


def _given_names(folder: Path, counts: Counts, common: set[str]) -> dict[str, set[str]]:
    """A name is surely of one sex only if the births and the pronouns of the news agree."""
    born = {n.lower(): (int(m), int(f)) for n, m, f in _table(folder / "given-names.tsv")}
    # Names from beyond the United States show only as the first word of a he or a she.
    for phrase, (he, she, it, they) in counts.items():
        name = phrase.removesuffix(" !")
        new = name != phrase and name.isalpha() and name not in common
        if new and he + she >= max(10, 6 * (it + they)):
            born.setdefault(name, (he, she))
    names = defaultdict(set)
    for name, (male, female) in born.items():
        he, she, it, they = counts.get(f"{name} !", (0, 0, 0, 0))
        if name in common and (male + female < 1000 or it + they > 3 * (he + she)):
            continue  # Summit, Silver
        sex, most, said = ("male", male, he) if male > female else ("female", female, she)
        if most >= max(300, 0.992 * (male + female)) and said >= max(10, 0.9 * (he + she)):
            names[f"surely {sex}"].add(name)
        likely = most >= 0.9 * (male + female) and said + 3 >= 0.7 * (he + she)
        names[sex if likely else "either"].add(name)
    return names


def _pronoun_classes(counts: Counts) -> dict[str, set[str]]:
    classes = defaultdict(set)
    for word, (he, she, it, they) in counts.items():
        total = he + she + it + they
        if word.isalpha() and total >= 10 and he + she >= 0.7 * total:
            classes["personal"].add(word)
        elif word.isalpha() and total >= 20 and it >= 0.75 * total:
            classes["impersonal"].add(word)
    return classes


def _ranges(nouns: dict[str, Synset]) -> dict[str, tuple[int, int]]:
    """Numbers the tree of kinds so that a kind's range holds those of its sorts."""
    below = defaultdict(list)
    for offset, synset in nouns.items():
        below[next(iter(synset.targets("@", "@i")), "")].append(offset)
    ranges: dict[str, tuple[int, int]] = {}

    def number(offset: str, first: int) -> int:
        last = first
        for child in below[offset]:
            last = number(child, last + 1)
        ranges[offset] = first, last
        return last

    number("", 0)
    return ranges


def _opposites(adjectives: dict[str, Synset]) -> set[str]:
    pairs = {
        tuple(
            sorted((synset.words[int(at[:2], 16) - 1], adjectives[to].words[int(at[2:], 16) - 1]))
        )
        for synset in adjectives.values()
        for symbol, to, at in synset.pointers
        if symbol == "!"
    }
    return {"/".join(pair) for pair in pairs if "".join(pair).isalpha()}


def rebuild(corpora: Path, wordnet: Path = WORDNET) -> None:
    folder = corpora / "en/words"
    counts = {row[0]: list(map(int, row[1:])) for row in _table(folder / "noun-genders.tsv")}
    data = {part: _synsets(wordnet / f"data.{part}") for part in ("noun", "verb", "adj", "adv")}
    spelled = {part: {w for s in data[part].values() for w in s.words} for part in data}
    common = {w for words in spelled.values() for w in words if w.isalpha() and w.islower()}
    synsets, senses = data["noun"], _senses(wordnet / "index.noun")
    lists = _given_names(folder, counts, common) | _pronoun_classes(counts)
    lists["common"], lists["verbs"] = common, common & spelled["verb"]
    lists["opposites"] = _opposites(data["adj"])
    lists["nicknames"] = {f"{a}/{b}" for a, _, b in _table(folder / "nicknames.csv", ",")}
    firsts = {word: synsets[offsets[0]] for word, offsets in senses.items()}
    lists["places"] = {w for w, s in firsts.items() if s.file in (15, 17) and s.targets("@i")}
    nouns = sorted(common & spelled["noun"])
    own = [[o for o in senses[noun] if noun in synsets[o].words] for noun in nouns]
    for noun, offsets in zip(nouns, own, strict=True):
        if noun not in counts and _CLASSES.get(synsets[offsets[0]].file) != "person":
            continue  # too rare to be worth the room
        if name := _CLASSES.get(synsets[offsets[0]].file):
            lists[name].add(noun)
        if any(_CLASSES.get(synsets[offset].file) == "person" for offset in offsets[:SENSES]):
            lists["maybe person"].add(noun)
    ranges = _ranges(synsets)
    table = [[ranges[o] for o in (offsets * SENSES)[:SENSES]] for offsets in own]
    FOLDER.mkdir(exist_ok=True)
    joined = {name: " ".join(sorted(words)) for name, words in sorted(lists.items())}
    arrays = {name: np.frombuffer(words.encode(), np.uint8) for name, words in joined.items()}
    arrays["nouns"] = np.frombuffer(" ".join(nouns).encode(), np.uint8)
    save_part(FOLDER, "words", {}, arrays | {"senses": np.array(table, np.int32)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/words")
    parser.add_argument("--wordnet", type=Path, default=WORDNET, help="WordNet 3.0's data files")
    arguments = parser.parse_args()
    rebuild(arguments.corpora, arguments.wordnet)
