"""Damage rule files at random. Each must give a result or a located error, and quickly.

python benchmarks/rule_mutation.py [--tries 10000] [--seed 0]
"""

import argparse
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.errors import RcmError
from rcm_rules.core.files import decode
from rcm_rules.dsl.formatting import format_text
from rcm_rules.dsl.grammar import spellings
from rcm_rules.dsl.imports import read
from rcm_rules.dsl.linting import lint
from rcm_rules.dsl.loading import shipped
from rcm_rules.dsl.merging import merge
from rcm_rules.dsl.parser import parse, parse_leniently
from rcm_rules.dsl.syntax import RuleFile
from rcm_rules.editor.assistance import Assistant

MANUAL = Path(__file__).parents[1] / "docs" / "language.md"
NAME = "mutant.rcm"
ODDITIES = [*'"\\#\n\r\t\0\x0c\x85.-<“”：é名😀\u2028\ufeff\u200b']
ODDITIES += ["(" * 300, "not " * 300, "9" * 400]
PIECES = re.compile(r'"[^"\n]*"|[\w.]+|\s+|.')
MINED = parse("rule new from rule2: when agree and acronym then less_likely evidence 8 of 9")
# Swapping like for like gets past the parser, to the checker and the formatter.
ALIKE = {
    r"\s+": [" # note\n", "\n# note\n", "\n\n", "\r\n"],
    r'".*"': ['""', '"(a"', '"a{99999999}"', '"A/b"', '"name"', r'"\ud800"', "1", "anaphor"],
    r"[\d.]+": ["-1", "0", "1e308", "1e999", "true", '"1"'],
    r"\w+[._][\w.]+": [*ATTRIBUTES, "temporal", "confident", "rule1", "any"],
    r"and|or": ["and not", "or", "or not", "and not agree and agree and"],
}


def swap(text: str, chance: random.Random) -> bytes:
    pieces = PIECES.findall(text)
    for pattern in chance.choices([*ALIKE], k=chance.randint(1, 4)):
        if places := [i for i, piece in enumerate(pieces) if re.fullmatch(pattern, piece)]:
            pieces[chance.choice(places)] = chance.choice(ALIKE[pattern])
    return "".join(pieces).encode()


def garble(text: str, chance: random.Random) -> bytes:
    pieces = PIECES.findall(text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces) + 1)
        pool = chance.choice([ODDITIES, [*spellings().values()], [*ATTRIBUTES], pieces or [""]])
        pieces[at : at + chance.choice([0, 0, 1, 1, 5])] = chance.choices(
            pool, k=chance.choice([0, 1, 1, 1, 2])
        )
    data = bytearray("".join(pieces).encode())
    if data and chance.random() < 0.05:
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data[: chance.randint(0, len(data))] if chance.random() < 0.05 else data)


def exercise(data: bytes, base: list[list[RuleFile]], chance: random.Random) -> str:
    """Do to a file all that the commands do, and say how it came out."""
    try:
        text = decode(data, NAME)
    except RcmError as refusal:
        assert all(fault.line for fault in refusal.diagnostics)
        return "not text"
    file = parse_leniently(text, NAME)
    stack, findings = lint([file], base)
    assert all(finding.path and finding.line and finding.column for finding in findings)
    assistant, offset = Assistant(file, stack), chance.randint(0, len(file.text))
    assistant.complete(offset)
    assistant.hover(offset)
    if file.faults:
        return "syntax error"
    formatted = format_text(text)
    again = parse(formatted)
    assert again.statements == file.statements and format_text(formatted) == formatted
    assert sorted(c.text for c in again.comments) == sorted(c.text for c in file.comments)
    if stack.faults:
        return "other error"
    merged, _ = merge(text, NAME, MINED.statements, base)
    assert merge(merged, NAME, MINED.statements, base)[0] == merged
    return "loaded"


def trials(tries: int, seed: int) -> Iterator[tuple[str, float]]:
    """The outcome and the CPU seconds of each try."""
    base = [[read(path) for path in shipped("en")]]
    seeds = re.findall(r"```rcm\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    seeds += [file.text[:1500] for file in base[0]]
    chance = random.Random(seed)
    for _ in range(tries):
        mutate = chance.choice([swap, garble])
        data, began = mutate(chance.choice(seeds), chance), time.process_time()
        try:
            outcome = exercise(data, base, chance)
        except Exception as failure:
            failure.add_note(f"The file was {data!r}")
            raise
        yield outcome, time.process_time() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tries", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    outcomes, seconds = zip(*trials(args.tries, args.seed), strict=True)
    for outcome, count in Counter(outcomes).most_common():
        print(f"{count:>7,} {outcome}")
    print(f"No traceback. The slowest try took {max(seconds):.2f} s.")
