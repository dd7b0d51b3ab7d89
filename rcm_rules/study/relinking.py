"""Linking a batch again, with one rule left out or one more."""

from copy import copy
from dataclasses import replace

from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import Outcome, ScoredPairs
from rcm_rules.engine.search.linking import Links


class Relinker:
    """`outcome` is the engine's on the scored pairs."""

    def __init__(self, engine: Engine, scored: ScoredPairs, outcome: Outcome) -> None:
        self._engine, self._scored, self._outcome = engine, scored, outcome
        self._fired = {rule.name for rule, rows in outcome.firings if len(rows)}
        self._fired.update(ruling.rule.name for ruling in outcome.links.rulings)

    def without(self, rule: Rule) -> Links:
        """As under `disable NAME`."""
        if rule.name not in self._fired:
            return self._outcome.links
        return self._links(self._others(rule), rule)

    def under(self, rule: Rule) -> Links:
        """As if the rule stood in a further file."""
        return self._links([*self._others(rule), rule], rule)

    def _others(self, rule: Rule) -> list[Rule]:
        return [other for other in self._engine.rules if other.name != rule.name]

    def _links(self, rules: list[Rule], moved: Rule) -> Links:
        """The copies share compiled conditions, so nothing fires twice."""
        engine = copy(self._engine)
        engine.compiler, engine.rules = copy(engine.compiler), rules
        layers = engine.ruleset.layer | {moved.name: len(engine.all_layers)}
        ruleset = replace(engine.ruleset, rules={rule.name: rule for rule in rules}, layer=layers)
        engine.ruleset = engine.compiler.ruleset = ruleset
        # A heuristic is part of the first pass, which every other rule may read.
        pairs = engine.add_relations(self._scored) if moved.heuristic else self._outcome.pairs
        return engine.decide(pairs).links
