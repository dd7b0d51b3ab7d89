"""Seeded mutation of every file format: each try must give a result or a located error.

python benchmarks/mutate_formats.py [--tries 10000] [--seed 0] [SAMPLE...]

What is read is also written in a format drawn at random, and that must read back.
"""

import argparse
import random
import re
import shutil
import signal
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rcm_rules import formats
from rcm_rules.core.document import Record
from rcm_rules.core.errors import RcmError
from rcm_rules.formats import table

SAMPLES = Path(__file__).parents[1] / "tests" / "formats" / "samples"
HANG_SECONDS = 5
ODD = [c.encode() for c in '\t\n\r "()[]{}<>|-=_#*.,;:&%\\\0\x1c\x85\u2028\ufeff²٣😀']
ODD += [b"\xff", b"\xc3", b"\\ud83d", b"\n\n", b"-1", b"0", b"1.5", b"1e999", b"9" * 5000]
ODD += [b"null", b"true", b"[]", b"{}", b'""', b"[[]]", b"[null]", b"NaN", b"[" * 3000]
PIECES = (rb"(?s).", rb"\d+", rb"\w+", rb'"[^"\n]*"', rb"\[[^\[\]]*\]", rb"[^\t\n]+", rb".*\n")


def mutated(data: bytes, rng: random.Random) -> bytes:
    """With up to three bytes, numbers, words, values or lines dropped, doubled or replaced."""
    for _ in range(rng.choice([1, 1, 2, 3])):
        if not (pieces := list(re.finditer(rng.choice(PIECES), data))):
            continue
        piece, other, odd = rng.choice(pieces), rng.choice(pieces)[0], rng.choice(ODD)
        new = rng.choice([b"", piece[0] * 2, other, other, odd, odd + piece[0]])
        data = data[: piece.start()] + new + data[piece.end() :]
    return data[: rng.randrange(len(data) + 1)] if rng.random() < 0.03 else data


def check(record: Record) -> None:
    """What the rest of rcm relies on."""
    document = record.document
    ids = {mention.id for mention in document.mentions or ()}
    assert len(ids) == len(document.mentions or ()) and record.chains.entity.keys() <= ids
    assert all({r.arg1, r.arg2} <= ids for r in document.relations or ())
    for mention in document.mentions or ():
        start, end = mention.head or (mention.start, mention.end)
        assert 0 <= mention.start <= start < end <= mention.end <= len(document.text)
    if tokens := document.tokens:
        assert tokens.start == sorted(tokens.start) and len(tokens.sentence) == len(tokens)
        spans = zip(tokens.start, tokens.end, strict=True)
        assert all(0 <= start < end <= len(document.text) for start, end in spans)


def attempt(path: Path, folder: Path, rng: random.Random) -> str:
    """Returns "read" or "refused", and raises on anything else."""
    errors: list[RcmError] = []
    try:
        records = list(formats.read(path, on_error=errors.append))
    except RcmError as error:
        if not errors and str(error).startswith("no documents were found"):
            return "refused"
        records, errors = [], errors or [error]
    assert all(fault.path and fault.line for error in errors for fault in error.diagnostics)
    for record in records:
        check(record)
    if records:
        writers = [name for name in table.names("writer") if name != "gap" or "gap" in path.name]
        target = folder / (format := rng.choice(writers))
        shutil.rmtree(target, ignore_errors=True)
        formats.convert(records, target, format)
        assert len(list(formats.read(target, format, "utf-8"))) == len(records)
    return "refused" if errors else "read"


def outcomes(sample: Path, tries: int, seed: int = 0) -> Iterator[str]:
    """For each try "read", "refused", or else a traceback and the bytes that caused it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        own = sorted(sample.parent.glob(f"{sample.name.partition('.')[0]}.*"))
        for number in range(tries):
            rng = random.Random(f"{seed} {number}")
            for path in own:
                (folder / path.name).write_bytes(path.read_bytes())
            changed = folder / rng.choice([sample, *own]).name
            changed.write_bytes(data := mutated(changed.read_bytes(), rng))
            signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
            try:
                outcome = attempt(folder / sample.name, folder, rng)
            except Exception:
                outcome = f"{traceback.format_exc(-2)}{changed.name}, try {number}: {data!r}"
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            yield outcome


def samples() -> list[Path]:
    """A .txt or .sgm is mutated along with its annotations."""
    return [path for path in sorted(SAMPLES.iterdir()) if path.suffix not in (".txt", ".sgm")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", type=Path, default=samples())
    parser.add_argument("--tries", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    def hang(*_: object) -> None:
        raise RuntimeError(f"still running after {HANG_SECONDS} seconds")

    signal.signal(signal.SIGVTALRM, hang)
    failures: list[str] = []
    for sample in args.samples:
        counts = Counter(outcomes(sample, args.tries, args.seed))
        read, refused = counts.pop("read", 0), counts.pop("refused", 0)
        print(f"{sample.name:18} {read:6} read {refused:6} refused {counts.total():6} failed")
        failures += counts
    print(*failures, sep="\n\n", end="", file=sys.stderr)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
