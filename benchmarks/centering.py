"""Sentence-level centering against the transitions that GUM's sentences are labelled with.

python -m benchmarks.centering CORPORA
"""

import re
import sys
from pathlib import Path

import numpy as np

from benchmarks.tournament import interval
from rcm_rules.attributes.centering import TRANSITIONS, sentence_centers
from rcm_rules.core.columns import pack
from rcm_rules.formats import read
from rcm_rules.resolver import load
from rcm_rules.study.keys import Key


def main(corpora: Path) -> None:
    paths = sorted((corpora / "en/gum/dev").glob("*.conllu"))
    records = list(read(paths))
    labels = [re.findall(r"# transition = (\S+)", path.read_text("utf-8")) for path in paths]
    gold = np.array([label for its in labels for label in its])
    document = np.repeat(np.arange(len(labels)), list(map(len, labels)))
    outcome = load().outcome(records)
    table = outcome.pairs.mentions
    key = Key.of(table, records, same_mentions=True).entity
    chains = pack(table["document"], np.where(key < 0, len(table) + np.arange(len(table)), key))
    _, firsts, places = np.unique(chains, return_index=True, return_inverse=True)
    print(f"{len(gold)} sentences\n{'always null':22}{interval(gold == 'null', document)}")
    for name, entity in (
        ("the key's chains", firsts[places]),
        ("rcm's chains", outcome.links.entity),
    ):
        units, transitions = sentence_centers(table, entity)
        found = np.full(len(gold), "null", object)  # for a sentence with no mention
        sentences = np.searchsorted(document, units.document) + table["sentence"][units.cp]
        found[sentences] = np.array(TRANSITIONS)[transitions]
        print(f"{name:22}{interval(found == gold, document)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
