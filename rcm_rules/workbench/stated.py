"""The types, speakers and relations that an example states, laid over its analysis."""

import re
from dataclasses import replace

from rcm_rules.core.counterparts import counterparts, head_offsets
from rcm_rules.core.document import Document, Mention, Relation, Span
from rcm_rules.core.errors import RcmError
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.syntax import Example, Stated
from rcm_rules.engine.stages.mention_rules import FIELDS, STATED
from rcm_rules.engine.stages.spans import fresh_ids, mention_at


def with_stated(document: Document, example: Example) -> Document:
    """Words that were not found as a mention become one. Stated relations replace tagged ones."""
    document = replace(
        document, mentions=[replace(m, extra=dict(m.extra)) for m in document.mentions or ()]
    )
    for stated in example.stated:
        mentions = [
            _mention(document, span) for span in _places(document.text, stated.phrase, stated)
        ]
        if stated.partner is not None:
            partner = _mention(document, _places(document.text, stated.partner, stated)[0])
            name, _, subtype = stated.value.partition("/")
            relation = Relation(name, mentions[0].id, partner.id, subtype or None)
            document.relations = [*(document.relations or ()), relation]
            continue
        for mention in mentions:
            if stated.target in FIELDS:
                setattr(mention, stated.target, stated.value)
            else:
                mention.extra.setdefault(STATED, {})[stated.target] = stated.value.lower()
    return document


def _places(text: str, phrase: str, stated: Stated) -> list[Span]:
    """Each place where the words stand; with `words#2`, only the second."""
    words, nth = re.fullmatch(r"(?s)(.*?)(?:#([1-9][0-9]{0,8}))?", phrase).groups()  # type: ignore[union-attr]
    edge = "[A-Za-z0-9]"
    found = [m.span() for m in re.finditer(f"(?<!{edge}){re.escape(words)}(?!{edge})", text)]
    if not words.strip() or not (found := found[int(nth) - 1 :][:1] if nth else found):
        raise RcmError(error(stated.place, "example", f'the example\'s text has no "{phrase}"'))
    return found


def _mention(document: Document, span: Span) -> Mention:
    assert document.mentions is not None
    marked = [Mention("", *span)]
    (ours,) = counterparts(marked, head_offsets(marked, document), document)
    if ours is None:
        document.mentions.append(
            ours := mention_at(document, span, next(fresh_ids(document.mentions)))
        )
    return ours
