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
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.scope import is_across
from rcm_rules.dsl.syntax import (
    AnyRule,
    Example,
    MentionRule,
    RelationRule,
    Rule,
    StageRule,
    Template,
)
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.workbench.explainer import Explainer, rules_named
from rcm_rules.workbench.explanation import Pair, StageNote
from rcm_rules.workbench.rendering import facts
from rcm_rules.workbench.stated import with_stated

Status = Literal["passed", "failed", "known_gap", "gap_closed"]
Result = tuple[bool, str]  # whether an example held, and what happened
_BAR = " | "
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
    owners: list[AnyRule] = [
        *ruleset.templates.values(),
        *ruleset.rules.values(),
        *ruleset.stage_rules,
        *ruleset.group_rules.values(),
    ]
    across = ruleset.across or RuleSet()
    far: list[AnyRule] = [*across.templates.values(), *across.rules.values()]
    owners += [rule for rule in far if rule.name not in ruleset.rules]
    if files is not None:
        written = _definitions(files)
        owners = [owner for owner in owners if owner in written]
    cases = [(owner, example) for owner in owners for example in owner.examples]
    if resolver.engine.model.lang != "en":
        # The rules that all languages share have their examples in English.
        common = _definitions([p for f in ("common", "link") for p in (RULES / f).rglob("*.rcm")])
        english = {example for owner in common for example in owner.examples}
        cases = [(owner, example) for owner, example in cases if example not in english]
    return [_trial(resolver.engine, owner, example) for owner, example in cases]


def _definitions(files: Sequence[Path]) -> set[AnyRule]:
    statements = (statement for file in Layer(files, {}).files for statement in file.statements)
    return {statement for statement in statements if isinstance(statement, AnyRule)}


def unmark(example: Example, wanted: int = 2) -> tuple[str, list[tuple[Span, bool]]]:
    """The bare text, and its marked spans, each with whether it is an omitted subject's."""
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
    if opened or len(marks) != wanted:
        marked = "two mentions" if wanted == 2 else "one mention"
        message = f"an example marks exactly {marked} with square brackets"
        hint = r"write \[ and \] for brackets that belong to the text"
        raise RcmError(error(example.place, "example", message, hint))
    return text, marks


def _trial(engine: Engine, owner: AnyRule, example: Example) -> Trial:
    far = isinstance(owner, Rule | Template) and is_across(owner, engine.ruleset.tests)
    held, reason = (_across if far else _within)(engine, owner, example)
    if example.known_gap:
        return Trial(owner.name, example, "gap_closed" if held else "known_gap", reason)
    return Trial(owner.name, example, "passed" if held else "failed", reason)


def _across(engine: Engine, owner: AnyRule, example: Example) -> Result:
    """A bar between spaces parts the example's documents."""
    from rcm_rules.collection.engine import CollectionEngine
    from rcm_rules.workbench.across import CollectionExplainer

    text, marks = unmark(example)
    texts = text.split(_BAR)
    results = engine.resolve([Document(f"document {n}", its) for n, its in enumerate(texts, 1)])
    explainer, rows = CollectionExplainer(CollectionEngine(engine), results), []
    for (start, end), _ in marks:
        *earlier, own = text[:start].split(_BAR)
        if (row := explainer.row_at(len(earlier), (len(own), len(own) + end - start))) is None:
            return False, f'no mention was found at "{text[start:end]}"'
        rows.append(row)
    if rows[0] == rows[1]:
        return False, f'both marks fall on one entity; part the documents with "{_BAR}"'
    asked = [rule for rule in rules_named(explainer.engine, [owner.name]) if isinstance(rule, Rule)]
    pair = explainer.pair(max(rows), min(rows), asked)
    return _holds(example, owner, pair), "\n".join(_account(example, owner, pair))


