"""An audit as a table. Names stay whole, so on a narrow screen a rule takes two lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from rcm_rules.audit.auditing import Audit
from rcm_rules.audit.measures import Measured, standing
from rcm_rules.audit.wording import NO_EVIDENCE, bounds, percent, points, span, verdict
from rcm_rules.core.plurals import counted
from rcm_rules.core.terminal import printable
from rcm_rules.dsl.printing import show

_COLOURS = {"above": "bold green", "below": "bold red", "unclear": "bold", "none": "dim"}
_CONFLICTS = 3
_DETAILED = 3  # up to this many chosen rules are shown with their firings


def print_audit(
    audit: Audit, console: Console, *, everything: bool = False, chosen: bool = False
) -> None:
    """The user's rules come last, beside the prompt, and fold the model's unless `everything`."""
    rules = list(audit.rules.values())
    own = [measured for measured in rules if not measured.shipped]
    listed = rules if everything or chosen or not own else own
    heading = f"{counted(audit.documents, 'document')}, {counted(audit.pairs, 'candidate pair')}"
    blocks: list[Sequence[RenderableType]] = [[_text(f"{audit.name}: {heading}", "bold")]]
    ordered = sorted(listed, key=lambda m: (not m.shipped, m.source))
    for source, group in groupby(ordered, lambda measured: measured.source):
        blocks.append(list(_table(audit, source, list(group), console.width)))
    if chosen and len(rules) <= _DETAILED:
        blocks += [list(_details(audit, measured)) for measured in rules]
    blocks += [list(_conflicts(audit, listed)), list(_comparison(audit, listed))]
    blocks.append(list(_summary(audit, [m for m in rules if m.shipped and listed is own])))
    for place, block in enumerate(filter(None, blocks)):
        console.print(Group(*[""] * bool(place), *block))


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _indented(text: Text, indent: int = 2) -> Padding:
    return Padding(text, (0, 0, 0, indent), expand=False)


def _cells(audit: Audit, measured: Measured) -> dict[str, Text]:
    """By heading. The last are the first to go if the screen is too narrow."""
    found, cells = measured.reliability, {}
    if audit.labelled:
        right = f"{found.correct}/{found.applicable}" if found.applicable else NO_EVIDENCE
        cells["right"] = Text(right)
        cells["rate"] = Text(percent(found.value), _COLOURS[standing(found)])
        cells["95% CI"] = Text(span(found.low, found.high) if found.applicable else "–")
        cells["base"] = Text(percent(found.base_rate))
        cells["fixes"] = Text(str(measured.fixes))
        cells["breaks"] = Text(str(measured.breaks), "red" * (measured.breaks > measured.fixes))
    if audit.left_out:
        change = audit.left_out.get(measured.name)
        cells["without"] = Text(points(change.difference, 2) if change else "–")
    cells["fires on"] = Text(f"{measured.fired}/{measured.pairs}")
    for heading, count in (("conflict", measured.conflict), ("overlap", measured.overlap)):
        cells[heading] = Text(percent(count / max(measured.fired, 1)), "dim")
    return cells


def _table(audit: Audit, source: str, rules: list[Measured], width: int) -> Iterator[Text]:
    firing = sorted((m for m in rules if m.fired), key=lambda m: m.rank)
    title = _text(f"{counted(len(rules), 'rule')} from {source}", "bold")
    rows = [_cells(audit, measured) for measured in firing]
    widths = {h: max(len(h), *(len(row[h]) for row in rows)) + 2 for h in (rows[0] if rows else ())}
    while sum(widths.values()) > width and len(widths) > 1:
        widths.popitem()

    def figures(cells: dict[str, Text]) -> Text:
        return Text().join(
            Text.assemble(" " * (w - len(cells[h])), cells[h]) for h, w in widths.items()
        )

    labels = [Text.assemble((m.name, "cyan"), "  ", (verdict(m.rule), "dim")) for m in firing]
    longest = max(cell_len(label.plain) for label in [title, *labels])
    one_line = longest + sum(widths.values()) <= width
    lines = [(title, {heading: Text(heading) for heading in widths})]
    for place, (label, cells) in enumerate([*lines, *zip(labels, rows, strict=True)]):
        if one_line:
            label.truncate(longest, pad=True)
        yield Text.assemble(label, "" if one_line or not cells else "\n", figures(cells))
        if not place and rows:
            yield Text("─" * min(one_line * longest + sum(widths.values()), width), "dim")
    if silent := [m.name for m in rules if not m.fired]:
        yield Text.assemble((f"Never fired, so {NO_EVIDENCE}: ", "dim"), ", ".join(silent))


def _details(audit: Audit, measured: Measured) -> Iterator[RenderableType]:
    yield _text(show(measured.rule))
    for sort, passages in audit.examples(measured.name)._asdict().items():
        for passage in passages:
            colour = {"right": "green", "wrong": "red"}.get(sort, "")
            place = _text(f" in {passage.document.id}", "dim")
            yield Text.assemble("  ", (sort if colour else "fires", colour), place)
            yield _indented(passage.for_terminal(40), 4)


def _conflicts(audit: Audit, listed: list[Measured]) -> Iterator[RenderableType]:
    names = {measured.name for measured in listed}
    found = [c for c in audit.conflicts if names & {c.rule_for, c.rule_against}]
    if found:
        more = f", the largest {_CONFLICTS} of {len(found):,}" * (len(found) > _CONFLICTS)
        yield Text(f"Conflicts{more}", "bold")
    for conflict in found[:_CONFLICTS]:
        lead = counted(conflict.pairs, "pair")
        for side, name, right in (
            ("for", conflict.rule_for, conflict.for_right),
            ("against", conflict.rule_against, conflict.against_right),
        ):
            tail = (f"  right on {right:,}" * audit.labelled, "dim")
            yield Text.assemble(f"{lead:>13} {side:>8} ", (name, "cyan"), tail)
            lead = ""


def _comparison(audit: Audit, listed: list[Measured]) -> Iterator[RenderableType]:
    if (other := audit.other) is None:
        return
    yield _text(f"Drift from {audit.name} to {other.name}", "bold")
    drift = audit.drift
    for ours in sorted(listed, key=lambda m: drift[m.name].change if m.name in drift else 2):
        theirs = other.rules[ours.name]
        if change := drift.get(ours.name):
            rates = [percent(m.reliability.value) for m in (ours, theirs)]
            moved = f"{rates[0]:>6} → {rates[1]:>4} {points(change.change, 0):>4}"
            line = Text(moved + (" * " if change.clear else "   "), "bold yellow" * change.clear)
        elif ours.fired or theirs.fired:  # but on one side the key says nothing of them
            line = Text(f"  fires {ours.fired} → {theirs.fired}".ljust(20) + " ", "dim")
        else:
            continue
        yield Text.assemble(line, (ours.name, "cyan"))
    if any(drift[m.name].clear for m in listed if m.name in drift):
        yield Text("  * more than chance would explain", "dim")


def _summary(audit: Audit, folded: list[Measured]) -> Iterator[Text]:
    if folded:
        firing = sum(measured.fired > 0 for measured in folded)
        rules = counted(len(folded), "more rule")
        yield Text(f"The model has {rules}, of which {firing} fired; --all lists them.", "dim")
    if audit.labelled:
        yield Text("base: how often the same verdict is right on comparable pairs.", "dim")
        yield Text("fixes, breaks: first-pass decisions that the rule alone would change.", "dim")
    for one in filter(None, (audit, audit.other)):
        where = f"{one.name}: " if audit.other else ""
        if one.scores and one.gain:
            first, final = (f"{100 * scores.conll:.1f}" for scores in one.scores)
            change = f"{points(one.gain.difference)}, 95% CI {bounds(one.gain)}"
            yield _text(
                f"{where}CoNLL F1 {first} first pass, {final} with rules ({change})", "bold"
            )
        for warning in one.warnings:
            yield _text(f"Warning: {where}{warning}.", "yellow")
