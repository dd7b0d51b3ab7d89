"""What rules mined from a few documents of raw text gain on a corpus with other conventions.

python -m benchmarks.mining CORPORA
python -m benchmarks.mining CORPORA --sizes 3 10 30 --train
"""

import random
from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks import runs
from rcm_rules import load
from rcm_rules.core.document import Record
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.languages import load_model
from rcm_rules.mining import mine
from rcm_rules.scoring import Scores
from rcm_rules.study.cache import Cache
from rcm_rules.training import train

SPLITS = {
    "Re-DocRED": ("en/redocred/train.jsonl", "en/redocred/dev.jsonl"),
    "CRAFT": ("en/craft/train.jsonl", "en/craft/dev.jsonl"),
    "LitBank": runs.SPLITS["LitBank"],
    "OntoGUM": ("en/ontogum/train", "en/ontogum/dev"),
}


def drawn(corpus: list[Record], size: int, seed: int) -> list[Record]:
    """Some documents without their tokens. A size of 0 is all of them."""
    chosen = random.Random(seed).sample(corpus, min(size or len(corpus), len(corpus)))
    return [replace(r, document=replace(r.document, tokens=None)) for r in chosen]


def mined(documents: list[Record], dev: list[Record], path: Path) -> Scores:
    if not path.exists():
        mine(documents, path, load(mentions="found", relations="tagged"), cache=Cache.default())
    return runs.scored(dev, None, text=True, rules=path)


def trained(documents: list[Record], dev: list[Record], folder: Path) -> Scores:
    if not folder.exists():
        recipe = replace(load_recipe(), train_on=["found"])
        train(documents, folder, recipe=recipe, start=load_model())
    return runs.scored(dev, folder, text=True)


def main() -> None:
    parser = runs.arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=SPLITS, default=list(SPLITS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[10, 0], help="0 is all")
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--train", action="store_true", help="also rcm train --start-from en")
    args = parser.parse_args()
    work = runs.work_folder(args)
    runs.heading("Corpus", "Documents", "Way", "Before", "Mean gain", "The worst draw's gain")
    for name in args.only:
        corpus, dev = (runs.records(args.corpora / path) for path in SPLITS[name])
        before = runs.scored(dev, None, text=True)
        for size in args.sizes:
            for way, learn in [("mine", mined), *[("train", trained)] * args.train]:
                scores = [
                    learn(drawn(corpus, size, seed), dev, work / f"{name}-{way}-{size}-{seed}.rcm")
                    for seed in range(args.draws if size else 1)
                ]
                gain = mean(each.conll for each in scores) - before.conll
                worst = runs.gain(min(scores, key=lambda each: each.conll), before)
                cells = size or len(corpus), way, runs.points(before.conll), f"{100 * gain:+.1f}"
                runs.row(name, *cells, worst)


if __name__ == "__main__":
    main()
