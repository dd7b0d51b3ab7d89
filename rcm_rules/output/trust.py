"""How likely a triple is to be true: its rule was right, and each mention is of that name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from heapq import heappop, heappush
from typing import NamedTuple

from rcm_rules.core.document import Entity, Mention, Record, Relation
from rcm_rules.core.files import read_text, read_yaml
from rcm_rules.core.resources import RULES
from rcm_rules.dsl.parser import parse
from rcm_rules.engine.names import abbreviates, name_parts
from rcm_rules.relations.ontology import shipped_ontologies

MIN_SCORE = 0.7
_PRIOR = 10  # the firings that the rate of all rules counts for, beside one rule's own
VAGUE = 0.5  # the reliability of a shipped rule that was not measured, or on unfit ends
_DOUBT = 2  # the power to which a link's score is raised, as scores near 1 promise too much
_UNSCORED = 0.9  # of a link, where the input has none


class Predicate(NamedTuple):
    name: str
    reliability: float
    rule: str | None = None
    specific: bool = True
    ends: Sequence[str] = ()  # the sort of its subject and of its object, if they are checked


class Predicates:
    """The table of rules/predicates.yaml."""

    def __init__(self) -> None:
        table = read_yaml(RULES / "predicates.yaml")
        self._symmetric, self._narrower = set(table["symmetric"]), table["narrower"]
        rows = [(rule, *line.split()) for rule, line in table["rules"].items()]
        usual = sum(int(row[2]) for row in rows) / sum(int(row[4]) for row in rows)
        self._by_rule = {
            rule: Predicate(
                name,
                (int(correct) + _PRIOR * usual) / (int(judged) + _PRIOR),
                rule,
                ends=table["ends"][name].split(),
            )
            for rule, name, correct, _, judged in rows
        }

    def of(self, relation: Relation) -> Predicate:
        """A relation that was given, or that a user's rule found, is taken as true."""
        rule = relation.extra.get("rule")
        if not isinstance(rule, str):
            return Predicate(relation.label, 1.0)
        if rule in self._by_rule:
            return self._by_rule[rule]
        vague = rule in self._shipped
        return Predicate(relation.label, VAGUE if vague else 1.0, rule, not vague)

    def is_symmetric(self, name: str) -> bool:
        return name in self._symmetric or _is_symmetric_label(name)

    def narrower(self, name: str) -> Sequence[str]:
        return self._narrower.get(name, ())

    @cached_property
    def _shipped(self) -> set[str]:
        paths = (*RULES.glob("*/*-relations.rcm"), *RULES.glob("*/relations/*.rcm"))
        files = (parse(read_text(path), path) for path in paths)
        return {getattr(statement, "name", "") for file in files for statement in file.statements}


predicates = cache(Predicates)


@cache
def _is_symmetric_label(label: str) -> bool:
    return any(ontology.is_symmetric(label) for ontology in shipped_ontologies())


def name_scores(
    record: Record, entities: Mapping[str, Entity], members: Mapping[str, Sequence[Mention]]
) -> dict[str, float]:
    """By mention of a named entity: the product of the links that lead from it to that name."""
    links = defaultdict(list)
    for anaphor, link in record.chains.links.items():
        score = _UNSCORED if link.score is None else link.score
        links[anaphor].append((link.antecedent, score))
        links[link.antecedent].append((anaphor, score))
    scores: dict[str, float] = {}
    for id, mentions in members.items():
        waiting = [(-1.0, m.id) for m in mentions if _bears(record, m, entities[id].name)]
        waiting.sort()
        is_named = bool(waiting)
        while waiting:
            score, mention = heappop(waiting)
            if mention not in scores:
                scores[mention] = -score
                for other, its in links[mention]:
                    heappush(waiting, (score * its**_DOUBT, other))
        scores |= {m.id: _UNSCORED for m in mentions if is_named and m.id not in scores}
    return scores


def _bears(record: Record, mention: Mention, name: str) -> bool:
    """Whether the mention is the name, or a part or an acronym of it."""
    if mention.kind != "name" and not mention.stands_for:
        return False
    span = mention.head or (mention.start, mention.end)
    own = mention.stands_for or record.document.text[slice(*span)]
    ours, theirs = name_parts(own), name_parts(name)
    return ours <= theirs or theirs <= ours or abbreviates(own, name)
