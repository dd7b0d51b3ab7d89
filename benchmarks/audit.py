"""CPU and wall time of a repeat audit, with and without a rule edit, and of growing corpora.

python benchmarks/audit.py CORPORA [repeat]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count, islice
from operator import attrgetter
from pathlib import Path

import psutil
from rule_loading import rules
from scaling import COMMAND, Cost, run

from rcm_rules import formats, load
from rcm_rules.audit import audit

SIZES = (250, 500, 1000)
OWN = 10  # rules beside the model's
RUNS = 3
CPU = attrgetter("cpu")


def repeat(corpus: Path, folder: Path) -> None:
    """Whole commands, each in a new process, with the bytecode that pip would have compiled."""
    os.environ.update(RCM_CACHE=str(folder), PYTHONPYCACHEPREFIX=str(folder))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    own, counts = folder / "own.rcm", count(OWN)
    words = "audit", corpus, "--rules", own

    def add_a_rule() -> None:
        own.write_text(rules(next(counts)), "utf-8")

    def after_an_edit() -> Cost:
        add_a_rule()
        return run(*words)

    add_a_rule()
    run("check", own)  # compiles the bytecode
    rows = {
        "The first time": run(*words),
        "Again": min((run(*words) for _ in range(RUNS)), key=CPU),
        "Again, after adding a rule": min((after_an_edit() for _ in range(RUNS)), key=CPU),
        "With `--watch`, after adding a rule": watched(words, add_a_rule),
    }
    print(f"{len(load(rules=own).engine.rules)} rules on {corpus}; load {os.getloadavg()[0]:.1f}")
    print("| Audit | CPU | Ratio | Wall | Ratio |")
    first = rows["The first time"]
    for name, (wall, cpu, *_) in rows.items():
        print(
            f"| {name} | {cpu:.2f} | {cpu / first.cpu:.2f} | {wall:.2f} | {wall / first.wall:.2f} |"
        )


def watched(words: tuple[object, ...], edit: Callable[[], None]) -> Cost:
    """From the save to the end of the report."""
    command = [sys.executable, "-c", COMMAND, *map(str, words), "--watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        assert child.stderr
        process, costs = psutil.Process(child.pid), []
        reports = (line for line in child.stderr if line.startswith(b"waiting"))
        next(reports)
        for _ in range(RUNS):
            start, used = time.perf_counter(), sum(process.cpu_times()[:2])
            edit()
            next(reports)
            cpu = sum(process.cpu_times()[:2]) - used
            costs.append(Cost(time.perf_counter() - start, cpu, cpu, 0))
        child.terminate()
    return min(costs, key=CPU)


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
    if not sys.argv[2:]:
        growth(corpora / "en/tne/train.jsonl")
