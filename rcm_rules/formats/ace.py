"""ACE 2004 and 2005: an .apf.xml file of annotations over the .sgm file beside it.

The text is the .sgm without its tags, so offsets are ACE's own and "&amp;" stays as it is.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rcm_rules.core.document import Document, Mention, Record, Relation, Span
from rcm_rules.formats import xmlfile
from rcm_rules.formats.losses import Unread
from rcm_rules.formats.numbering import Found, in_text_order, numbered
from rcm_rules.formats.source import Result, Source, attempt

_TAG = re.compile(r"<[^<>]*>")
_NOT_COMPARED = re.compile(r"\s+|(?<=&)(?:amp;)+", re.IGNORECASE)
_KINDS = {"NAM": "name", "NOM": "nominal", "PRO": "pronoun"}  # 2004's PRE can be either
_NOT_READ = {"event": "events", "timex2": "times", "value": "values"}


def read(source: Source) -> Iterator[Result]:
    if source.suffix != ".sgm":
        yield from _documents(source, source.beside(".sgm").text())
    elif source.has_beside(".apf.xml"):
        yield from _documents(source.beside(".apf.xml"), source.text())
    else:
        yield Record(Document(source.stem, _TAG.sub("", source.text())))


def _documents(source: Source, markup: str) -> Iterator[Result]:
    root = xmlfile.parse(source)
    if root.tag != "source_file":
        raise source.fault(f"APF starts with <source_file>, not <{root.tag}>", xmlfile.line(root))
    text = _TAG.sub("", markup)
    for index, element in enumerate(root.iterfind("document")):
        id = element.get("DOCID") or source.default_id(index)
        yield attempt(_document, source, element, id, text)


def _document(source: Source, element: Element, id: str, text: str) -> Record:
    # A line end should count once, but some tools have counted the CR.
    readings = dict.fromkeys([text.replace("\r\n", "\n"), text])
    text = max(readings, key=lambda t: sum(bool(_span(c, t)) for c in element.iter("charseq")))
    unread = Unread({name: len(element.findall(tag)) for tag, name in _NOT_READ.items()})
    document = Document(id, text, path=source.name, line=xmlfile.line(element))
    found = _mentions(source, element, text)
    record = numbered(document, filter(None, found.values()), layout=unread)
    document.relations = in_text_order(_relations(source, element, found), document)
    return record


def _span(holder: Element, text: str) -> Span | None:
    """The span of a charseq or charspan, if the text there is what it quotes."""
    start, end = holder.get("START", ""), holder.get("END", "")
    if not all(n.isdecimal() and len(n) < 12 for n in (start, end)):
        return None
    span = int(start), int(end) + (holder.tag == "charseq")
    quoted, actual = (_NOT_COMPARED.sub("", t) for t in (holder.text or "", text[slice(*span)]))
    return span if span[0] < span[1] <= len(text) and quoted in ("", actual) else None


def _part(mention: Element, tag: str, text: str) -> Span | None:
    holder = mention.find(f"{tag}/*")
    return None if holder is None else _span(holder, text)


def _mentions(source: Source, element: Element, text: str) -> dict[str, Found | None]:
    """By ACE's mention id. One whose offsets are wrong is None."""
    found: dict[str, Found | None] = {}
    wrong = []
    for number, entity in enumerate(element.iterfind("entity")):
        for item in entity.iterfind("entity_mention"):
            id, line = item.get("ID", ""), xmlfile.line(item)
            if id in found:
                raise source.fault(f'two mentions have the id "{id}"', line)
            if not (extent := _part(item, "extent", text)):
                found[id] = None
                wrong.append((f'the offsets of mention "{id}" do not hold its words', line))
                continue
            mention = Mention("", *extent, kind=_KINDS.get(item.get("TYPE", "")))
            mention.type, head = entity.get("TYPE"), _part(item, "head", text)
            if head and extent[0] <= head[0] and head[1] <= extent[1]:
                mention.head = head
            elif item.find("head") is not None:
                source.warn(f'the head of mention "{id}" does not fit, and is left out', line)
            found[id] = Found(mention, entity.get("ID") or f"e{number}", line)
    if 2 * len(wrong) > len(found):
        hint = f"{len(wrong)} of {len(found)} do not; is the .sgm as it was published?"
        raise source.fault(*wrong[0], hint)
    for message, line in wrong:
        source.warn(f"{message}, so it is left out", line)
    return found


def _relations(
    source: Source, element: Element, found: dict[str, Found | None]
) -> Iterator[Relation]:
    """At mention level only: a relation's entity arguments would give the chains away."""
    for relation in element.iterfind("relation"):
        for item in relation.iterfind("relation_mention"):
            roles = {f"Arg-{a.get('ARGNUM')}": a.get("ENTITYMENTIONID") for a in item}
            roles |= {a.get("ROLE", ""): a.get("REFID") for a in item}
            one, other = (found.get(roles.get(role) or "") for role in ("Arg-1", "Arg-2"))
            if one and other and (type := relation.get("TYPE")):
                subtype = relation.get("SUBTYPE") or None
                yield Relation(type, one.mention.id, other.mention.id, subtype)
            else:
                message = f'relation mention "{item.get("ID")}" lacks its type or an argument'
                source.warn(f"{message}, so it is left out", xmlfile.line(item))
