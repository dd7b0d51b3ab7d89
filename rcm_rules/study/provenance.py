"""Telling when rules are measured on the documents that they were mined from."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rcm_rules.core.document import Document
from rcm_rules.core.files import read_text
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.model import fingerprint

_KEPT = 9  # the lowest fingerprints, which are a random sample of any corpus
_DIGITS = 8
_STAMP = re.compile(r"^# Mined from [^\r\n]*\r?\n# fingerprints: ?([0-9a-f ]*)", re.MULTILINE)
_ADVICE = "so their figures are too good; audit other documents for a fair measure"


def stamped(text: str, documents: Sequence[Document]) -> str:
    """A rule file's text, with a comment by which an audit knows the documents again."""
    end = "\r\n" if "\r\n" in text else "\n"
    sample = sorted({fingerprint(document)[:_DIGITS] for document in documents})[:_KEPT]
    stamp = (
        f"# Mined from {len(documents):,} documents. `rcm audit` knows them by these{end}"
        f"# fingerprints: {' '.join(sample)}"
    )
    if _STAMP.search(text):
        return _STAMP.sub(stamp, text, count=1)
    return (text.rstrip("\r\n") + 2 * end if text.strip() else "") + stamp + end


def mined_here(engine: Engine, documents: Sequence[Document]) -> Iterator[str]:
    """A warning for each source of mined rules that has seen some of the documents."""
    prints = [fingerprint(document) for document in documents]
    mined = [rule for rule in engine.rules if rule.origin and rule.place]
    own = [rule for rule in mined if engine.ruleset.layer[rule.name] == 0]
    if own and (seen := sum(found in engine.model.seen for found in prints)):
        yield f"the model's rules were mined from {seen:,} of these documents, {_ADVICE}"
        mined = [rule for rule in mined if engine.ruleset.layer[rule.name]]
    short = {found[:_DIGITS] for found in prints}
    for path in map(Path, dict.fromkeys(rule.place.path for rule in mined if rule.place)):
        stamp = _STAMP.search(read_text(path)) if path.is_file() else None
        if stamp and short.intersection(sample := stamp[1].split()):
            share = "this corpus" if short.issuperset(sample) else "part of this corpus"
            yield f"the rules in {path.name} were mined from {share}, {_ADVICE}"
