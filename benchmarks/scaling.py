"""Two jobs against one, and peak memory as the input grows. Whole commands, start-up included.

python benchmarks/scaling.py jobs CORPORA [DOCUMENTS [COMMAND...]]
python benchmarks/scaling.py memory
"""

import json
import os
import random
import string
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple

# The main process reports its own time, which is the part that no worker can take over.
COMMAND = """import sys, time
from rcm_rules.commands import main
status = main()
print(time.process_time())
sys.exit(status)"""
DOCUMENTS = 2000
SHORT = (10_000, 100_000)
NAMES = 5000


class Cost(NamedTuple):
    wall: float
    cpu: float  # of all processes
    main_cpu: float
    megabytes: float  # the peak of the largest process


def run(*words: object) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, "-c", COMMAND, *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
        printed = process.communicate()[0].split()[-1]
    assert status == 0, words
    peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, used.ru_utime + used.ru_stime, float(printed), peak)


def jobs(folder: Path, corpora: Path, documents: int, only: list[str]) -> None:
    labelled, raw = folder / "labelled.jsonl", folder / "raw.jsonl"
    with (corpora / "en/tne/train.jsonl").open(encoding="utf-8") as stream:
        lines = list(islice(stream, documents))
    texts = [json.loads(line)["text"] for line in lines]
    labelled.write_text("".join(lines), "utf-8")
    raw.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")
    words = sum(len(text.split()) for text in texts)
    print(f"{words:,} words; {os.cpu_count()} cores; load before: {os.getloadavg()[0]:.1f}")
    print(
        "| Command | Wall, 1 job | Wall, 2 jobs | Ratio | CPU, 1 job | CPU, 2 jobs | Main |", end=""
    )
    print(" Ratio by CPU |")
    for command, suffix, *rest in (
        ("resolve", "jsonl", raw),
        ("audit", "json", labelled, "--no-cache"),
        ("mine", "rcm", labelled, "--no-cache"),
    ):
        if only and command not in only:
            continue
        outputs = {n: folder / f"{n}.{suffix}" for n in (1, 2)}
        one, two = (run(command, *rest, "-o", path, "--jobs", n) for n, path in outputs.items())
        assert outputs[1].read_bytes() == outputs[2].read_bytes()
        # For a busy machine: as if the main process never ran beside the two workers.
        by_cpu = one.cpu / (two.main_cpu + (two.cpu - two.main_cpu) / 2)
        print(
            f"| `{command}` | {one.wall:.1f} | {two.wall:.1f} | {one.wall / two.wall:.2f} "
            f"| {one.cpu:.1f} | {two.cpu:.1f} | {two.main_cpu:.1f} | {by_cpu:.2f} |"
        )


def memory(folder: Path) -> None:
    source, out, chance = folder / "in.jsonl", folder / "out.jsonl", random.Random(0)
    names = ["".join(chance.choices(string.ascii_lowercase, k=7)).title() for _ in range(NAMES)]
    for size in SHORT:
        with source.open("w") as stream:
            for number in range(size):
                text = f"{chance.choice(names)} sold her boat."
                stream.write(json.dumps({"id": f"document-{number}", "text": text}) + "\n")
        print(f"| {size:,} short documents | {run('resolve', source, '-o', out).megabytes:.0f} |")
    source.write_text(json.dumps({"text": "Ina met Olle. " * 20_000}))
    peak = run("resolve", source, "-o", out).megabytes
    print(f'| One document of "Ina met Olle." 20,000 times | {peak:.0f} |')


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1] == "memory":
            memory(Path(scratch))
        else:
            size = int(sys.argv[3]) if sys.argv[3:] else DOCUMENTS
            jobs(Path(scratch), Path(sys.argv[2]), size, sys.argv[4:])
