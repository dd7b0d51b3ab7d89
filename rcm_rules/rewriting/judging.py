"""Edits against a key: are a mention and its source in one of the key's entities?"""

from collections.abc import Sequence
from dataclasses import replace

from rcm_rules.core.counterparts import counterparts, head_offsets
from rcm_rules.core.document import Document, Mention, Record, Span
from rcm_rules.rewriting import Edit


def judge(key: Record, analysed: Document, edits: Sequence[Edit]) -> list[bool | None]:
    """Whether each edit is right. A partial key says None of what it does not mark.

    Mentions are matched by span, and then by head. The key's syntax finds the heads, or failing
    that the syntax of `analysed`, the document that was rewritten.
    """
    tokens = key.document.tokens
    document = (
        key.document if tokens and tokens.parent else replace(key.document, tokens=analysed.tokens)
    )
    spans = [span for edit in edits for span in (_anaphor(analysed, edit), edit.source)]
    mentions = [Mention("", *span) for span in spans]
    matched = counterparts(mentions, head_offsets(mentions, document), document)
    entities = [mention and key.chains.entity.get(mention.id) for mention in matched]
    omitted = {at: to for span, to in key.chains.zeros.items() for at in range(*span)}
    verdicts: list[bool | None] = []
    for edit, entity, source in zip(edits, entities[::2], entities[1::2], strict=True):
        if edit.start == edit.end:
            entity = key.chains.entity.get(omitted.get(edit.start) or "")
        unmarked = entity is None or source is None
        verdicts.append(
            None if unmarked and key.chains.partial else not unmarked and entity == source
        )
    return verdicts


def _anaphor(document: Document, edit: Edit) -> Span:
    """An edit may take in a verb ("they're"), which would then be its head."""
    words = document.text[edit.start : edit.end].replace("’", "'")
    return edit.start, edit.start + max(len(words.partition("'")[0].rstrip()), 1)