def _within(engine: Engine, owner: AnyRule, example: Example) -> Result:
    firing = example.expectation in ("fires", "silent")
    text, marks = unmark(example, 1 if firing and isinstance(owner, MentionRule) else 2)
    path, line, _ = example.place or (None, None, None)
    document = Document("example", text, path=path, line=line)
    explainer = Explainer(engine, document, amend=lambda analysed: with_stated(analysed, example))
    marks = [
        (span if zero or span[0] == span[1] else explainer.prose.place(*span), zero)
        for span, zero in marks
    ]
    if firing and isinstance(owner, MentionRule):
        return _on_mention(explainer, owner, example, marks[0][0])
    return _on_pair(explainer, owner, example, marks)


def _on_mention(explainer: Explainer, rule: MentionRule, example: Example, span: Span) -> Result:
    """The mark is what the rule adds, or what it acts on before or after a trim."""
    table, stages = explainer.pairs.mentions, explainer.stages
    mentions = [*(edit.before for edit in table.edits if edit.before), *table.mentions]
    exact = [mention for mention in mentions if (mention.start, mention.end) == span]
    loose = not rule.adds and all(action.verb != "trim" for action in rule.actions)
    mention = next(iter(exact), None) or (loose and _by_head(explainer, mentions, span))
    if not mention and not rule.adds:
        return False, f'no mention was found at "{stages.text[slice(*span)]}"'
    return _noted(example, rule, stages.notes(mention or Mention("", *span), [rule]))


def _noted(example: Example, rule: StageRule, notes: Sequence[StageNote]) -> Result:
    note = next(note for note in notes if note.rule == rule.name)
    said = f"the rule {'fired' if note.fired else 'did not fire'}: {note.reason}"
    return note.fired == (example.expectation == "fires"), "\n".join([said, *facts(note.values)])


def _on_pair(
    explainer: Explainer, owner: AnyRule, example: Example, marks: list[tuple[Span, bool]]
) -> Result:
    rows, stages = [_row(explainer, *mark) for mark in marks], explainer.stages
    found = sorted({row for row in rows if row is not None})
    if None in rows:
        span = marks[rows.index(None)][0]
        dropped = example.expectation == "apart" and _by_head(explainer, stages.dropped, span)
        return bool(dropped), f'no mention was found at "{stages.text[slice(*span)]}"'
    if len(found) == 1:
        return False, f'both marks fall on "{explainer.phrases[found[0]].words}"'
    if isinstance(owner, RelationRule) and example.expectation in ("fires", "silent"):
        one, other = (explainer.pairs.mentions.mentions[row] for row in found)
        shared = [note for note in stages.notes(one) if note in stages.notes(other)]
        return _noted(example, owner, [*shared, stages.miss(owner, other, one)])
    asked = [rule for rule in rules_named(explainer.engine, [owner.name]) if isinstance(rule, Rule)]
    pair = explainer.pair(found[1], found[0], asked)
    return _holds(example, owner, pair), "\n".join(_account(example, owner, pair))


def _by_head(explainer: Explainer, mentions: list[Mention], span: Span) -> Mention | None:
    document, marked = explainer.pairs.mentions.documents[0], [Mention("", *span)]
    return counterparts(
        marked, head_offsets(marked, document), replace(document, mentions=mentions)
    )[0]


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
    spoken = [mention for mention in table.mentions if mention.kind != "zero"]
    exact = (mention for mention in spoken if (mention.start, mention.end) == span)
    ours = next(exact, None) or _by_head(explainer, spoken, span)
    return table.mentions.index(ours) if ours else None


def _holds(example: Example, owner: AnyRule, pair: Pair) -> bool:
    if example.expectation in ("links", "apart"):
        return pair.together == (example.expectation == "links")
    if isinstance(owner, Template):
        fires = pair.candidate and pair.missed[0].test is None
    else:
        fires = not pair.missed
    return fires == (example.expectation == "fires")


def _account(example: Example, owner: AnyRule, pair: Pair) -> Iterator[str]:
    if example.expectation in ("links", "apart"):
        yield pair.reason + ("" if pair.score is None else f", with the score {pair.score:.2f}")
    for firing in pair.fired:
        if firing.rule == owner.name:
            yield "the rule fired"
            yield from facts(firing.values)
    for miss in pair.missed:
        yield (
            f"the rule did not fire: {miss.reason}"
            if not isinstance(owner, Template)
            else miss.reason
        )
        yield from facts(miss.values)
