"""The examples beside rules and templates, run as tests."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from rcm_rules.core.counterparts import counterparts, head_offsets
from rcm_rules.core.document import Document, Mention, Span
from rcm_rules.core.errors import RcmError
from rcm_rules.core.resources import RULES
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.imports import Layer
from rcm_rules.dsl.syntax import Example, Rule, Template
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.workbench.explainer import Explainer, rules_named
from rcm_rules.workbench.explanation import Pair
from rcm_rules.workbench.rendering import facts

Status = Literal["passed", "failed", "known_gap", "gap_closed"]
_MARK = re.compile(r"(\\[\[\]]|\[∅?|\])")


@dataclass(frozen=True)
class Trial:
    rule: str
    example: Example
    status: Status
    reason: str  # what happened to the pair

    @property
    def ok(self) -> bool:
        """A known gap that has closed is a finding, so that its marker gets removed."""
        return self.status in ("passed", "known_gap")


def run_examples(resolver: HasEngine, files: Sequence[Path] | None = None) -> list[Trial]:
    """Try the examples of the rules in force: all, or those in `files` and what they import."""
    ruleset = resolver.engine.ruleset
    owners: list[Rule | Template] = [*ruleset.templates.values(), *ruleset.rules.values()]
    if files is not None:
        written = _definitions(files)
        owners = [owner for owner in owners if owner in written]
    cases = [(owner, example) for owner in owners for example in owner.examples]
    if resolver.engine.model.lang != "en":
        # The rules that all languages share have their examples in English.
        common = _definitions(sorted((RULES / "common").glob("*.rcm")))
        english = {example for owner in common for example in owner.examples}
        cases = [(owner, example) for owner, example in cases if example not in english]
    return [_trial(resolver.engine, owner, example) for owner, example in cases]


def _definitions(files: Sequence[Path]) -> set[Rule | Template]:
    statements = (statement for file in Layer(files, {}).files for statement in file.statements)
    return {statement for statement in statements if isinstance(statement, Rule | Template)}


def unmark(example: Example) -> tuple[str, list[tuple[Span, bool]]]:
    """The bare text, and its two marked spans, each with whether it is an omitted subject's."""
    text, opened, marks = "", [], []
    for piece in _MARK.split(example.text):
        if piece in ("[", "[∅"):
            opened.append((len(text), piece == "[∅"))
        elif piece == "]" and opened:
            start, zero = opened.pop()
            marks.append(((start, len(text)), zero))
        elif piece == "]":
            opened.append((0, False))
            break
        else:
            text += piece[1] if piece in ("\\[", "\\]") else piece
    if opened or len(marks) != 2:
        message = "an example marks exactly two mentions with square brackets"
        hint = r"write \[ and \] for brackets that belong to the text"
        raise RcmError(error(example.place, "example", message, hint))
    return text, marks


def _trial(engine: Engine, owner: Rule | Template, example: Example) -> Trial:
    text, marks = unmark(example)
    path, line, _ = example.place or (None, None, None)
    explainer = Explainer(engine, Document("example", text, path=path, line=line))
    rows = [_row(explainer, *mark) for mark in marks]
    found = sorted({row for row in rows if row is not None})
    if None in rows:
        held, reason = (
            False,
            f'no mention was found at "{text[slice(*marks[rows.index(None)][0])]}"',
        )
    elif len(found) == 1:
        held, reason = False, f'both marks fall on "{explainer.phrases[found[0]].words}"'
    else:
        pair = explainer.pair(found[1], found[0], rules_named(explainer.engine, [owner.name]))
        held = _holds(example, owner, pair)
        reason = "\n".join(_account(example, owner, pair))
    if example.known_gap:
        return Trial(owner.name, example, "gap_closed" if held else "known_gap", reason)
    return Trial(owner.name, example, "passed" if held else "failed", reason)


def _row(explainer: Explainer, span: Span, zero: bool) -> int | None:
    """The mention that a mark means: the one on its span, or else on its head."""
    table = explainer.pairs.mentions
    if zero:
        near = (
            row
            for row, phrase in enumerate(explainer.phrases)
            if phrase.kind == "zero" and phrase.end > span[0]
            if phrase.start < span[1] or span[0] == span[1]
        )
        return next(near, None)
    if span[0] == span[1]:
        return None
    document, marked = table.documents[0], [Mention("", *explainer.prose.place(*span))]
    spoken = [mention for mention in table.mentions if mention.kind != "zero"]
    (ours,) = counterparts(
        marked, head_offsets(marked, document), replace(document, mentions=spoken)
    )
    return table.mentions.index(ours) if ours else None


def _holds(example: Example, owner: Rule | Template, pair: Pair) -> bool:
    if example.expectation in ("links", "apart"):
        return pair.together == (example.expectation == "links")
    if isinstance(owner, Template):
        fires = pair.candidate and pair.missed[0].test is None
    else:
        fires = not pair.missed
    return fires == (example.expectation == "fires")


def _account(example: Example, owner: Rule | Template, pair: Pair) -> Iterator[str]:
    if example.expectation in ("links", "apart"):
        yield pair.reason + ("" if pair.score is None else f", with the score {pair.score:.2f}")
    for firing in pair.fired:
        if firing.rule == owner.name:
            yield "the rule fired"
            yield from facts(firing.values)
    for miss in pair.missed:
        yield f"the rule did not fire: {miss.reason}" if isinstance(owner, Rule) else miss.reason
        yield from facts(miss.values)
