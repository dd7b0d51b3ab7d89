"""Accuracy on the development splits. Each part prints one table of docs/results.md.

python -m benchmarks.accuracy CORPORA [PART...]
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks import runs
from rcm_rules import load
from rcm_rules.core.document import Record
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.scoring import Scores, score
from rcm_rules.study.corpus import gather, listed
from rcm_rules.study.study import Study
from rebuild.gum import NON_COMMERCIAL

NEWSLIKE = ("news", "bio", "interview")


def genre(document_id: str) -> str:
    return document_id.split("_")[1]


def of_genres(scores: Scores, *genres: str) -> Scores:
    kept = [i for i, name in enumerate(scores.documents) if genre(name) in genres]
    return Scores.from_counts([scores.documents[i] for i in kept], scores.counts[kept])


def split(corpora: Path, name: str) -> tuple[Path, list[Record]]:
    train, dev = (corpora / path for path in runs.SPLITS[name])
    return train, runs.records(dev)


def embedded(corpora: Path, work: Path) -> None:
    """What each part of the embedded English model adds, on GUM from raw text."""
    _, key = split(corpora, "GUM")
    stages = {
        "The ranker": runs.without_rules(load()),
        "+ heuristics (the first pass)": load(rescore=False),
        "+ the other shipped rules (the default)": load(),
    }
    runs.heading("GUM, raw text", "MUC", "B-cubed", "CEAF-e", "CoNLL", "Gain")
    found: list[Scores] = []
    for name, resolver in stages.items():
        now = score(key, resolver.pipe(runs.raw(key)), match="head", singletons=False)
        figures = now.muc.f1, now.bcub.f1, now.ceafe.f1, now.conll
        runs.row(name, *map(runs.points, figures), runs.gain(now, found[-1]) if found else "")
        found.append(now)
    runs.heading("The embedded model", "First pass", "Rescored", "Gain")
    compare("GUM, raw text", found[1], found[-1])
    compare(
        "the five genres that it never saw", *(of_genres(s, *NON_COMMERCIAL) for s in found[1:])
    )
    compare("GUM, given mentions", *(runs.scored(key, None, rescore=r) for r in (False, True)))
    gap = runs.records(corpora / "en/gap/validation.tsv")
    answers = [score(gap, runs.resolved(gap, None, text=True, rescore=r)) for r in (False, True)]
    figures = (runs.points(scores.gap.f1) for scores in answers)
    runs.row("GAP F1, raw text", *figures, runs.gain(answers[1], answers[0], "gap"))


def compare(name: str, first: Scores, final: Scores) -> None:
    runs.row(name, runs.points(first.conll), runs.points(final.conll), runs.gain(final, first))


def trained(corpora: Path, work: Path) -> None:
    """Models from `rcm train` on one corpus, with given mentions."""
    runs.heading("Given mentions", "Baseline", "Default", "Gain")
    train, key = split(corpora, "GUM")
    paper, default = (runs.trained(work / f"GUM-{r}", train, r) for r in ("paper", "default"))
    first = runs.scored(key, paper, rescore=False)
    compare("GUM, over the paper's first pass", first, runs.scored(key, default))
    train, key = split(corpora, "LitBank")
    model = runs.trained(work / "LitBank-default", train, "default")
    both = (score(key, runs.resolved(key, model, rescore=r)) for r in (False, True))
    compare("LitBank with singletons, over `--no-rescore`", *both)


def relations(corpora: Path, work: Path) -> None:
    """What relations alone add: the same model with them and under `--relations none`."""
    runs.heading("MUC, given mentions", "No relations", "Relations", "Gain")
    for name, source in (("TNE", "given"), ("GUM", "tagged")):
        train, key = split(corpora, name)
        model = runs.trained(work / f"{name}-default", train, "default")
        pair = [runs.scored(key, model, relations=r) for r in ("none", source)]
        rows = {f"{name}, {source}": pair}
        if name == "GUM":
            rows["its news, biographies and interviews"] = [of_genres(s, *NEWSLIKE) for s in pair]
        for label, (none, some) in rows.items():
            figures = runs.points(none.muc.f1), runs.points(some.muc.f1)
            runs.row(label, *figures, runs.gain(some, none, "muc"))


def genres(corpora: Path, work: Path) -> None:
    """Rescoring by genre on GUM train. Each half is resolved by a model of the other half."""
    train = runs.records(corpora / runs.SPLITS["GUM"][0])
    recipe = replace(load_recipe(), folds=3)
    halves = [train[0::2], train[1::2]]
    models = [runs.trained(work / f"GUM-half{i}", half, recipe) for i, half in enumerate(halves)]
    pooled = []
    for rescore in (False, True):
        a, b = (
            runs.scored(h, m, rescore=rescore) for h, m in zip(halves, models[::-1], strict=True)
        )
        pooled.append(Scores.from_counts(a.documents + b.documents, [*a.counts, *b.counts]))
    runs.heading("Genre", "First pass", "Rescored", "Gain")
    for name in sorted({genre(record.document.id) for record in train}):
        compare(name, *(of_genres(scores, name) for scores in pooled))
    compare("all", *pooled)


def reliabilities(corpora: Path, work: Path) -> None:
    """Whether mined reliabilities hold on dev: the rules whose two intervals meet."""
    runs.heading("Rules mined on", "That fire on dev", "Intervals meet", "Still 70% or more")
    for name in ("GUM", "TNE"):
        train, key = split(corpora, name)
        engine = load(runs.trained(work / f"{name}-default", train, "default")).engine
        mined = [rule for rule in engine.rules if rule.evidence]
        studies = [Study(engine, gather(listed(c), engine)) for c in (runs.records(train), key)]
        then, now = ([s.reliability(rule, rows) for rule, rows in s.fire(mined)] for s in studies)
        fired = [(a, b) for a, b in zip(then, now, strict=True) if b.applicable]
        meet = sum(a.low <= b.high and b.low <= a.high for a, b in fired)
        runs.row(name, len(fired), meet, sum(b.value >= 0.7 for _, b in fired))


PARTS: dict[str, Callable[[Path, Path], None]] = {
    part.__name__: part for part in (embedded, trained, relations, genres, reliabilities)
}


def main() -> None:
    parser = runs.arguments(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    args = parser.parse_args()
    work = runs.work_folder(args)
    for name in args.parts or PARTS:
        PARTS[name](args.corpora, work)


if __name__ == "__main__":
    main()
