"""The text with references replaced by their entities' best names."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Protocol

from rcm_rules.core.document import Document, Mention, Record, Span
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.marking import Mark
from rcm_rules.engine.naming import Wording, best_wording, group
from rcm_rules.languages.en.rewriting import EnglishRewriter
from rcm_rules.languages.unspaced import ChineseRewriter, JapaneseRewriter


class Rewriter(Protocol):
    def replace(self, mention: Mention, best: Wording, near: list[Mention]) -> Mark[str] | None:
        """What to write for the mention, or None. `near` is it and its neighbours in the chain."""

    def subject(self, best: Wording) -> str:
        """What to insert before a predicate whose subject is omitted."""


_LANGUAGES: dict[str, Callable[[Document], Rewriter]] = {
    "en": EnglishRewriter,
    "ja": JapaneseRewriter,
    "zh": ChineseRewriter,
}
# A double quotation may run unclosed to the end of its paragraph. A single mark is often an
# apostrophe, so it must open before a word and close after one.
_IN_PARAGRAPH = r"(?:(?!\n[^\S\n]*\n).)"
_QUOTATION = re.compile(
    rf"""
    (?: “ | `` | (?<!\d)" ) {_IN_PARAGRAPH}*? (?: ” | '' | " | (?=\n[^\S\n]*\n) | \Z )
    | (?<![\w.,!?]) [‘'] (?=\w) (?!(?:s|d|ll|re|ve|m|em|tis|\d\ds?)\b)
      {_IN_PARAGRAPH}{{1,2000}}? (?<=\S) [’'] (?!\w)
    | 「 [^」]{{0,2000}} 」 | « [^»]{{0,2000}} »
    """,
    re.VERBOSE | re.DOTALL,
)


def replace_references(record: Record, lang: str = "en") -> str:
    """Where a replacement is in doubt the text stays, and so does all of it inside quotations."""
    if lang not in _LANGUAGES:
        hint = f"choose from {', '.join(_LANGUAGES)}"
        raise RcmError(Diagnostic(f'references cannot be replaced in "{lang}"', hint=hint))
    text = record.document.text
    quotations = [found.span() for found in _QUOTATION.finditer(text)]
    pieces, done = [], 0
    for start, end, words in sorted(_edits(record, _LANGUAGES[lang](record.document))):
        if start >= done and not _inside(quotations, start):
            pieces += [text[done:start], words]
            done = end
    return "".join(pieces) + text[done:]


def _inside(spans: list[Span], place: int) -> bool:
    before = bisect_right(spans, (place, place))
    return before > 0 and place < spans[before - 1][1]


def _edits(record: Record, language: Rewriter) -> Iterator[Mark[str]]:
    document, chains = record.document, record.chains
    omitted: dict[str | None, list[int]] = {}
    for (start, _), antecedent in chains.zeros.items():
        omitted.setdefault(chains.entity.get(antecedent or ""), []).append(start)
    for entity, chain in group(document, chains.entity).items():
        if len(chain) == 1 and entity not in omitted:
            continue
        best = best_wording(document, chain)
        yield from (Mark(start, start, language.subject(best)) for start in omitted.get(entity, ()))
        if best.mention.kind == "pronoun" and not best.proper:
            continue
        reach = 0
        for index, mention in enumerate(chain):
            # In "a man who loves his dog" the name would come to hold itself.
            nested, reach = mention.end <= reach, max(reach, mention.end)
            if nested or mention.kind == "name" or mention.stands_for or mention is best.mention:
                continue
            if edit := language.replace(mention, best, chain[max(index - 1, 0) : index + 2]):
                yield edit
