"""A mention's text as written and the words around it. Models and the miner leave these alone."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from rcm_rules.attributes.mention import of_mention
from rcm_rules.core.document import Mention, Span, Tokens
from rcm_rules.core.heads import token_range
from rcm_rules.tables.registry import Type

if TYPE_CHECKING:
    from rcm_rules.tables.mentions import MentionTable

KNOWN_ID = "known_id"  # the key among a mention's `extra`
_NEAR = 5  # words on either side
_FAR = 200  # a sentence that was given may be a whole book
Cut = Callable[[Tokens, Mention], Span]


def _of_text(name: str, doc: str, cut: Cut, *, lower_case: bool = False) -> None:
    def compute(table: "MentionTable") -> np.ndarray:
        texts = (
            " ".join(document.text[slice(*cut(document.tokens, mention))].split())
            for document, rows in zip(table.documents, table.rows(), strict=True)
            for mention in table.mentions[rows.start : rows.stop]
            if document.tokens is not None
        )
        return table.vocabulary.encode(map(str.lower, texts) if lower_case else texts)

    of_mention(name, Type.STRING, doc, compute, lower_case=lower_case, learned=False)


def _around(tokens: Tokens, mention: Mention, reach: int) -> Span:
    """The mention with so many words on either side, within its sentence."""
    first, stop = token_range(tokens, mention.start, mention.end)
    first = max(first - reach, bisect_left(tokens.sentence, tokens.sentence[first]))
    stop = min(stop + reach, bisect_right(tokens.sentence, tokens.sentence[stop - 1]))
    return tokens.start[first], tokens.end[stop - 1]


_of_text("written", "Its text with its capitals.", lambda _, m: (m.start, m.end))
_of_text("written_head", "Its `head` with its capitals.", lambda _, m: m.head or (m.start, m.end))
_of_text(
    "words_before",
    "Up to five words before it in the sentence.",
    lambda tokens, m: (_around(tokens, m, _NEAR)[0], m.start),
    lower_case=True,
)
_of_text(
    "words_after",
    "Up to five words after it in the sentence.",
    lambda tokens, m: (m.end, _around(tokens, m, _NEAR)[1]),
    lower_case=True,
)
_of_text(
    "sentence_text",
    "The sentence that it stands in.",
    lambda tokens, m: _around(tokens, m, _FAR),
    lower_case=True,
)
of_mention(
    "known_id",
    Type.STRING,
    'The id of the [known entity](output.md) that it names, or "".',
    lambda table: table.vocabulary.encode(m.extra.get(KNOWN_ID, "") for m in table.mentions),
    learned=False,
)
