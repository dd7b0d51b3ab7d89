"""An audit as a table. Names stay whole, so on a narrow screen a rule takes two lines."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from rcm_rules.audit import wording
from rcm_rules.audit.auditing import Audit
from rcm_rules.audit.measures import Measured, standing
from rcm_rules.audit.wording import NO_EVIDENCE, bounds, percent, points, rates, verdict
from rcm_rules.core.plurals import counted
from rcm_rules.core.terminal import printable
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.sentences import sentence
from rcm_rules.study.passages import ChangedDecision

_COLOURS = {"above": "bold green", "below": "bold red", "unclear": "bold", "none": "dim"}
_RESULTS = {"fixed": "bold green", "broken": "bold red"}
_CONFLICTS = 3
_DETAILED = 3  # up to this many rules are shown with their decisions


def print_audit(audit: Audit, console: Console, *, chosen: bool = False, examples: int = 2) -> None:
    """The user's rules come last, beside the prompt. `chosen` ones are shown in full."""
    rules = list(audit.rules.values())
    heading = f"{counted(audit.documents, 'document')}, {counted(audit.pairs, 'candidate pair')}"
    blocks: list[Sequence[RenderableType]] = [[_text(f"{audit.name}: {heading}", "bold")]]
    ordered = sorted(rules, key=lambda m: (not m.shipped, m.source))
    for source, group in groupby(ordered, lambda measured: measured.source):
        blocks.append(list(_table(audit, source, list(group), console.width)))
    if len(rules) <= _DETAILED:
        blocks += [list(_details(audit, m, examples, chosen)) for m in rules if chosen or m.changes]
    else:
        blocks.append(list(_harm(audit, examples)))
    blocks.append(list(_stages(audit, examples, chosen)))
    blocks += [list(_conflicts(audit)), list(_comparison(audit, rules))]
    blocks.append(list(_summary(audit, chosen)))
    for place, block in enumerate(filter(None, blocks)):
        console.print(Group(*[""] * bool(place), *block))


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _indented(text: Text, indent: int = 2) -> Padding:
    return Padding(text, (0, 0, 0, indent), expand=False)


def _cells(audit: Audit, measured: Measured) -> dict[str, Text]:
    """By heading. The last are the first to go if the screen is too narrow."""
    found, cells = measured.reliability, {"changes": Text(str(measured.changes))}
    if audit.labelled:
        cells["fixes"] = Text(str(measured.fixes), "green" * (measured.fixes > measured.breaks))
        cells["breaks"] = Text(str(measured.breaks), "bold red" * measured.harms)
    if audit.left_out:
        change = audit.left_out.get(measured.name)
        cells["without"] = Text(points(change.difference, 2) if change else "–")
    if audit.labelled:
        rate, interval, base = rates(found)
        right = f"{found.correct}/{found.applicable}" if found.applicable else NO_EVIDENCE
        cells["right"], cells["rate"] = Text(right), Text(rate, _COLOURS[standing(found)])
        cells["95% CI"], cells["base"] = Text(interval if found.applicable else "–"), Text(base)
    cells["fires on"] = Text(f"{measured.fired}/{measured.pairs}")
    for heading, count in (("conflict", measured.conflict), ("overlap", measured.overlap)):
        cells[heading] = Text(percent(count / max(measured.fired, 1)), "dim")
    return cells


def _label(measured: Measured, width: int) -> Text:
    said = verdict(measured.rule)
    fits = cell_len(measured.name) + len(said) + 2 <= width
    return Text.assemble((measured.name, "cyan"), "  ", (said if fits else said.split()[-1], "dim"))


def _table(audit: Audit, source: str, rules: list[Measured], width: int) -> Iterator[Text]:
    firing = sorted((m for m in rules if m.acts), key=lambda m: m.rank)
    title = _text(f"{counted(len(rules), 'rule')} from {source}", "bold")
    rows = [_cells(audit, measured) for measured in firing]
    widths = {h: max(len(h), *(len(row[h]) for row in rows)) + 2 for h in (rows[0] if rows else ())}
    while sum(widths.values()) > width and len(widths) > 1:
        widths.popitem()

    def figures(cells: dict[str, Text]) -> Text:
        return Text().join(
            Text.assemble(" " * (w - len(cells[h])), cells[h]) for h, w in widths.items()
        )

    labels = [_label(measured, width) for measured in firing]
    longest = max(cell_len(label.plain) for label in [title, *labels])
    one_line = longest + sum(widths.values()) <= width
    lines = [(title, {heading: Text(heading) for heading in widths})]
    for place, (label, cells) in enumerate([*lines, *zip(labels, rows, strict=True)]):
        if one_line:
            label.truncate(longest, pad=True)
        yield Text.assemble(label, "" if one_line or not cells else "\n", figures(cells))
        if not place and rows:
            yield Text("─" * min(one_line * longest + sum(widths.values()), width), "dim")
    if silent := [m.name for m in rules if not m.acts]:
        yield Text.assemble((f"Never fired, so {NO_EVIDENCE}: ", "dim"), ", ".join(silent))


