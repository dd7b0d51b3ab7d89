"""Rules mined to repair another resolver: xrenner's rules, on GUM's gold syntax.

python -m benchmarks.second_opinion CORPORA --xrenner PYTHON

PYTHON is the interpreter of an environment that has xrenner; docs/speed.md says how to make one.
"""

import json
import subprocess
from pathlib import Path

from benchmarks import runs
from rcm_rules import load
from rcm_rules.core.document import Record, Tokens
from rcm_rules.formats import write
from rcm_rules.formats.jsonl import from_dict
from rcm_rules.formats.words import sentence_ranges
from rcm_rules.mining import mine
from rcm_rules.scoring import score

XRENNER = """import contextlib, json, sys
from xrenner import Xrenner
resolver = Xrenner("eng", override="GUM", rule_based=True, no_seq=True)
resolver.lex.filters["force_single_type_chains"] = False  # that step crashes
for parse in json.load(sys.stdin):
    with contextlib.redirect_stdout(sys.stderr):
        resolver.analyze(parse, "none")
    print(json.dumps([(m.start, m.end, int(m.head.id), m.group) for m in resolver.markables]))
"""


def parse_of(tokens: Tokens) -> str:
    """The syntax and speakers as CoNLL-U, with nothing that tells of coreference."""
    lines = []
    for rows in sentence_ranges(tokens):
        if tokens.speaker and tokens.speaker[rows.start]:
            lines.append(f"# speaker={tokens.speaker[rows.start]}")
        for i in rows:
            parent = tokens.parent[i] - rows.start + 1 if tokens.parent[i] >= 0 else 0
            tags = tokens.lemma[i], tokens.upos[i], tokens.xpos[i], tokens.feats[i] or "_"
            cells = i - rows.start + 1, tokens.word[i], *tags, parent, tokens.deprel[i], "_", "_"
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


def response_of(key: Record, markables: list[list[int]]) -> Record:
    document, tokens = key.document, key.document.tokens
    mentions = {}
    for first, last, head, group in markables:
        span = tokens.start[first - 1], tokens.end[last - 1]
        mentions[span] = {"start": span[0], "end": span[1], "entity": f"x{group}"}
        if first <= head <= last:
            mentions[span]["head"] = [tokens.start[head - 1], tokens.end[head - 1]]
    return from_dict({"id": document.id, "text": document.text, "mentions": [*mentions.values()]})


def responses(key: list[Record], path: Path, python: str) -> list[Record]:
    if not path.exists():
        parses = json.dumps([parse_of(record.document.tokens) for record in key])
        done = subprocess.run(
            [python, "-c", XRENNER], input=parses, text=True, stdout=subprocess.PIPE, check=True
        )
        write(map(response_of, key, map(json.loads, done.stdout.splitlines())), path)
    return runs.records(path)


def main() -> None:
    parser = runs.arguments(__doc__)
    parser.add_argument("--xrenner", required=True, metavar="PYTHON")
    args = parser.parse_args()
    work = runs.work_folder(args)
    train, dev = (runs.records(args.corpora / path) for path in runs.SPLITS["GUM"])
    theirs = responses(dev, work / "xrenner-dev.jsonl", args.xrenner)
    repairs = work / "xrenner.rcm"
    report = mine(
        train, repairs, responses=responses(train, work / "xrenner-train.jsonl", args.xrenner)
    )
    before = score(dev, theirs, match="head", singletons=False)
    runs.heading("First pass: xrenner", "CoNLL F1", "Gain")
    runs.row("As it is", runs.points(before.conll), "")
    for name, rules in (("the shipped rules", []), (f"{len(report.rules)} mined rules", [repairs])):
        refined = load(first_pass="given", rules=rules).pipe(theirs)
        after = score(dev, refined, match="head", singletons=False)
        runs.row(f"Under {name}", runs.points(after.conll), runs.gain(after, before))


if __name__ == "__main__":
    main()
