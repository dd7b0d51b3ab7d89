"""An explanation as text. rich counts a wide character as two columns."""

import io
import json
from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from rcm_rules.core.terminal import printable, shortened
from rcm_rules.workbench.explanation import Explanation, Firing, Pair, Phrase
from rcm_rules.workbench.tracing import Values

WIDTH = 100  # where no terminal says otherwise
_MOST_MEMBERS = 12


def plain(explanation: Explanation) -> str:
    stream = io.StringIO()
    Console(file=stream, width=WIDTH, color_system=None, force_jupyter=False).print(
        render(explanation)
    )
    return "\n".join(line.rstrip() for line in stream.getvalue().splitlines())


def render(explanation: Explanation) -> RenderableType:
    mention, members = explanation.mention, explanation.entity_mentions
    names = [_named(member) for member in members[:_MOST_MEMBERS]]
    names += [f"and {len(members) - _MOST_MEMBERS} more"] * (len(members) > _MOST_MEMBERS)
    where = f"{explanation.document} {mention.start}-{mention.end}"
    parts: list[RenderableType] = [
        _text(f"{_named(mention)}, {mention.kind or 'no mention'}, at {where}", "bold"),
        _line(explanation.context, 2, "dim"),
    ]
    if members:
        entity = " ".join(filter(None, ("Entity", explanation.entity)))
        parts += [_line(f"{entity}: {', '.join(names)}", 2), _line(_summary(explanation), 2)]
    for note in explanation.notes:
        outcome, colour = ("fired", "cyan") if note.fired else ("did not fire", "yellow")
        parts += [_line(f"{note.rule} {outcome}: {note.reason}", 2, colour), *_seen(note.values)]
    if explanation.pairs:
        parts += [Text(), Padding(_table(explanation.pairs), (0, 0, 0, 2), expand=False)]
    for pair in explanation.pairs:
        if pair.fired or pair.missed:
            parts += [Text(), *_details(pair)]
    return Group(*parts)


def _summary(explanation: Explanation) -> str:
    if not explanation.candidates:
        return "It has no candidates."
    shown = sum(pair.candidate for pair in explanation.pairs)
    counted = f"Candidates: {explanation.candidates}"
    counted += f", of which {shown} shown" * (shown < explanation.candidates)
    return f"{counted}. A link needs a score above {explanation.threshold:.2f}."


def _table(pairs: tuple[Pair, ...]) -> Table:
    table = Table(
        Column("Antecedent", overflow="fold"),
        *(Column(title, justify="right", no_wrap=True) for title in ("First pass", "Score")),
        Column("Outcome", overflow="fold"),
        box=None,
        pad_edge=False,
    )
    for pair in pairs:
        scores = ("-" if s is None else f"{s:.2f}" for s in (pair.first_pass_score, pair.score))
        cells = _named(pair.antecedent), *scores, pair.reason
        table.add_row(*map(_text, cells), style="green" if pair.fate == "linked" else None)
    return table


def _details(pair: Pair) -> Iterator[RenderableType]:
    title = f"With {_named(pair.antecedent)}"
    if pair.log_odds is not None and pair.log_odds != pair.first_pass_log_odds:
        title += f": log-odds {pair.first_pass_log_odds:+.2f} → {pair.log_odds:+.2f}"
    yield _line(title, 2, "bold")
    for firing in pair.fired:
        colour = "green" if firing.verdict in ("more_likely", "always") else "red"
        yield _line(f"{firing.rule} fired: {_effect(firing)}", 4, colour)
        yield from _seen(firing.values)
    for miss in pair.missed:
        yield _line(f"{miss.rule} did not fire: {miss.reason}", 4, "yellow")
        yield from _seen(miss.values)


def _effect(firing: Firing) -> str:
    if firing.heuristic:
        return f"first pass set to {int(firing.verdict == 'always')}"
    return firing.verdict if firing.weight is None else f"{firing.weight:+.2f}"


def _seen(values: Values) -> Iterator[RenderableType]:
    return (_line(fact, 6, "dim") for fact in facts(values))


def facts(values: Values) -> list[str]:
    """Each value, with the antecedent's and the anaphor's of one attribute side by side."""
    lines: dict[str, list[str]] = {}
    for name, value in values.items():
        attribute = name.removeprefix("antecedent.").removeprefix("anaphor.")
        shown = shortened(value) if isinstance(value, str) else value
        lines.setdefault(attribute, []).append(f"{name} = {json.dumps(shown, ensure_ascii=False)}")
    return [part for line in lines.values() for part in _side_by_side(line)]


def _side_by_side(parts: list[str]) -> list[str]:
    line = ", ".join(parts)
    return [line] if cell_len(line) <= WIDTH - 6 else parts


def _named(phrase: Phrase) -> str:
    return f'"{shortened(phrase.words)}"' + f" ({phrase.id})" * bool(phrase.id)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _line(text: str, indent: int, style: str = "") -> RenderableType:
    return Padding(_text(text, style), (0, 0, 0, indent), expand=False)
