"""The paper's miner (section 4): instantiate each template, and refine the weak instances."""

import re
from collections import Counter
from collections.abc import Iterator

from rcm_rules.dsl.syntax import Condition, Name, RelationIs, Template
from rcm_rules.mining.standards import Candidate, Judge
from rcm_rules.study.templates import instance, relation_kinds

MOST_TESTS = 3
_WORTH_A_LOOK = 4  # firings; every noun is a relation, and most are rare


def slug(*words: str | None) -> str:
    return "_".join(re.findall(r"[^\W_]+", " ".join(filter(None, words)).lower()))


def instances(template: Template, judge: Judge) -> Iterator[Candidate]:
    """The instances that are reliable, each with no more tests than it needs."""
    if template.name in judge.recipe.unfiltered:
        yield from judge.measure([instance(template, f"{template.name}_all", template.when)])
        return
    if not template.for_each_relation:
        yield from _refined(template, f"{template.name}_all", [template.when], judge)
        return
    names: Counter[str] = Counter()
    fired = relation_kinds(judge.study, template.when)
    for label, role in sorted(relation_kinds(judge.study), key=str):
        name = f"{template.name}_{slug(label, role) or 'relation'}"
        names[name] += 1  # "part-of" and "part_of" are two labels
        name += f"_{names[name]}" if names[name] > 1 else ""
        if fired[label, role] < min(judge.recipe.support, _WORTH_A_LOOK):
            continue
        relation = RelationIs(Name("relation"), label, role)
        yield from _refined(template, name, [relation, template.when], judge)


def _refined(
    template: Template, name: str, conditions: list[Condition], judge: Judge
) -> Iterator[Candidate]:
    tests = template.refinements
    level: list[tuple[int, ...]] = [()]
    while level:
        chosen = [[tests[i] for i in places] for places in level]
        rules = [
            instance(template, "_".join([name, *(slug(t.name) for t in its)]), *conditions, *its)
            for its in chosen
        ]
        weak = []
        for places, candidate in zip(level, judge.measure(rules), strict=True):
            if (reason := judge.shortfall(candidate.reliability)) is None:
                yield candidate
            elif candidate.reliability.applicable:
                judge.reject(candidate.rule, reason)
                if candidate.reliability.applicable > judge.recipe.support:
                    weak.append(places)
        # A conjunction is tried only if every shorter one within it was too weak.
        longer = [(*p, i) for p in weak for i in range(max(p, default=-1) + 1, len(tests))]
        level = [
            places
            for places in longer
            if len(places) <= MOST_TESTS
            and all(places[:i] + places[i + 1 :] in weak for i in range(len(places)))
        ]
