"""CPU time to load and to check rule files, each in a new process.

python benchmarks/rule_loading.py
"""

import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from rcm_rules.attributes import ATTRIBUTES, Type

RUNS = 5
CHECK = "import sys; from rcm_rules.commands import main; sys.exit(main() == 2)"
LOAD = """import sys
from pathlib import Path
from rcm_rules.dsl.loading import load, shipped
load([shipped("en"), [Path(name) for name in sys.argv[1:]]])"""


def rules(count: int) -> str:
    """Rules of four tests each, as the miner writes them."""
    usable = [a for a in ATTRIBUTES.values() if a.learned]
    tests = [a.name for a in usable if a.type is Type.BOOLEAN]
    tests += [f'{a.name} == "{value}"' for a in usable for value in a.values[:2]]
    tests += [f"{a.name} >= {step}" for a in usable for step in a.steps[:2]]
    chance = random.Random(0)
    return "\n".join(
        f"rule r{i} from missed_link:\n    when {' and '.join(chance.sample(tests, 4))}\n"
        f"    then more_likely\n    weight {chance.random():.2f}\n    evidence 41 of 47\n"
        for i in range(count)
    )


def seconds(code: str, *words: str | Path) -> float:
    """The least CPU time of several runs, from the start of Python to its exit."""
    times = []
    for _ in range(RUNS):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-c", code, *words], check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.rcm"), Path(folder, "large.rcm")
        small.write_text(rules(50), "utf-8")
        large.write_text(rules(1000), "utf-8")
        rows = {
            "Python with NumPy and Lark": seconds("import numpy, lark"),
            "Load the shipped rules": seconds(LOAD),
            "Load them and 1,000 more": seconds(LOAD, large),
            "`rcm check`, 50 rules": seconds(CHECK, "check", small),
            "`rcm check`, 1,000 rules": seconds(CHECK, "check", large),
        }
    floor = min(rows.values())
    for name, time in rows.items():
        print(f"| {name} | {time:.2f} | {time / floor:.1f} |")
