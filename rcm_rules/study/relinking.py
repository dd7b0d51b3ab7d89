"""Linking a batch again, with one rule left out or one more."""

from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.odds import IMPOSSIBLE
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import Outcome, ScoredPairs
from rcm_rules.engine.rescoring.rescorer import rescored
from rcm_rules.engine.search.clusters import Clusters
from rcm_rules.engine.search.linking import Links
from rcm_rules.firing.firings import Firings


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
        engine = self._under(self._others(rule), rule)
        return self._anew(engine, rule) if rule.heuristic else self._in_part(engine, rule)

    def under(self, rule: Rule) -> Links:
        """As if the rule stood in a further file."""
        return self._anew(self._under([*self._others(rule), rule], rule), rule)

    def _others(self, rule: Rule) -> list[Rule]:
        return [other for other in self._engine.rules if other.name != rule.name]

    def _under(self, rules: list[Rule], moved: Rule) -> Engine:
        """The copy shares compiled conditions, so nothing fires twice."""
        engine = copy(self._engine)
        engine.compiler, engine.rules = copy(engine.compiler), rules
        layers = engine.ruleset.layer | {moved.name: len(engine.all_layers)}
        ruleset = replace(engine.ruleset, rules={rule.name: rule for rule in rules}, layer=layers)
        engine.ruleset = engine.compiler.ruleset = ruleset
        return engine

    def _anew(self, engine: Engine, moved: Rule) -> Links:
        pairs = self._outcome.pairs
        if moved.heuristic:  # it is part of the first pass, which every other rule may read
            stable = {a.compute for a in ATTRIBUTES.values() if not a.after_first_pass}
            self._scored.pairs.memo.update({key: pairs.memo[key] for key in stable & {*pairs.memo}})
            pairs = engine.add_relations(self._scored)
        return engine.decide(pairs).links

    def _in_part(self, engine: Engine, rule: Rule) -> Links:
        """Link only the islands that the rule touches. The rest cannot change."""
        outcome, pairs, links = self._outcome, self._outcome.pairs, self._outcome.links
        place = outcome.firings.rules.index(rule)
        rows, log_odds = outcome.firings.rows[place], outcome.log_odds
        others = outcome.firings.only(lambda other: other.name != rule.name)
        if rule.decides:
            ends = np.array([r[:2] for r in links.rulings if r.rule.name == rule.name], int)
            islands = self._islands[ends.reshape(-1, 2)]
            touched = islands[islands[:, 0] == islands[:, 1]]
        else:
            effects = outcome.effects[:place] + outcome.effects[place + 1 :]
            log_odds = rescored(pairs.first_pass.log_odds, others, effects)
            rows = rows[
                np.maximum(log_odds[rows], outcome.log_odds[rows]) > engine.linker.threshold
            ]
            touched = self._islands[np.append(pairs.anaphor[rows], pairs.antecedent[rows])]
        if not touched.size:
            return links
        chosen = np.isin(self._islands, touched)
        within = chosen[pairs.anaphor] & chosen[pairs.antecedent]
        others = Firings(others.rules, [fired[within[fired]] for fired in others.rows])
        log_odds = np.where(within, log_odds, np.float32(IMPOSSIBLE))
        part = engine.linker.decide(pairs, log_odds, others, engine.compiler)
        antecedent = np.where(chosen, part.antecedent, links.antecedent)
        return Links(antecedent, np.where(chosen, part.entity, links.entity))

    @cached_property
    def _islands(self) -> np.ndarray:
        """By mention, its entity if every link that a score or a rule asks for were made."""
        outcome, pairs, linker = self._outcome, self._outcome.pairs, self._engine.linker
        unasked = linker.link(pairs, np.full(len(pairs), -np.inf), Firings([], []))  # demonyms
        rows = np.flatnonzero(outcome.log_odds > linker.threshold)
        clusters = Clusters(len(pairs.mentions))
        for left, right in (
            *enumerate(unasked.entity.tolist()),
            *zip(pairs.anaphor[rows].tolist(), pairs.antecedent[rows].tolist(), strict=True),
            *(ruling[:2] for ruling in outcome.links.rulings if ruling.rule.positive),
        ):
            clusters.merge(left, right)
        return clusters.entities()
