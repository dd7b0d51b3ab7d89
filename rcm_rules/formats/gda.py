"""GDA, the XML of Iida et al.'s corpus: `eq` names a coreferent phrase, `agt` a verb's subject."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rcm_rules.core.document import Document, Mention, Record, Span
from rcm_rules.formats import xmlfile
from rcm_rules.formats.numbering import Closure, Found, numbered
from rcm_rules.formats.source import Result, Source, attempt

_TYPES = {"persname": "PERSON", "orgname": "ORGANIZATION", "placename": "LOCATION"}
_NOMINAL = ("n", "np", "name", *_TYPES, *(f"{tag}p" for tag in ("name", *_TYPES)))
_LINE_BREAK = re.compile(r"[ \t\r]*\n[ \t\r\n]*")  # it lays out the XML, and is not text


def read(source: Source) -> Iterator[Result]:
    yield attempt(_document, source)


def _untag(element: Element, pieces: list[str], size: int, spans: dict[Element, Span]) -> int:
    """Add the element's text, one sentence a line, to that of `size` characters so far."""
    start = size
    for child in (None, *element):
        size = size if child is None else _untag(child, pieces, size, spans)
        pieces.append(_LINE_BREAK.sub("", (element.text if child is None else child.tail) or ""))
        size += len(pieces[-1])
    spans[element] = start, size
    if element.tag in ("su", "h"):
        pieces.append("\n")
        size += 1
    return size


def _document(source: Source) -> Record:
    pieces: list[str] = []
    spans: dict[Element, Span] = {}
    _untag(xmlfile.parse(source), pieces, 0, spans)
    document = Document(source.stem, "".join(pieces))
    named: dict[str, Span] = {}
    for element, span in spans.items():
        if (id := element.get("id")) in named:
            raise source.fault(f'two elements have the id "{id}"', xmlfile.line(element))
        if id and document.text[span[0] : span[1]].strip():
            named[id] = span
    filled = {e: span for e, span in spans.items() if document.text[span[0] : span[1]].strip()}
    linking = {e: span for e, span in filled.items() if "eq" in e.attrib or "agt" in e.attrib}
    if not linking:
        return Record(document)
    closure = Closure()
    types = {span: _TYPES.get(e.tag) for e, span in reversed(filled.items()) if e.tag in _NOMINAL}
    subjects: dict[Span, Span | None] = {}
    for element, span in linking.items():
        # A value that is no id, such as "p1", stands for someone outside the text.
        same, agent = (named.get(element.get(key, "").partition(" ")[0]) for key in ("eq", "agt"))
        if same:
            closure.link(span, same)
        if "agt" in element.attrib:
            subjects[span] = agent
        for mentioned in filter(None, (same and span, same, agent)):
            types.setdefault(mentioned, None)
    mentions = {span: Mention("", *span, type=type) for span, type in types.items()}
    record = numbered(document, (Found(m, closure.entity(s)) for s, m in sorted(mentions.items())))
    record.chains.zeros = {span: to and mentions[to].id for span, to in sorted(subjects.items())}
    document.zeros = list(record.chains.zeros)
    return record