def _details(
    audit: Audit, measured: Measured, examples: int, in_full: bool
) -> Iterator[RenderableType]:
    said = sentence(measured.rule, audit.engine.ruleset)
    yield Text.assemble((measured.name, "bold cyan"), _text(f": {said}"))
    if in_full:
        yield _indented(_text(show(measured.rule), "dim"))
    for result, title, count in wording.results(measured, audit.labelled):
        telling = (
            result in ("fixed", "broken") or in_full or not (measured.fixes or measured.breaks)
        )
        if telling and (decisions := audit.decisions(measured.name, result, examples)):
            some = f"{len(decisions)} of " * (len(decisions) < count)
            yield Text(f"  {title}: {some}{count:,}", _RESULTS.get(result, "bold"))
            yield from chain.from_iterable(map(_decision, decisions))
    for sort, passages in audit.examples(measured.name, examples * in_full)._asdict().items():
        if passages:
            rightly = {"right": " rightly", "wrong": " wrongly"}.get(sort, "")
            yield Text(f"  Fires{rightly}, at random", "bold")
        for passage in passages:
            place = _text(f"  {passage.document.id}", "dim")
            yield _indented(passage.for_terminal(40) + place, 4)


def _decision(decision: ChangedDecision) -> Iterator[RenderableType]:
    passage = decision.passage
    before, after = (
        wording.quoted(passage, role) + wording.RIGHTNESS[right]
        if role in passage.spans
        else "nothing"
        for role, right in (("before", decision.right_before), ("after", decision.right_after))
    )
    moved = _text(
        f"{wording.quoted(passage, 'anaphor')} was linked to {before}, and now to {after}"
    )
    yield _indented(moved + _text(f"  {passage.document.id}", "dim"), 4)
    yield _indented(passage.for_terminal(30), 6)


def _harm(audit: Audit, examples: int) -> Iterator[RenderableType]:
    """What the rules that do the most harm break."""
    breaking = [m for m in audit.rules.values() if m.breaks and examples]
    breaking.sort(
        key=lambda m: (not m.harms, m.shipped, m.fixes - m.breaks if m.harms else -m.breaks)
    )
    for measured in breaking[:_DETAILED]:
        breaks = f" breaks {counted(measured.breaks, 'decision')}, such as"
        yield Text.assemble((measured.name, "bold cyan"), (breaks, "bold"))
        for decision in audit.decisions(measured.name, "broken", examples):
            yield from _decision(decision)


def _conflicts(audit: Audit) -> Iterator[RenderableType]:
    found = audit.conflicts
    if found:
        more = f", the largest {_CONFLICTS} of {len(found):,}" * (len(found) > _CONFLICTS)
        yield Text(f"Conflicts{more}", "bold")
    for conflict in found[:_CONFLICTS]:
        said = f": for is right on {conflict.for_right:,}, against on {conflict.against_right:,}"
        yield Text(f"  {counted(conflict.pairs, 'pair')}{said * audit.labelled}")
        for side, name in (("for", conflict.rule_for), ("against", conflict.rule_against)):
            yield Text.assemble((f"    {side:<8}", "dim"), (name, "cyan"))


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


def _stages(audit: Audit, examples: int, chosen: bool) -> Iterator[RenderableType]:
    rules = list(audit.stage_rules.values())
    if rules:
        yield Text("Mention, relation and group rules", "bold")
    for m in rules:
        found, said = m.reliability, NO_EVIDENCE
        if found.applicable:
            rate = "{}, 95% CI {}".format(*rates(found))
            said = f"the key agrees on {found.correct:,} of {found.applicable:,} ({rate})"
        yield Text.assemble((m.name, "cyan"), f"  {counted(m.fired, 'firing')}; {said}")
        for sort, passages in m.examples.items() if len(rules) <= _DETAILED else ():
            for passage in passages[: examples * (chosen or sort == "wrong")]:
                word = {"right": ("right", "green"), "wrong": ("wrong", "red")}.get(sort, "fires")
                yield Text.assemble("  ", word, _text(f" in {passage.document.id}", "dim"))
                yield _indented(passage.for_terminal(40), 4)


def _summary(audit: Audit, chosen: bool) -> Iterator[Text]:
    folded = [count for name, count in audit.found.fired.items() if name not in audit.rules]
    if folded and not chosen:
        rules, firing = counted(len(folded), "more rule"), sum(map(bool, folded))
        yield Text(f"The model has {rules}, of which {firing} fired; --all lists them.", "dim")
    yield Text("changes: mentions linked otherwise with the rule than without it.", "dim")
    if audit.labelled and not audit.judged:
        yield Text("base: how often the same verdict is right on comparable pairs.", "dim")
    if not chosen:
        yield Text("--only NAME shows a rule at work, and --examples N shows more.", "dim")
    for one in filter(None, (audit, audit.other)):
        where = f"{one.name}: " if audit.other else ""
        if one.scores and one.gain:
            first, final = (f"{100 * scores.conll:.1f}" for scores in one.scores)
            change = f"{points(one.gain.difference)}, 95% CI {bounds(one.gain)}"
            yield _text(
                f"{where}CoNLL F1 {first} first pass, {final} with rules ({change})",
                "bold" * (one.baseline is None),
            )
        if one.scores and one.baseline and one.own_gain:
            plain, final = (f"{100 * its.conll:.1f}" for its in (one.baseline, one.scores[1]))
            change = f"{points(one.own_gain.difference)}, 95% CI {bounds(one.own_gain)}"
            said = f"CoNLL F1 {plain} without your rules, {final} with them ({change})"
            yield _text(where + said, "bold")
        for warning in one.warnings:
            yield _text(f"Warning: {where}{warning}.", "yellow")
