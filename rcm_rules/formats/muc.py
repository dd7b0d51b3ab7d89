"""MUC-6 and MUC-7: inline COREF tags, in SGML that no XML parser accepts."""

import html
import re
from collections.abc import Iterator

from rcm_rules.core.document import Document, Mention, Record, Span
from rcm_rules.formats.numbering import Closure, Found, numbered
from rcm_rules.formats.source import Result, Source, attempt

_DOC = re.compile(r"(?=<DOC[\s>])", re.IGNORECASE)
_ID = re.compile(r"<DOC(?:NO|ID)>([^<]*)<", re.IGNORECASE)
_TAG = re.compile(r"""<(/?)([A-Za-z]\w*+)((?:[^<>"]|"[^"<]*+")*+)>""")
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:[A-Za-z]+|#\d{1,7}|#x[\da-fA-F]{1,6});")

_Tagged = tuple[Mention, dict[str, str], int]


def read(source: Source) -> Iterator[Result]:
    line, index = 1, 0
    for markup in _DOC.split(source.text()):
        if _DOC.match(markup) or _TAG.sub("", markup).strip():
            id = ((found := _ID.search(markup)) and found[1].strip()) or source.default_id(index)
            yield attempt(_document, source, markup, id, line)
            index += 1
        line += markup.count("\n")


def _unescaped(text: str) -> str:
    """Only complete entities: "R&D" and "&copy 1995" are what the writer typed."""
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _document(source: Source, markup: str, id: str, line: int) -> Record:
    text, tagged = _untag(source, markup, line)
    document = Document(id, text, line=line)
    if not tagged:
        return Record(document)
    closure, ids = Closure(), set()
    for _, attributes, line in tagged:
        if "ID" not in attributes:
            raise source.fault("the COREF tag has no ID", line)
        if attributes["ID"] in ids:
            raise source.fault(f'two COREF tags have the ID "{attributes["ID"]}"', line)
        ids.add(attributes["ID"])
    for mention, attributes, line in tagged:
        if not text[mention.start : mention.end].strip():
            raise source.fault("the COREF tag holds no text", line)
        mention.head = _head(text, mention, attributes.get("MIN", ""))
        if "OPT" in (attributes.get("STATUS"), attributes.get("STAT")):
            mention.extra["optional"] = True
        if target := attributes.get("REF"):
            closure.link(attributes["ID"], target)
            if target not in ids:
                source.warn(f'REF="{target}" names no ID in document "{id}"', line)
    found = (Found(mention, closure.entity(a["ID"]), line) for mention, a, line in tagged)
    return numbered(document, found, source)


def _untag(source: Source, markup: str, line: int) -> tuple[str, list[_Tagged]]:
    pieces, size, position = [], 0, 0
    tagged: list[_Tagged] = []
    open_tags: list[_Tagged] = []
    for tag in _TAG.finditer(markup):
        pieces.append(_unescaped(markup[position : tag.start()]))
        size += len(pieces[-1])
        line += markup.count("\n", position, tag.start())
        if tag[2].upper() == "COREF" and not tag[1]:
            attributes = {key.upper(): "".join(v) for key, *v in _ATTRIBUTE.findall(tag[3])}
            open_tags.append((Mention("", size, size), attributes, line))
            tagged.append(open_tags[-1])
        elif tag[2].upper() == "COREF":
            if not open_tags:
                raise source.fault("</COREF> closes a mention that was never opened", line)
            open_tags.pop()[0].end = size
        line, position = line + tag[0].count("\n"), tag.end()
    if open_tags:
        raise source.fault("<COREF> is never closed", open_tags[0][2])
    return "".join(pieces) + _unescaped(markup[position:]), tagged


def _head(text: str, mention: Mention, least: str) -> Span | None:
    """MIN quotes the words rather than locating them, and may list alternatives."""
    for alternative in filter(str.strip, _unescaped(least).split("|")):
        words = r"\s+".join(map(re.escape, alternative.split()))
        if found := re.search(rf"(?<!\w){words}(?!\w)", text[mention.start : mention.end]):
            return mention.start + found.start(), mention.start + found.end()
    return None
