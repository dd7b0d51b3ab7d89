"""Split antecedents: "Ina met Olle. They left." makes a group whose members are two entities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rcm_rules.core.columns import bounds
from rcm_rules.core.document import Record
from rcm_rules.dsl.syntax import GroupRule
from rcm_rules.engine.outcome import Outcome
from rcm_rules.firing.compiler import Compiler


class Group(NamedTuple):
    """In rows of the mention table. Each member is the latest mention of its entity that fired."""

    anaphor: int
    members: list[int]
    rule: str


def groups(outcome: Outcome, compiler: Compiler) -> list[Group]:
    """Of several rules that find a group, the user's wins, and then the first."""
    ruleset = compiler.ruleset
    found: dict[int, Group] = {}
    for rule in sorted(ruleset.group_rules.values(), key=lambda rule: -ruleset.layer[rule.name]):
        for group in _of_rule(rule, outcome, compiler):
            found.setdefault(group.anaphor, group)
    return sorted(found.values())


def _of_rule(rule: GroupRule, outcome: Outcome, compiler: Compiler) -> Iterator[Group]:
    """Sentence by sentence back from the anaphor, until there are two entities."""
    pairs, entity, operation = outcome.pairs, outcome.links.entity, compiler(rule.when)
    table = pairs.mentions
    asking = operation.eligible(table, "anaphor") & (entity == np.arange(len(table)))
    if not asking.any():
        return
    if not operation.among_candidates:  # it compares nothing, so the other pairs can go
        pairs = pairs.over(pairs.keys[asking[pairs.anaphor]])
    rows = operation.pairs(pairs)
    edges, sentence = bounds(pairs.anaphor[rows], len(table)), table["sentence"]
    for anaphor in np.flatnonzero(asking & (np.diff(edges) > 1)).tolist():
        members: dict[int, int] = {}
        reached = sentence[anaphor]
        for row in pairs.antecedent[rows[edges[anaphor] : edges[anaphor + 1]]][::-1].tolist():
            if len(members) > 1 and sentence[row] < reached:
                break
            members.setdefault(entity[row], row)
            reached = sentence[row]
        if 1 < len(members) <= rule.most:
            yield Group(anaphor, sorted(members.values()), rule.name)


def with_members(records: Sequence[Record], outcome: Outcome, compiler: Compiler) -> None:
    table = outcome.pairs.mentions
    for group in groups(outcome, compiler):
        chains = records[table["document"][group.anaphor]].chains
        own, *members = (
            chains.entity.get(table.mentions[row].id) for row in (group.anaphor, *group.members)
        )
        ids = tuple(filter(None, members))
        chains.entities = [e._replace(members=ids) if e.id == own else e for e in chains.entities]
