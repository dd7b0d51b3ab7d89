"""A self-contained page of resolved documents, and a fragment for notebooks."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from rcm_rules.core.document import Record
from rcm_rules.core.marking import Mark, marked_html
from rcm_rules.core.pages import templates
from rcm_rules.core.plurals import counted
from rcm_rules.core.terminal import shortened
from rcm_rules.output.display import Chain, Display

_GOLDEN_ANGLE = 137.5  # keeps the hues of neighbouring entities far apart
_IN_MEMORY = 1 << 22  # characters


class Listing(NamedTuple):
    """A document's line in the contents."""

    id: str
    opening: str
    entities: int  # that have several mentions


def page(records: Iterable[Record], lang: str = "en") -> Iterator[str]:
    """The page in pieces. The documents wait on disk until the contents are known."""
    contents = []
    with SpooledTemporaryFile(
        _IN_MEMORY, "w+", encoding="utf-8", errors="replace", newline=""
    ) as f:
        for number, record in enumerate(records, 1):
            display = Display(record)
            opening = shortened(" ".join(display.document.text[:500].split()))
            linked = sum(chain.number > 0 for chain in display.chains)
            contents.append(Listing(display.document.id, opening, linked))
            f.write(_section(display, lang, f"document-{number}"))
        f.seek(0)
        sections = map(Markup, iter(partial(f.read, _IN_MEMORY), ""))
        template = _templates().get_template("page.html")
        yield from template.generate(contents=contents, sections=sections, lang=lang)


def fragment(record: Record, lang: str = "en") -> str:
    """For `_repr_html_`. It styles nothing outside itself, and reads well with scripts off."""
    return _templates().get_template("assets.html").render() + _section(Display(record), lang)


@cache
def _templates() -> jinja2.Environment:
    return templates(Path(__file__).with_name("templates"), counted=counted, hue=_hue)


def _section(display: Display, lang: str, anchor: str | None = None) -> str:
    text = Markup(marked_html(display.document.text, _marks(display)))
    template = _templates().get_template("document.html")
    return template.render(display=display, text=text, lang=lang, anchor=anchor)


def _hue(chain: Chain) -> str:
    return f"--hue:{(80 + chain.number * _GOLDEN_ANGLE) % 360:.0f}"


def _marks(display: Display) -> Iterator[Mark[dict[str, str]]]:
    outside = {"class": "rcm-zero", "title": "The omitted subject is outside the text"}
    yield from (Mark(start, start, outside) for start, _ in display.outside)
    tabindex = "0"  # Tab stops once in a document, and the arrow keys go on from there
    for index, chain in enumerate(display.chains):
        shared = {"class": "rcm-single", "data-e": str(index), "title": chain.heading}
        if chain.number:
            shared |= {"class": "rcm-linked", "data-n": str(chain.number), "style": _hue(chain)}
        for mention in chain.mentions:
            own = {"data-m": mention.id, "tabindex": tabindex}
            yield Mark(mention.start, mention.end, shared | own)
            tabindex = "-1"
        for span in chain.zeros:
            own = {"class": "rcm-linked rcm-zero", "data-m": display.id_of(span), "tabindex": "-1"}
            yield Mark(span[0], span[0], shared | own)
