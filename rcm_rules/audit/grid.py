"""The paper's table of relation by direction: each template's reliability before any refining."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rcm_rules.core.columns import distinct
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.syntax import Template
from rcm_rules.engine.naming import words
from rcm_rules.study.judged import Sample
from rcm_rules.study.reliability import Trials
from rcm_rules.study.study import Study
from rcm_rules.tables.pairs import PairTable

_BOTH = frozenset({"antecedent", "anaphor"})


class RelationFindings(NamedTuple):
    """Of one label in one batch."""

    stated: int  # how often
    example: tuple[str, str]  # its first argument and its second
    cells: dict[tuple[str, str], tuple[int, Trials | Sample]]  # by template and role: firings


def by_relation(ruleset: RuleSet) -> list[Template]:
    return [template for template in ruleset.templates.values() if template.for_each_relation]


def relation_findings(
    study: Study, evidence: Callable[[np.ndarray], Trials | Sample]
) -> dict[str, RelationFindings]:
    """By label, for a study of one batch."""
    [pairs] = study.pairs
    found = dict(_stated(pairs))
    if not found:
        return {}
    join, strings = pairs.join(_BOTH), pairs.mentions.vocabulary.strings
    (label, other_label), (role, other_role) = join.both("label"), join.both("role")
    alike = (label == other_label) & (role == other_role)
    for template in by_relation(study.engine.ruleset):
        rows = np.flatnonzero(alike & study.engine.compiler(template.when).holds(join))
        for code, way in set(zip(label[rows].tolist(), role[rows].tolist(), strict=True)):
            fired = distinct(join.pair[rows[(label[rows] == code) & (role[rows] == way)]])
            cell = len(fired), evidence(fired)
            found[strings[code]].cells[template.name, strings[way]] = cell
    return found


def _stated(pairs: PairTable) -> Iterator[tuple[str, RelationFindings]]:
    """Each label, with the relation whose arguments are likeliest to show what it means."""
    if (relations := pairs.relations) is None:
        return
    table = pairs.mentions
    rows = np.flatnonzero(~relations.inherited & (relations.role != table.vocabulary.code("arg2")))
    vague = table["length"] + 100 * table.equals("kind", "pronoun")
    rows = rows[np.argsort(-vague[relations.mention[rows]] - vague[relations.partner[rows]])]
    labels = relations.label[rows].tolist()
    counts = Counter(labels)

    def said(row: int) -> str:
        mention = table.mentions[row]
        return words(table.documents[table["document"][row]], (mention.start, mention.end))

    for label, row in dict(zip(labels, rows.tolist(), strict=True)).items():
        example = said(relations.mention[row]), said(relations.partner[row])
        yield table.vocabulary.strings[label], RelationFindings(counts[label], example, {})
