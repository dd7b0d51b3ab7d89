"""The paper's table of relation by direction: each template's reliability before any refining."""

from collections import Counter
from typing import NamedTuple

from rcm_rules.audit.auditing import Audit
from rcm_rules.dsl.syntax import Name, RelationIs, Template
from rcm_rules.study.reliability import Reliability
from rcm_rules.study.templates import instance, relation_kinds

MOST_LABELS = 40


class Cell(NamedTuple):
    fired: int
    reliability: Reliability


class Grid(NamedTuple):
    templates: list[Template]
    # By label, then template and role. A symmetric relation has the one role None.
    rows: dict[str, dict[tuple[str, str | None], Cell]]


def grid(audit: Audit) -> Grid:
    """The commonest labels, if any template fires on them."""
    study = audit.study
    templates = [t for t in study.engine.ruleset.templates.values() if t.for_each_relation]
    kinds = relation_kinds(study)
    labels: Counter[str] = Counter()
    for (label, _), count in sorted(kinds.items(), key=str):
        labels[label] += count
    rows = {}
    for label in sorted(label for label, _ in labels.most_common(MOST_LABELS)):
        places = [(t, role) for t in templates for its, role in kinds if its == label]
        firings = study.fire(
            instance(t, t.name, t.when, RelationIs(Name("relation"), label, role))
            for t, role in places
        )
        cells = {
            (template.name, role): Cell(len(fired), audit.reliability(rule, fired))
            for (template, role), (rule, fired) in zip(places, firings, strict=True)
        }
        if any(cell.fired for cell in cells.values()):
            rows[label] = cells
    return Grid(templates, rows)
