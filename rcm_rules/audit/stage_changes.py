"""Comparing two outcomes whose mention rules differ, and so whose tables do."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.core.document import Mention
from rcm_rules.engine.outcome import Outcome
from rcm_rules.engine.stages.groups import groups
from rcm_rules.engine.stages.relation_rules import RULE
from rcm_rules.firing.compiler import Compiler
from rcm_rules.study.passages import Passage
from rcm_rules.tables.mentions import MentionTable


class Finding(NamedTuple):
    """A mention, relation or group that only one of two outcomes has."""

    passage: Passage
    what: str  # "mention", "relation" or "group"
    label: str  # its type
    rules: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.passage.to_dict(),
            "what": self.what,
            "label": self.label,
            "rules": self.rules,
        }


def rows_in(ours: MentionTable, theirs: MentionTable) -> np.ndarray:
    """By our row, theirs with the same span, or else the same head; or -1. It ends in a -1."""
    if ours is theirs:
        return np.append(np.arange(len(ours)), -1)
    by_span, by_head = (dict(zip(keys, range(len(theirs)), strict=True)) for keys in _keys(theirs))
    found = [
        by_span.get(span, by_head.get(head, -1)) for span, head in zip(*_keys(ours), strict=True)
    ]
    return np.array([*found, -1])


def _keys(table: MentionTable) -> tuple[list[tuple], list[tuple]]:
    places = list(zip(table["document"].tolist(), table["referring"].tolist(), strict=True))
    spans = [(*place, m.start, m.end) for place, m in zip(places, table.mentions, strict=True)]
    return spans, list(zip(places, table["head_token"].tolist(), strict=True))


class Editors:
    """The changed mention rules that touched each mention, in either outcome."""

    def __init__(self, outcomes: Collection[Outcome], changed: Collection[str]) -> None:
        self._by_span: dict[tuple[int, int, int], dict[str, None]] = {}
        for edit in (e for o in outcomes for e in o.pairs.mentions.edits if e.rule in changed):
            for m in filter(None, (edit.before, edit.after)):
                self._by_span.setdefault((edit.document, m.start, m.end), {})[edit.rule] = None

    def of(self, table: MentionTable, *rows: int) -> list[str]:
        keys = (
            (int(table["document"][r]), table.mentions[r].start, table.mentions[r].end)
            for r in rows
        )
        return list({name: None for key in keys for name in self._by_span.get(key, ())})


def findings(outcome: Outcome, compiler: Compiler, editors: Editors) -> dict[tuple, Finding]:
    """All that the outcome has but links, each under a key that means the same in another."""
    table = outcome.pairs.mentions
    found = {}
    for what, label, rows, rules in _findings(outcome, compiler, editors):
        roles = {"relation": ["arg1", "arg2"]}.get(what, ["mention"])
        roles += [f"member{number}" for number in range(1, len(rows))]
        mentions: list[Mention] = [table.mentions[row] for row in rows]
        spans = dict(zip(roles, ((m.start, m.end) for m in mentions), strict=False))
        place = int(table["document"][rows[0]])
        # A trim of an argument does not make another relation.
        ends = (
            tuple(spans.values())
            if what == "mention"
            else tuple(table["head_token"][rows].tolist())
        )
        found[what, label, place, ends] = Finding(
            Passage(table.documents[place], spans), what, label, rules
        )
    return found


def _findings(
    outcome: Outcome, compiler: Compiler, editors: Editors
) -> Iterator[tuple[str, str, list[int], list[str]]]:
    table, relations = outcome.pairs.mentions, outcome.pairs.relations
    for row in np.flatnonzero(table["referring"]).tolist():
        yield "mention", table.mentions[row].type or "", [row], editors.of(table, row)
    for rows, listed in zip(table.rows(), relations.listed if relations else (), strict=False):
        row_of = {table.mentions[row].id: row for row in rows}
        for r in listed:
            ends = [row_of[r.arg1], row_of[r.arg2]]
            yield (
                "relation",
                r.label,
                ends,
                editors.of(table, *ends) or ([r.extra[RULE]] if RULE in r.extra else []),
            )
    for group in groups(outcome, compiler):
        yield "group", "", [group.anaphor, *group.members], [group.rule]
