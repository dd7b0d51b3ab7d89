"""How often each written English rule is right on GUM, TNE and LitBank, and what they all add.

python -m benchmarks.shipped_rules CORPORA [--model MODEL]
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import runs
from benchmarks.accuracy import compare, genre, of_genres
from rcm_rules import load
from rcm_rules.core.document import Record
from rcm_rules.dsl.syntax import Rule
from rcm_rules.resolver import Resolver
from rcm_rules.scoring import score
from rcm_rules.study.corpus import gather, listed
from rcm_rules.study.study import Study

NEVER_NEEDS = 0.95
_MOST_DOCUMENTS = 300  # of each split
CORPORA = ("GUM", "TNE", "LitBank")


def _study(corpora: Path, name: str, resolver: Resolver) -> Study:
    """From raw text. TNE and LitBank mark only some mentions, so the others count neither way."""
    key = [
        Record(replace(r.document, tokens=None), replace(r.chains, partial=name != "GUM"))
        for split in runs.SPLITS[name]
        for r in runs.records(corpora / split)[:_MOST_DOCUMENTS]
    ]
    return Study(resolver.engine, gather(listed(key), resolver.engine))


def _verdict(rule: Rule) -> str:
    if rule.heuristic:
        return f"{rule.verdict}, heuristic"
    return rule.verdict if rule.decides else f"{rule.effect:+g}"


def genres(study: Study, resolver: Resolver) -> None:
    """Over both splits, since the development split has only two documents of a genre."""
    studies = Study(runs.without_rules(resolver).engine, study.batches), study
    scores = [each.scores(made.links.entity for made in each.decide()) for each in studies]
    runs.heading("Genre of GUM", "Without the rules", "With them", "Gain")
    for name in sorted({genre(document.id) for document in study.documents}):
        compare(name, *(of_genres(each, name) for each in scores))
    compare("all", *scores)


def reliabilities(corpora: Path, model: str | None) -> None:
    resolver = load(model, mentions="found", relations="tagged")
    rules = [rule for rule in resolver.engine.rules if not rule.evidence]
    counts = np.zeros((len(rules), len(CORPORA), 2), int)
    for column, name in enumerate(CORPORA):
        study = _study(corpora, name, resolver)
        for row, (rule, fired) in enumerate(study.fire(rules)):
            counts[row, column] = study.reliability(rule, fired)[:2]
        if name == "GUM":
            genres(study, resolver)
    runs.heading("Rule", "Verdict", *CORPORA)
    for rule, cells in zip(rules, counts.tolist(), strict=True):
        shares = [f"{100 * right / n:.0f}% of {n:,}" if n else "" for right, n in cells]
        runs.row(f"`{rule.name}`", _verdict(rule), *shares)
    for rule, (right, n) in zip(rules, counts.sum(1).tolist(), strict=True):
        if rule.decides and not rule.positive and right < NEVER_NEEDS * n:
            print(f"{rule.name} is a `never`, but is right only {right} times in {n}")


def gains(corpora: Path, model: str | None) -> None:
    resolvers = runs.without_rules(load(model)), load(model)
    key = runs.records(corpora / runs.SPLITS["GUM"][1])
    gum = [score(key, r.pipe(runs.raw(key)), match="head", singletons=False) for r in resolvers]
    runs.heading("From raw text", "Without the rules", "With them", "Gain")
    runs.row("GUM, CoNLL F1", *(runs.points(s.conll) for s in gum), runs.gain(gum[1], gum[0]))
    gap = runs.records(corpora / "en/gap/validation.tsv")
    both = [score(gap, resolver.pipe(runs.raw(gap))) for resolver in resolvers]
    runs.row("GAP F1", *(runs.points(s.gap.f1) for s in both), runs.gain(both[1], both[0], "gap"))


def main() -> None:
    parser = runs.arguments(__doc__)
    parser.add_argument("--model")
    args = parser.parse_args()
    reliabilities(args.corpora, args.model)
    gains(args.corpora, args.model)


if __name__ == "__main__":
    main()
