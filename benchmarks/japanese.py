"""The embedded Japanese model on WAC dev, and what resolving adds to the time of analysis.

python -m benchmarks.japanese CORPORA
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from benchmarks.intervals import report
from rcm_rules.core.document import Document
from rcm_rules.formats import read
from rcm_rules.languages.ja.parsing import parse
from rcm_rules.resolver import load
from rcm_rules.scoring import score
from rcm_rules.scoring.matching import align_corpus
from rcm_rules.scoring.zeros import count_zeros


def main(corpora: Path) -> None:
    folder = corpora / "ja/wac/dev"
    key, resolver = list(read(folder)), load(lang="ja")
    with TemporaryDirectory() as scratch:
        for path in folder.iterdir():
            bare = re.sub("<(rel|memo) [^>]*>", "", path.read_text("utf-8"))
            Path(scratch, path.name).write_text(bare, "utf-8")
        unlabelled = [record.document for record in read(scratch)]
    inputs = {
        "given the omitted subjects": [record.document for record in key],
        "KNP without <rel>": unlabelled,
        "raw text": [Document(record.document.id, record.document.text) for record in key],
    }
    counts, seconds = {}, 0.0
    for name, documents in inputs.items():
        start = process_time()
        response = list(resolver.pipe(documents))
        seconds = process_time() - start
        found = [count_zeros(pair, "head") for pair in align_corpus(key, response, [], "head")]
        counts[name] = np.array(found)[:, [0, 3, 1]]
        conll = score(key, response, match="head", singletons=False).conll
        print(f"{name:30}overt mentions, CoNLL F1 {100 * conll:.1f}")
    report("omitted subjects", counts)
    parsed = [result.document for result in response]
    start = process_time()
    words = sum(len(tokens) for tokens, _ in parse([document.text for document in parsed]))
    parsing, start = process_time() - start, process_time()
    list(resolver.pipe(Document(d.id, d.text, d.tokens) for d in parsed))
    print(f"\nraw text: {words / seconds:,.0f} words a second")
    print(f"all that follows GiNZA adds {(process_time() - start) / parsing:.1%} to its time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
