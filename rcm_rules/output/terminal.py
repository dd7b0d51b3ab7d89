"""Entities highlighted in the text, then listed, then each link with its reasons."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from rcm_rules.core.document import Record
from rcm_rules.core.marking import Mark, weave
from rcm_rules.core.terminal import printable
from rcm_rules.engine.naming import words
from rcm_rules.output.display import Chain, Display, ShownLink

# The terminal's own palette, which its theme keeps readable.
_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_WIDEST_RULE = 36


def show(records: Iterable[Record], stream: TextIO) -> None:
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    for index, record in enumerate(records):
        for number, part in enumerate(render(record)):
            if index or number:
                console.line()
            console.print(part)


def render(record: Record) -> Iterator[RenderableType]:
    display = Display(record)
    yield Text(printable(display.document.id), "bold underline")
    yield _highlighted(display)
    tables = [table for table in (_entities(display), _links(display)) if table.row_count]
    yield from tables
    if not tables:
        yield Text("No mentions are linked.", "dim")


def _style(chain: Chain) -> str:
    return _COLOURS[(chain.number - 1) % len(_COLOURS)] if chain.number else "none"


def _highlighted(display: Display) -> Text:
    """Brackets and numbers carry the meaning, so it survives without colour."""
    # A mark's value is its style and what stands before and after it.
    marks = [Mark(span[0], span[0], ("dim", "[∅", "]")) for span in display.outside]
    for chain in display.chains:
        style, closing = _style(chain), f"]{chain.number}"
        if chain.number:
            marks += [Mark(m.start, m.end, (style, "[", closing)) for m in chain.mentions]
            marks += [Mark(start, start, (style, "[∅", closing)) for start, _ in chain.zeros]
        else:
            marks += [Mark(m.start, m.end, ("", "", "")) for m in chain.mentions]
    text, styles = Text(), [""]
    for piece in weave(printable(display.document.text), marks):
        if isinstance(piece, str):
            text.append(piece, styles[-1])
            continue
        style, before, after = piece.value
        if piece.opens:
            styles.append(style or f"{styles[-1].removesuffix(' underline')} underline")
        else:
            styles.pop()
        if not piece.cut:
            text.append(before if piece.opens else _subscript(after), style)
    text.rstrip()
    return text


def _subscript(text: str) -> str:
    """Lowered digits do not run into a number that follows, as they would in unspaced text."""
    return text.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def _table(*titles: str) -> Table:
    return Table(*(Column(title, overflow="fold") for title in titles), box=None, pad_edge=False)


def _cell(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _entities(display: Display) -> Table:
    table = _table("#", "Entity", "Type", "Mentions", "Aliases")
    titles = {chain.entity.id: chain.title for chain in display.chains}
    for chain in display.chains:
        if chain.number or chain.entity.known_id or chain.entity.members:
            table.add_row(
                str(chain.number or ""),
                _cell(chain.title, _style(chain)),
                _cell(chain.facts),
                str(len(chain.mentions)),
                _cell(
                    " + ".join(titles.get(id, id) for id in chain.entity.members)
                    or ", ".join(chain.entity.aliases)
                ),
            )
    return table


def _decided(link: ShownLink) -> list[Text]:
    antecedent = link.antecedent if link.accepted else f"not {link.antecedent}"
    scores = " → ".join(dict.fromkeys(filter(None, (link.first_pass_score, link.score))))
    return [_cell(antecedent), _cell(scores), _cell("\n".join(link.reasons))]


def _links(display: Display) -> Table:
    rows: list[tuple[int, list[Text]]] = []
    for chain in display.chains:
        number, style = _cell(str(chain.number or "")), _style(chain)
        for mention in chain.mentions:
            for cells in map(_decided, display.decisions(mention)):
                rows.append((mention.start, [number, _cell(display.quote(mention), style), *cells]))
        for span in chain.zeros:
            predicate = _cell(f"∅ {words(display.document, span)}", style)
            for cells in list(map(_decided, display.decisions(span))) or [[_cell(chain.title)]]:
                rows.append((span[0], [number, predicate, *cells]))
    for span in display.outside:
        predicate = _cell(f"∅ {words(display.document, span)}")
        rows.append((span[0], [Text(), predicate, Text("outside the text", "dim")]))
        rows += [(span[0], [Text(), predicate, *_decided(d)]) for d in display.decisions(span)]
    table = _table("#", "Mention", "Antecedent", "Score", "Why")
    # A rule's name stays whole where it can, so that it can be searched for.
    rules = (len(rule) for _, row in rows for cell in row[4:] for rule in cell.plain.split("\n"))
    table.columns[-1].width = min(max([len("Why"), *rules]), _WIDEST_RULE)
    table.columns[-2].no_wrap = True
    for _, row in sorted(rows, key=lambda placed: placed[0]):
        table.add_row(*row)
    return table
