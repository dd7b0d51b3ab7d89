"""The score with one rule left out."""

from copy import copy
from dataclasses import replace

from rcm_rules.dsl.syntax import Rule
from rcm_rules.scoring import Scores
from rcm_rules.study.study import Study


def scores_without(study: Study, rule: Rule) -> Scores:
    """As under `disable NAME`. The copies share compiled conditions, so nothing fires twice."""
    engine = copy(study.engine)
    kept = {name: other for name, other in engine.ruleset.rules.items() if name != rule.name}
    engine.compiler = copy(engine.compiler)
    engine.ruleset = engine.compiler.ruleset = replace(engine.ruleset, rules=kept)
    engine.rules = [other for other in study.engine.rules if other.name in kept]
    # A heuristic is part of the first pass, which every other rule may read.
    tables = (
        (engine.add_relations(b.scored) for b in study.batches) if rule.heuristic else study.pairs
    )
    return study.scores(engine.decide(pairs).links.entity for pairs in tables)
