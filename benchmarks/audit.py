"""CPU time of a repeat audit after a rule edit, and of audits of growing corpora.

python benchmarks/audit.py CORPORA
"""

import os
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from rule_loading import CHECK, rules, seconds

from rcm_rules import formats, load
from rcm_rules.audit import audit

SIZES = (250, 500, 1000)
RULES = 80  # in force


def repeat(corpus: Path, folder: Path) -> None:
    """Whole commands, each in a new process, with the bytecode that pip would have compiled."""
    os.environ.update(RCM_CACHE=str(folder), PYTHONPYCACHEPREFIX=str(folder))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    own = folder / "own.rcm"
    words = "audit", corpus, "--rules", own
    count = max(RULES - len(load().engine.rules), 2)
    own.write_text(rules(count - 1), "utf-8")
    seconds(CHECK, *words)  # fills the cache
    own.write_text(rules(count), "utf-8")
    rows = {
        "Without the cache": seconds(CHECK, *words, "--no-cache"),
        "Again, after adding a rule": seconds(CHECK, *words),
        "Python with NumPy, Lark and rich": seconds("import numpy, lark, rich.console"),
    }
    print(f"{len(load(rules=own).engine.rules)} rules on {corpus}")
    for name, spent in rows.items():
        print(f"| {name} | {spent:.2f} | {spent / max(rows.values()):.2f} |")


def growth(corpus: Path) -> None:
    resolver, records = load(), list(islice(formats.read(corpus), max(SIZES)))
    audit(records[:5], resolver)  # loads the model
    rates = []
    for size in SIZES:
        start = time.process_time()
        result = audit(records[:size], resolver)
        assert result.gain is not None
        rates.append((spent := time.process_time() - start) / result.pairs)
        print(f"| {size:,} | {result.pairs:,} | {spent:.1f} | {rates[-1] / rates[0]:.2f} |")


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        repeat(corpora / "en/gum/dev", Path(scratch))
    growth(corpora / "en/tne/train.jsonl")
