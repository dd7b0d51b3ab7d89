"""From the engine's columns to a score and a reason for each merge."""

from collections import defaultdict
from typing import cast

import numpy as np

from rcm_rules.collection.first_pass import LinkModel
from rcm_rules.core.columns import pack
from rcm_rules.core.document import GlobalLink, Reason
from rcm_rules.engine.outcome import Outcome
from rcm_rules.engine.results import links_to
from rcm_rules.tables.entities import EntityTable
from rcm_rules.tables.pairs import PairTable

_PART = 1 << 17


def global_links(outcome: Outcome, model: LinkModel) -> dict[int, list[GlobalLink]]:
    """By row of the entity table, its links. Together they span each entity of the collection."""
    table, chosen = cast(EntityTable, outcome.pairs.mentions), outcome.links.antecedent

    def target(row: int) -> tuple[str, str]:
        source, _, entity = table.mentions[row].id.partition(":")
        return table.sources[int(source)], entity

    found: dict[int, list[GlobalLink]] = defaultdict(list)
    made, linked = links_to(outcome, chosen), np.flatnonzero(chosen >= 0)
    for rows in np.split(linked, range(_PART, len(linked), _PART)):
        grounds = model.grounds(PairTable.of(table, pack(rows, chosen[rows])))
        for row, because in zip(rows.tolist(), grounds, strict=True):
            link = made.pop(row)
            found[row].append(
                GlobalLink(*target(chosen[row]), link.score or 0, because, link.rules)
            )
    for anaphor, antecedent, rule in outcome.links.merges:
        rules = (Reason(rule.name, rule.verdict),) if rule else ()
        found[anaphor].append(GlobalLink(*target(antecedent), 1.0, (), rules))
    return found
