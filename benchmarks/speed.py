"""CPU time and peak memory of every feature, each run a new process, start-up included.

python -m benchmarks.speed CORPORA [--only PART...] [--xrenner PYTHON] [--spacy PYTHON]

docs/speed.md says how to install the peers.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.rule_loading import CHECK, rules
from rcm_rules import formats

EXAMPLES = Path(__file__).parents[1] / "examples"
PARAGRAPH = (
    "Ina Voss runs Orrin, a shipping firm in Oslo. She said that the firm had sold its last "
    "ferry. Her husband, Olle, was not surprised."
)
TEXTS = "import json, sys; texts = (json.loads(line)['text'] for line in open(sys.argv[1], 'rb'))\n"
PYTHON = TEXTS + "import rcm_rules\nfor _ in rcm_rules.load().pipe(texts): pass"
COMPONENT = f"""{TEXTS}import spacy, rcm_rules.spacy_component
nlp = spacy.blank("en"); nlp.max_length = 10**8; nlp.add_pipe("rcm")
for _ in nlp.pipe(texts): pass"""
SPACY = (
    TEXTS + "import spacy\nfor _ in spacy.load('en_core_web_sm').pipe(texts, batch_size=8): pass"
)
XRENNER = """import re, sys
from xrenner import Xrenner
resolver = Xrenner("eng", override="GUM", rule_based=True, no_seq=True)
resolver.lex.filters["force_single_type_chains"] = False  # that step crashes
for path in sys.argv[1:]:  # it cannot read multiword tokens or empty nodes
    lines = [line for line in open(path, encoding="utf-8") if not re.match(r"[0-9]+[-.]", line)]
    resolver.analyze("".join(lines), "none")"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Sample(NamedTuple):
    path: Path
    words: int


class Row(NamedTuple):
    """A part's ratios are to its first row, or to the last row that is marked as a base."""

    name: str
    cost: Cost
    words: int = 0
    base: bool = False


def run(code: str, *words: object, python: str = sys.executable) -> Cost:
    with tempfile.TemporaryFile() as log:
        command = [python, "-c", code, *map(str, words)]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode()}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def rcm(*words: object, runs: int = 1) -> Cost:
    return min(run(CHECK, *words) for _ in range(runs))


@dataclass
class Bench:
    corpora: Path
    folder: Path
    scale: float
    xrenner: str | None
    spacy: str | None

    def save(self, name: str, lines: Iterable[str]) -> Path:
        with (self.folder / name).open("w", encoding="utf-8") as stream:
            stream.writelines(lines)
        return self.folder / name

    def texts(self, name: str, texts: Iterable[str]) -> Path:
        return self.save(f"{name}.jsonl", (json.dumps({"text": text}) + "\n" for text in texts))

    @cached_property
    def paragraph(self) -> Sample:
        return Sample(self.texts("paragraph", [PARAGRAPH]), 0)

    @cached_property
    def parsed(self) -> dict[Path, tuple[str, int]]:
        """100,000 words of GUM, dev first: by file, the text and its number of tokens."""
        gum, found = self.corpora / "en/gum", {}
        for path in [*sorted(gum.glob("dev/*")), *sorted(gum.glob("train/*"))]:
            [record] = formats.read(path)
            found[path] = record.document.text, len(record.document.tokens)
            if sum(words for _, words in found.values()) >= 100_000 * self.scale:
                break
        return found

    @cached_property
    def corpus(self) -> Sample:
        texts, words = zip(*self.parsed.values(), strict=True)
        return Sample(self.texts("corpus", texts), sum(words))

    def novel(self, words: int) -> Sample:
        """LitBank's openings end to end, as one document. They come with spaces between tokens."""
        records = formats.read([self.corpora / f"en/litbank/{s}.jsonl" for s in ("train", "dev")])
        tokens = 2 * "\n\n ".join(record.document.text for record in records).split(" ")
        text = " ".join(tokens[: int(words * self.scale)])
        return Sample(self.texts(f"novel-{words}", [text]), len(text.split()))

    def news(self, share: float) -> Sample:
        """The first documents of TNE train, with their labels."""
        lines = (self.corpora / "en/tne/train.jsonl").read_text("utf-8").splitlines(keepends=True)
        lines = lines[: int(len(lines) * share * self.scale)]
        words = sum(len(json.loads(line)["text"].split()) for line in lines)
        return Sample(self.save(f"news-{share}.jsonl", lines), words)


def peers(bench: Bench) -> Iterator[Row]:
    path, words = bench.corpus
    yield Row("`rcm resolve`, raw text to entities", rcm("resolve", path, runs=3), words)
    if bench.spacy:
        cost = run(SPACY, path, python=bench.spacy)
        yield Row("spaCy en_core_web_sm, no coreference", cost, words)
    if bench.xrenner:
        cost = run(XRENNER, *bench.parsed, python=bench.xrenner)
        yield Row("xrenner's rules, from gold syntax", cost, words)


