"""XML with line numbers, read without ever loading a DTD or expanding an entity."""

from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.formats.source import Source

MAX_DEPTH = 200

_LINE = " line"  # no attribute of the file can have this name


def line(element: Element) -> int:
    return int(element.attrib[_LINE])


def parse(source: Source) -> Element:
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            message = f"elements nest more than {MAX_DEPTH} deep"
            raise source.fault(message, parser.CurrentLineNumber)
        builder.start(tag, attributes | {_LINE: str(parser.CurrentLineNumber)})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse(name: str, *_: object) -> NoReturn:
        message = f'the file declares the entity "{name}", and entities are never expanded'
        raise source.fault(message, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse
    parser.SkippedEntityHandler = lambda name, _: builder.data(f"&{name};")
    text = source.text()
    try:
        # Blank lines above the declaration are harmless, but XML forbids them.
        parser.Parse(text.lstrip() if text.lstrip().startswith("<?xml") else text, True)
    except expat.ExpatError as error:
        message = f"not valid XML: {expat.ErrorString(error.code)}"
        raise RcmError(Diagnostic(message, source.name, error.lineno, error.offset + 1)) from None
    return builder.close()
