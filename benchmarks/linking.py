"""Accuracy across documents: python -m benchmarks.linking CORPORA

Each split is one collection, with given mentions and singletons. Relations are tagged.
"""

import argparse
from pathlib import Path

import numpy as np

import rcm_rules
from rcm_rules import formats
from rcm_rules.collection.engine import CollectionEngine
from rcm_rules.dsl.parser import parse
from rcm_rules.scoring import paired_bootstrap
from rcm_rules.study.across import study_across
from rcm_rules.study.cache import Cache

RELATIONAL = (
    *("different_employers", "same_post_elsewhere", "another_post"),
    *("holder_of_the_post", "same_tie"),
)


def report(corpus: Path, engine: CollectionEngine) -> None:
    study = study_across(formats.read(corpus), engine, cache=Cache.default())
    [outcome], [table] = study.decide(), study.tables
    without = engine.under([parse("\n".join(f"disable {name}" for name in RELATIONAL))])
    rows = {
        "no linking": np.arange(len(table)),
        "equal best names": table["text"],
        "first pass": outcome.pairs.first_pass.entity,
        "without relation rules": without.decide(outcome.pairs).links.entity,
        "rcm link": outcome.links.entity,
    }
    scores = {name: study.scores([entity]) for name, entity in rows.items()}
    print(corpus.parent.name)
    for name, found in scores.items():
        gain, low, high, _ = paired_bootstrap(scores["rcm link"], found)
        print(
            f"  {name:24} CoNLL {100 * found.conll:.1f}  B-cubed P {100 * found.bcub.precision:.1f}"
            f"  rcm link gains {100 * gain:+.2f} ({100 * low:+.2f} to {100 * high:+.2f})"
        )
    fired = {rule.name: len(rows) for rule, rows in outcome.firings if rule.name in RELATIONAL}
    print(f"  firings of the relation rules: {fired}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/ecb and the rest")
    corpora = parser.parse_args().corpora
    linker = CollectionEngine(rcm_rules.load(relations="tagged").engine)
    for name in ("ecb", "knowledgenet"):
        report(corpora / "en" / name / "dev.jsonl", linker)
