"""The precision and coverage of rewritten text, judged by GUM's key, from raw text.

python benchmarks/rewriting.py CORPORA [--model NAME] [--split en/gum/dev] [--wrong]

An edit is right if the key has its mention and its source in one entity. Coverage is the share of
third-person pronouns with an earlier name or noun in their chain that are rightly replaced. Those
in quotations count, although they are never replaced.
"""

import time
from collections.abc import Sequence

import numpy as np
from runs import arguments, heading, raw, records, row

from rcm_rules import load
from rcm_rules.core.document import Record
from rcm_rules.core.heads import head_token
from rcm_rules.rewriting import Style
from rcm_rules.rewriting.edits import rewrite
from rcm_rules.rewriting.judging import judge

PRONOUNS = {
    "he",
    "him",
    "his",
    "she",
    "her",
    "hers",
    "it",
    "its",
    "they",
    "them",
    "their",
    "theirs",
}
CUTS = (None, 0.0, 0.7, 0.8, 0.9)  # None is the model's own


def replaceable(key: Record) -> set[int]:
    """Where the pronouns that coverage counts start."""
    document, named, starts = key.document, set(), set()
    for mention in sorted(document.mentions, key=lambda m: (m.start, -m.end)):
        entity = key.chains.entity[mention.id]
        if document.text[mention.start : mention.end].lower() in PRONOUNS:
            starts |= {mention.start} if entity in named else set()
        elif document.tokens.upos[head_token(document.tokens, mention.start, mention.end)] in (
            "NOUN",
            "PROPN",
        ):
            named.add(entity)
    return starts


def counts(key: Record, result: Record, style: Style) -> tuple[float, ...]:
    """Right edits, edits, pronouns rightly replaced, pronouns, and the sum of the scores."""
    edits, wanted = rewrite(result, "en", style).edits, replaceable(key)
    right = [e for e, ok in zip(edits, judge(key, result.document, edits), strict=True) if ok]
    covered = sum(edit.start in wanted for edit in right)
    return len(right), len(edits), covered, len(wanted), sum(edit.score for edit in edits)


def share(table: np.ndarray) -> str:
    """The first column over the second, with a 95% interval by a bootstrap over documents."""
    drawn = table[np.random.default_rng(0).integers(len(table), size=(2000, len(table)))].sum(1)
    low, high = np.percentile(100 * drawn[:, 0] / drawn[:, 1].clip(1), [2.5, 97.5])
    return f"{100 * table[:, 0].sum() / max(table[:, 1].sum(), 1):.1f} ({low:.1f} to {high:.1f})"


def report(keys: Sequence[Record], results: Sequence[Record]) -> None:
    heading("`--min-score`", "Edits", "Precision", "Coverage", "Mean score")
    for cut in CUTS:
        table = np.array([counts(*pair, Style(cut)) for pair in zip(keys, results, strict=True)])
        edits = table[:, 1].sum()
        name = "default" if cut is None else cut
        mean = f"{table[:, 4].sum() / max(edits, 1):.2f}"
        row(name, int(edits), share(table[:, :2]), share(table[:, 2:4]), mean)


def show_wrong(key: Record, result: Record) -> None:
    edits, text = rewrite(result).edits, result.document.text
    for edit, right in zip(edits, judge(key, result.document, edits), strict=True):
        if not right:
            before, after = text[max(edit.start - 150, 0) : edit.start], text[edit.end :][:40]
            change = f"[{text[edit.start : edit.end]} → {edit.text}, {edit.score}]"
            print(key.document.id, " ".join(f"{before}{change}{after}".split()))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--split", default="en/gum/dev")
    parser.add_argument("--wrong", action="store_true", help="list the default's wrong edits")
    args = parser.parse_args()
    keys, resolver = records(args.corpora / args.split), load(args.model)
    began = time.process_time()
    results = list(resolver.pipe(raw(keys)))
    resolved = time.process_time()
    for result in results:
        rewrite(result)
    print(
        f"Rewriting adds {(time.process_time() - resolved) / (resolved - began):.0%} to the time."
    )
    report(keys, results)
    for pair in zip(keys, results, strict=True) if args.wrong else ():
        show_wrong(*pair)


if __name__ == "__main__":
    main()
