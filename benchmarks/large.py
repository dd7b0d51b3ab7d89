"""The large English model beside the embedded one. Each part prints tables of docs/large.md.

python -m benchmarks.large CORPORA [accuracy] [speed]
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import analyser, runs
from rcm_rules import load
from rcm_rules.core.document import Document, Record
from rcm_rules.core.odds import probability
from rcm_rules.core.resources import MODELS
from rcm_rules.dsl.loading import load as load_rules
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import Outcome
from rcm_rules.engine.preparation import batches
from rcm_rules.scoring import score
from rcm_rules.study.keys import Key

_ANALYSIS = ["LAS", "arcs: appos", "mentions exact: all", "mentions with type: name"]
_BINS = (0.5, 0.7, 0.9, 0.97)


def resolved(model: str, key: Sequence[Record]) -> tuple[list, list, np.ndarray, np.ndarray]:
    """From raw text: the results without rules and with them, and the judged links of each."""
    ruled = load(model).engine
    engines = Engine(ruled.model, ruleset=load_rules([[]])), ruled
    results, links = ([], []), ([], [])
    for batch in batches(key, lambda record: record.document):
        scored = ruled.score(raw := runs.raw(batch))
        for engine, its_results, its_links in zip(engines, results, links, strict=True):
            outcome = engine.decide(engine.add_relations(scored))
            its_results += engine.records(outcome, raw)
            its_links.append(judged(outcome, batch))
    return *results, *map(np.concatenate, links)


def judged(outcome: Outcome, key: Sequence[Record]) -> np.ndarray:
    """A row for each link: its score, and 1 if it is right."""
    pairs = outcome.pairs
    truth = Key.of(pairs.mentions, key, False).truth(pairs)
    made = (outcome.links.antecedent[pairs.anaphor] == pairs.antecedent) & (truth >= 0)
    return np.column_stack([probability(outcome.log_odds[made]), truth[made]])


def proper_mentions(record: Record) -> Document:
    """Without the modifiers that only serve relations, which the scorer leaves out too."""
    mentions = [mention for mention in record.document.mentions if not mention.stands_for]
    return replace(record.document, mentions=mentions)


def accuracy(corpora: Path) -> None:
    gum, gap = (runs.records(corpora / "en" / name) for name in ("gum/dev", "gap/validation.tsv"))
    small, (bare, large, *links) = resolved("en", gum)[1], resolved("en-large", gum)
    rows = {"`en`": small, "`en-large`": large, "`en-large` without rules": bare}
    answers = [resolved("en", gap)[1], *resolved("en-large", gap)[1::-1]]
    both = [
        (score(gum, response, match="head", singletons=False), score(gap, answer))
        for response, answer in zip(rows.values(), answers, strict=True)
    ]
    runs.heading("", "GUM", "Gain", "GAP", "Gain", "Masculine", "Feminine")
    for name, (on_gum, on_gap) in zip(rows, both, strict=True):
        gains = runs.gain(on_gum, both[0][0]), runs.gain(on_gap, both[0][1], "gap")
        gap_f1, *sexes = (
            runs.points(m.f1) for m in (on_gap.gap, on_gap.masculine, on_gap.feminine)
        )
        runs.row(name, runs.points(on_gum.conll), gains[0], gap_f1, gains[1], *sexes)
    runs.heading("", *_ANALYSIS)
    for name in list(rows)[:2]:
        documents = (list(map(proper_mentions, side)) for side in (gum, rows[name]))
        counts = [c.sum(0) for c in analyser.accuracy(*documents, _ANALYSIS).values()]
        runs.row(name, *(runs.points(2 * c[0] / c[1:].sum()) for c in counts))
    for name, table in zip(("without rules", "with rules"), links, strict=True):
        runs.heading(f"Links {name}", "Mean score", "Right")
        bins = np.searchsorted(_BINS, table[:, 0])
        for part in (table[bins == number] for number in np.unique(bins)):
            runs.row(f"{len(part):,}", *map(runs.points, part.mean(0)))


def cost(model: str, texts: Sequence[str]) -> tuple[float, float]:
    """The CPU-seconds and gigabytes of `rcm resolve` on one thread, start-up included."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "texts.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        main = "import sys; from rcm_rules.commands import main; sys.exit(main())"
        command = [sys.executable, "-c", main, "resolve", path, "--model", model]
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=one_thread)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def speed(corpora: Path) -> None:
    documents = [record.document for record in runs.records(corpora / "en/gum/dev")]
    texts, words = [d.text for d in documents], sum(len(d.tokens) for d in documents)
    inputs = {"30 documents": texts, "the same as one document": ["\n\n".join(texts)]}
    runs.heading("", "Words per CPU-second", "The same without start-up", "Peak memory")
    for model in ("en", "en-large"):
        start_up = cost(model, ["Ina rows."])[0]
        for name, given in inputs.items():
            seconds, memory = cost(model, given)
            rates = (f"{words / spent:,.0f}" for spent in (seconds, seconds - start_up))
            runs.row(f"`{model}`, {name}", *rates, f"{memory:.1f} GB")
    size = sum(path.stat().st_size for path in MODELS.glob("en-large*/*"))
    print(
        f"\nen-large starts in {start_up:.1f} CPU-seconds, and its files take {size / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    parser = runs.arguments(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="accuracy or speed")
    args = parser.parse_args()
    for part in args.parts or ("accuracy", "speed"):
        {"accuracy": accuracy, "speed": speed}[part](args.corpora)
