"""The tables of Ji, Westbrook and Grishman (2005), under the paper's recipe and the default.

python -m benchmarks.paper_tables CORPORA
python -m benchmarks.paper_tables . --own TRAIN TEST    # ACE 2004, or any labelled corpus
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import runs
from rcm_rules.core.document import Record
from rcm_rules.engine.recipe import Recipe, load_recipe
from rcm_rules.scoring import score, sign_test

CORPORA = ("GUM", "TNE", "KnowledgeNet")
RECIPES = ("paper", "default")


def recipe_for(corpus: str, name: str) -> Recipe:
    recipe = load_recipe(name)
    # There, merely being in no relation gives a mention's chain away, and a search would find that.
    return replace(recipe, corrections=0) if corpus == "KnowledgeNet" else recipe


def settings(corpus: str, key: list[Record]) -> Iterator[tuple[str, str]]:
    """Where mentions and relations come from, as far as the corpus has the labels."""
    if any(record.document.relations for record in key):
        yield "given", "given"
    yield "given", "tagged"
    if corpus not in ("TNE", "KnowledgeNet"):  # they mark too few of the mentions that we find
        yield "found", "tagged"


def table(corpus: str, train: Path, test: Path, recipes: list[str], work: Path) -> None:
    key = runs.records(test)
    for name in recipes:
        model = runs.trained(work / f"{corpus}-{name}", train, recipe_for(corpus, name))
        for mentions, relations in settings(corpus, key):
            text = mentions == "found"
            match = "head" if text else "exact"
            responses = [
                runs.resolved(key, model, text=text, relations=relations, rescore=rescore)
                for rescore in (False, True)
            ]
            first, final = (score(key, r, match=match, singletons=False) for r in responses)
            before, after = (score(key, r, match=match, common_mentions=True) for r in responses)
            signs = sign_test(after, before, "muc")
            runs.row(
                *(corpus, name, mentions, relations),
                f"{runs.points(before.muc.f1)} → {runs.points(after.muc.f1)}",
                runs.gain(after, before, "muc"),
                f"{signs.wins} of {signs.wins + signs.losses}, p = {signs.p:.2f}",
                f"{runs.points(first.conll)} → {runs.points(final.conll)}",
                runs.gain(final, first),
            )


def main() -> None:
    parser = runs.arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=RECIPES)
    parser.add_argument("--own", nargs=2, type=Path, metavar=("TRAIN", "TEST"))
    args = parser.parse_args()
    splits = {name: [args.corpora / path for path in runs.SPLITS[name]] for name in args.only}
    columns = "MUC", "Gain", "Sign test", "CoNLL", "Gain"
    runs.heading("Corpus", "Recipe", "Mentions", "Relations", *columns)
    work = runs.work_folder(args)
    for corpus, (train, test) in ({"own": args.own} if args.own else splits).items():
        table(corpus, train, test, args.recipes, work)


if __name__ == "__main__":
    main()
