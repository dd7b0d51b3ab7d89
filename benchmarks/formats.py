"""Speed of reading and writing, beside udapi and Python's bare JSON codec in the same run.

python benchmarks/formats.py CORPORA/en/gum/dev CORPORA/en/tne/dev.jsonl
"""

import argparse
import subprocess
import sys

ROUNDS = 3
# A process for each timing, since udapi slows down as its earlier documents pile up.
TIMED = """
import json, os, pathlib, sys, time
folder, file = map(pathlib.Path, sys.argv[1:])
{}
began = time.process_time()
result = {}
print(time.process_time() - began)
"""
RCM = "import chardet; from rcm_rules import formats, scoring"
READ = "list(formats.read(folder))"
UDAPI = "[udapi.Document(str(path)).coref_entities for path in sorted(folder.iterdir())]"
LOADS = "list(map(json.loads, file.read_bytes().splitlines()))"

# For each comparison, the set-up and the timed expression of rcm and then of the other.
COMPARISONS = {
    "read CoNLL-U / udapi": [(RCM, READ), ("import udapi", UDAPI)],
    "read twice and score / udapi reading twice": [
        (RCM, f"scoring.score({READ}, {READ})"),
        ("import udapi", f"{UDAPI}, {UDAPI}"),
    ],
    "read JSON lines / json.loads": [(RCM, "list(formats.read(file))"), ("", LOADS)],
    "write JSON lines / json.dumps": [
        (f"{RCM}; read = list(formats.read(file))", "formats.write(read, os.devnull, 'jsonl')"),
        (f"read = {LOADS}", "[json.dumps(data, ensure_ascii=False).encode() for data in read]"),
    ],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conllu", help="a folder of CoNLL-U files")
    parser.add_argument("jsonl", help="a file of JSON lines")
    args = parser.parse_args()
    for title, sides in COMPARISONS.items():
        commands = [
            [sys.executable, "-c", TIMED.format(*s), args.conllu, args.jsonl] for s in sides
        ]
        times = [[float(subprocess.check_output(c)) for c in commands] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*times, strict=True))
        print(f"{title:44} {ours:.3f} s / {theirs:.3f} s = {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
