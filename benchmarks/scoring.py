"""CPU time of `rcm score` on CoNLL-U, beside udapi merely reading the two files' entities.

pip install udapi
python benchmarks/scoring.py CORPORA/en/gum/dev
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rcm_rules import formats, scoring

UDAPI = "import sys, udapi; [len(udapi.Document(path).coref_entities) for path in sys.argv[1:]]"
RCM = "from rcm_rules.commands import main; main()"


def write_pair(corpus: Path, key: Path, response: Path) -> None:
    """The response is the key with a fifth of its mentions moved to a neighbour's entity."""
    records, chance = list(formats.read(corpus)), random.Random(0)
    formats.write(records, key)
    for record in records:
        entity = record.chains.entity
        labels = list(entity.values())
        for index, mention in enumerate(entity):
            if chance.random() < 0.2:
                entity[mention] = labels[max(index - chance.randint(1, 10), 0)]
    formats.write(records, response)


def cpu_seconds(code: str, *arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-c", code, *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def stages(key: Path, response: Path) -> tuple[float, float]:
    began = time.process_time()
    sides = list(formats.read(key)), list(formats.read(response))
    read = time.process_time()
    scoring.score(*sides)
    return read - began, time.process_time() - read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "key.conllu"), Path(folder, "response.conllu")
        write_pair(parser.parse_args().corpus, *files)
        runs = [
            (
                cpu_seconds(UDAPI, *files),
                cpu_seconds(RCM, "score", *files, "--json"),
                *stages(*files),
            )
            for _ in range(5)
        ]
    udapi, command, reading, metrics = map(min, zip(*runs, strict=True))
    print(f"udapi, reading       {udapi:.2f} s")
    print(f"rcm score            {command:.2f} s, {udapi / command:.1f} times as fast")
    print(f"  reading            {reading:.2f} s")
    print(f"  all metrics        {metrics:.2f} s")


if __name__ == "__main__":
    main()