def start(bench: Bench) -> Iterator[Row]:
    path = bench.paragraph.path
    yield Row("`rcm resolve`, a paragraph", rcm("resolve", path, runs=5))
    yield Row("`rcm --help`", rcm("--help", runs=5))
    if bench.spacy:
        cost = min(run(SPACY, path, python=bench.spacy) for _ in range(2))
        yield Row("spaCy en_core_web_sm, a paragraph", cost)


def novel(bench: Bench) -> Iterator[Row]:
    for path, words in map(bench.novel, (20_000, 200_000)):
        yield Row(f"One document of {words:,} words", rcm("resolve", path), words)


def interfaces(bench: Bench) -> Iterator[Row]:
    samples = {"paragraph": bench.paragraph, "corpus": bench.corpus, "novel": bench.novel(200_000)}
    for name, (path, words) in samples.items():
        yield Row(f"A {name}, by the command", rcm("resolve", path), words, base=True)
        yield Row(f"A {name}, in Python", run(PYTHON, path), words)
        yield Row(f"A {name}, in a blank spaCy pipeline", run(COMPONENT, path), words)


def stream(bench: Bench) -> Iterator[Row]:
    count = int(10_000 * bench.scale)
    path = bench.texts("stream", (f"Ina{i} sold her boat." for i in range(count)))
    yield Row(f"{count:,} documents of five words", rcm("resolve", path), 5 * count)


def many_rules(bench: Bench) -> Iterator[Row]:
    path, words = bench.corpus
    for count in (100, 1000):
        cost = rcm("resolve", path, "--rules", bench.save("added.rcm", [rules(count)]))
        yield Row(f"{count:,} added rules", cost, words)


def mining(bench: Bench) -> Iterator[Row]:
    for name, share in (("a tenth", 0.1), ("all", 1)):
        path, words = bench.news(share)
        cost = rcm("mine", path, "-o", path.with_suffix(".rcm"), "--no-cache")
        yield Row(f"`rcm mine`, {name} of TNE train", cost, words)


def commands(bench: Bench) -> Iterator[Row]:
    dev, out = bench.corpora / "en/gum/dev", bench.folder / "dev.jsonl"
    words = sum(len(record.document.tokens) for record in formats.read(dev))
    for name, arguments in {
        "`rcm resolve`, given mentions": ("resolve", dev, "-o", out),
        "`rcm score`": ("score", dev, out),
        "`rcm convert`": ("convert", dev, "-o", out),
        "`rcm audit`": ("audit", dev),
        "`rcm audit` again": ("audit", dev),
        "`rcm mine` after that": ("mine", dev, "-o", bench.folder / "dev.rcm"),
        "`rcm train`": ("train", dev, "-o", bench.folder / "model"),
    }.items():
        yield Row(f"{name}, GUM dev", rcm(*arguments), words)
    yield Row("`rcm explain`, an article", rcm("explain", EXAMPLES / "article.txt"))


def languages(bench: Bench) -> Iterator[Row]:
    for lang, corpus, size in (("zh", "zh/gsd/dev.conllu", 500), ("ja", "ja/wac/dev", 100)):
        records = islice(formats.read(bench.corpora / corpus), max(int(size * bench.scale), 1))
        texts = {r.document.text: len(r.document.tokens) for r in records}
        sentence = bench.texts("sentence", [next(iter(texts)).partition("。")[0]])
        yield Row(f"`--lang {lang}`, a sentence", rcm("resolve", sentence, "--lang", lang), 0, True)
        cost = rcm("resolve", bench.texts(lang, texts), "--lang", lang)
        yield Row(f"`--lang {lang}`, the text of {corpus}", cost, sum(texts.values()))


PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "peers": peers,
    "start": start,
    "novel": novel,
    "interfaces": interfaces,
    "stream": stream,
    "rules": many_rules,
    "mining": mining,
    "commands": commands,
    "languages": languages,
}


def report(part: str, rows: Iterable[Row]) -> None:
    print(f"\n| {part} | CPU-seconds | Ratio | Words per CPU-second | Peak MB |\n{'|---' * 5}|")
    unit = 0.0
    for name, (seconds, megabytes), words, base in rows:
        unit = seconds if base or not unit else unit
        rate = f"{round(words / seconds, -1):,.0f}" if words else ""
        cells = name, f"{seconds:.2f}", f"{seconds / unit:.1f}", rate, f"{megabytes:.0f}"
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART")
    parser.add_argument("--scale", type=float, default=1, help="0.1 runs on a tenth of the text")
    parser.add_argument("--xrenner", metavar="PYTHON", help="an interpreter that has xrenner")
    parser.add_argument("--spacy", metavar="PYTHON", help="one that has en_core_web_sm")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # One thread, an empty cache, and the bytecode that pip would have compiled.
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RCM_CACHE=folder)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        bench = Bench(args.corpora, Path(folder), args.scale, args.xrenner, args.spacy)
        for part in args.only:
            report(part, PARTS[part](bench))


if __name__ == "__main__":
    main()
