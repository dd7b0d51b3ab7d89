"""An audit for programs and spreadsheets. A figure with no evidence is null, or an empty cell."""

import csv
import io
from typing import Any

from rcm_rules.audit.auditing import Audit
from rcm_rules.audit.measures import Measured
from rcm_rules.core.cells import as_text
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.sentences import sentence

FORMAT_VERSION = 1


def to_dict(audit: Audit) -> dict[str, Any]:
    rules = []
    for measured in audit.rules.values():
        examples = audit.examples(measured.name)._asdict()
        shown = {sort: [passage.to_dict() for passage in found] for sort, found in examples.items()}
        decisions = [decision.to_dict() for decision in audit.decisions(measured.name)]
        rules.append({**_row(audit, measured), "decisions": decisions, "examples": shown})
    return {
        "format_version": FORMAT_VERSION,
        **_corpus(audit),
        "rules": rules,
        "stage_rules": [measured.to_dict() for measured in audit.stage_rules.values()],
        "conflicts": [conflict._asdict() for conflict in audit.conflicts],
        "compared": audit.other and _corpus(audit.other),
    }


def to_csv(audit: Audit) -> str:
    rows = []
    for measured in audit.rules.values():
        wrong = audit.examples(measured.name, 1).wrong
        pair = {
            f"wrong_{side}": wrong[0].words(side) if wrong else None
            for side in ("antecedent", "anaphor")
        }
        rows.append(_row(audit, measured) | pair)
    stream = io.StringIO()
    rows += [measured.to_row() for measured in audit.stage_rules.values()]
    writer = csv.DictWriter(stream, rows[0] if rows else ["name"])
    writer.writeheader()
    writer.writerows({name: as_text(value) for name, value in row.items()} for row in rows)
    return stream.getvalue()


def _corpus(audit: Audit) -> dict[str, Any]:
    scores = None
    if audit.scores and audit.gain:
        first, final = (found.to_dict() for found in audit.scores)
        scores = {"first_pass": first, "rescored": final, "gain": audit.gain._asdict()}
        if audit.baseline and audit.own_gain:
            scores |= {"baseline": audit.baseline.to_dict(), "own_gain": audit.own_gain._asdict()}
    return {
        "corpus": audit.name,
        "documents": audit.documents,
        "pairs": audit.pairs,
        "key": "judgments" if audit.judged else "chains" if audit.labelled else None,
        "warnings": audit.warnings,
        "scores": scores,
    }


def _row(audit: Audit, measured: Measured) -> dict[str, Any]:
    rule = measured.rule
    row = {
        "name": rule.name,
        "source": measured.source,
        "when": " ".join(line.strip() for line in show(rule.when).split("\n")),
        "meaning": sentence(rule, audit.engine.ruleset),
        "verdict": rule.verdict,
        "heuristic": rule.heuristic,
        "weight": None if rule.heuristic or rule.decides else rule.effect,
        **_figures(audit, measured),
    }
    if audit.left_out:
        row |= _change("left_out", audit.left_out.get(rule.name))
    if audit.other:
        theirs = _figures(audit.other, audit.other.rules[rule.name])
        row |= {f"compared_{name}": value for name, value in theirs.items()}
        row |= _change("drift", audit.drift.get(rule.name))
    return {k: round(v, 6) if isinstance(v, float) else v for k, v in row.items()}


def _figures(audit: Audit, measured: Measured) -> dict[str, Any]:
    found = measured.reliability
    return {
        "fired": measured.fired,
        "pairs": measured.pairs,
        "coverage": measured.coverage,
        "applicable": found.applicable,
        "correct": found.correct,
        "documents": found.documents,
        "reliability": found.value,
        "low": found.low if found.applicable else None,
        "high": found.high if found.applicable else None,
        "base_rate": found.base_rate,
        "changes": measured.changes,
        "fixes": measured.fixes if audit.labelled else None,
        "breaks": measured.breaks if audit.labelled else None,
        "overlap": measured.overlap,
        "conflict": measured.conflict,
    }


def _change(name: str, change: tuple[float, ...] | None) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), change or [None] * 3, strict=False))
