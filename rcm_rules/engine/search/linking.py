"""Turning scores and verdicts into links and entities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rcm_rules.core.columns import joined
from rcm_rules.core.odds import CERTAIN
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.search.antecedents import Search, best_first
from rcm_rules.engine.search.clusters import Clusters
from rcm_rules.engine.search.verdicts import Ruling, broken_bans, distant_links, rulings
from rcm_rules.firing.compiler import Compiler
from rcm_rules.firing.firings import Firings
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable

_MARGIN = 1.0  # in log-odds above the threshold, for a second choice


class Merge(NamedTuple):
    """A merge of two entities that is no mention's own link."""

    anaphor: int
    antecedent: int
    rule: Rule | None  # None for an adjective and its place


@dataclass
class Links:
    antecedent: np.ndarray  # by mention, -1 for none
    entity: np.ndarray  # by mention: the row of its entity's first mention
    rulings: Sequence[Ruling] = ()
    merges: Sequence[Merge] = ()


@dataclass
class Linker:
    search: Search
    threshold: float  # in log-odds
    cautious: bool = False  # see `Model`
    thrifty: bool = False  # see `broken_bans`

    def link(
        self,
        pairs: PairTable,
        log_odds: np.ndarray,
        firings: Firings,
        decided: Sequence[Ruling] = (),
    ) -> Links:
        """Follow the rulings, and then the scores, the strongest links first."""
        bans = [ruling[:3] for ruling in decided if not ruling.rule.positive]
        clusters = Clusters(len(pairs.mentions), bans)
        forced, merges = _follow_rulings(pairs.mentions, clusters, decided)
        antecedents = np.full(len(pairs.mentions), -1)
        antecedents[list(forced)] = list(forced.values())
        # An anaphor that a rule has placed does not drag that entity into another.
        rows = np.flatnonzero(log_odds > self.threshold)
        # A pronoun needs some antecedent. A name or a noun may well be new.
        margin = self.cautious * np.where(pairs.mentions.equals("kind", "pronoun"), 0, _MARGIN)
        if self.cautious:
            rows = rows[~np.isin(rows, _to_own_words(pairs, firings))]
        strength = _strength(log_odds, firings) if self.cautious else log_odds
        while len(rows := rows[antecedents[pairs.anaphor[rows]] < 0]):
            made = _merge(clusters, pairs, strength, self.search(pairs, log_odds, rows))
            antecedents[pairs.anaphor[made]] = pairs.antecedent[made]
            rows = rows[antecedents[pairs.anaphor[rows]] < 0]
            rows = rows[log_odds[rows] > self.threshold + margin[pairs.anaphor[rows]]]
            rows = rows[np.fromiter(map(clusters.allows, *_ends(pairs, rows)), bool, len(rows))]
        for merge in _follow_heuristics(pairs, clusters, log_odds, firings, forced):
            if self.cautious and antecedents[merge.anaphor] < 0:
                antecedents[merge.anaphor] = merge.antecedent
            else:
                merges.append(merge)
        merges += _attach_modifiers(pairs.mentions, clusters)
        return Links(antecedents, clusters.entities(), decided, merges)

    def decide(
        self, pairs: PairTable, log_odds: np.ndarray, firings: Firings, compiler: Compiler
    ) -> Links:
        """Link under all `always` and `never` rules, until no entity breaks a ban.

        The model's own bans fire on many pairs, and count only once an entity would break them.
        The entities are the same as if all had counted from the start.
        """
        ruleset, deciding = compiler.ruleset, firings.only(lambda rule: rule.decides)
        lazy = deciding.only(lambda rule: not rule.positive and not ruleset.layer.get(rule.name))
        eager = deciding.only(lambda rule: rule.positive or bool(ruleset.layer.get(rule.name)))
        decided = [*rulings(pairs, eager, ruleset), *distant_links(pairs, compiler)]
        decided += rulings(pairs, _where(lazy, log_odds > self.threshold), ruleset)
        known, before = {ruling[:3] for ruling in decided}, np.full(len(pairs.mentions), -1)
        while True:
            links = self.link(pairs, log_odds, firings, decided)
            entity = links.entity
            changed = np.isin(entity, entity[entity != before])
            together = _where(lazy, entity[pairs.anaphor] == entity[pairs.antecedent])
            broken = rulings(pairs, together, ruleset)
            broken += broken_bans(pairs, compiler, entity, changed, self.thrifty)
            if not (new := [ruling for ruling in broken if ruling[:3] not in known]):
                return links
            decided += new
            known.update(ruling[:3] for ruling in new)
            # An entity that broke a ban is looked at again, even if it only lost mentions.
            before = np.where(np.isin(entity, entity[[r.anaphor for r in new]]), -1, entity)


def _stated(firings: Firings) -> np.ndarray:
    return joined([rows for rule, rows in firings if rule.heuristic and rule.positive])


def _to_own_words(pairs: PairTable, firings: Firings) -> np.ndarray:
    """In '"I won," she said', the link to "I" does not yet say who she is. It is made last."""
    rows, third = _stated(firings), pairs.mentions.equals("person", "third")
    own: np.ndarray = rows[third[pairs.anaphor[rows]] & ~third[pairs.antecedent[rows]]]
    return own


def _strength(log_odds: np.ndarray, firings: Firings) -> np.ndarray:
    """What a heuristic states comes before any guess, however much evidence the guess has."""
    stated, strength = _stated(firings), log_odds.copy()
    strength[stated[log_odds[stated] >= CERTAIN - 1]] = np.inf
    return strength


def _where(firings: Firings, chosen: np.ndarray) -> Firings:
    return Firings(firings.rules, [rows[chosen[rows]] for rows in firings.rows])


def _follow_rulings(
    mentions: MentionTable, clusters: Clusters, decided: Sequence[Ruling]
) -> tuple[dict[int, int], list[Merge]]:
    """By anaphor, the antecedent that an `always` gave it; and what else those rules joined."""
    forced: dict[int, int] = {}
    merges = []
    for anaphor, antecedent, rank, rule in sorted(
        (ruling for ruling in decided if ruling.rule.positive),
        key=lambda ruling: (-ruling.rank, ruling.anaphor, -ruling.antecedent),
    ):
        if anaphor not in forced:
            if clusters.merge(anaphor, antecedent, rank):
                forced[anaphor] = antecedent
        # An omitted subject has one antecedent, and joins no two entities.
        elif mentions["referring"][anaphor] and clusters.join(anaphor, antecedent, rank):
            merges.append(Merge(anaphor, antecedent, rule))
    return forced, merges


def _follow_heuristics(
    pairs: PairTable,
    clusters: Clusters,
    log_odds: np.ndarray,
    firings: Firings,
    forced: dict[int, int],
) -> list[Merge]:
    """A name in apposition belongs both with the phrase beside it and with its earlier uses."""
    sure = firings.only(lambda rule: rule.heuristic and rule.positive)
    best = [best_first(pairs, log_odds, rows[log_odds[rows] >= CERTAIN - 1]) for _, rows in sure]
    rows, rules = joined(best), np.repeat(np.arange(len(best)), list(map(len, best)))
    free = pairs.mentions["referring"][pairs.anaphor[rows]]
    free &= ~np.isin(pairs.anaphor[rows], list(forced))
    order = np.flatnonzero(free)[np.argsort(-log_odds[rows[free]], kind="stable")]
    return [
        Merge(anaphor, antecedent, sure.rules[rule])
        for anaphor, antecedent, rule in zip(*_ends(pairs, rows[order]), rules[order], strict=True)
        if clusters.join(anaphor, antecedent)
    ]


def _ends(pairs: PairTable, rows: np.ndarray) -> tuple[list[int], list[int]]:
    return pairs.anaphor[rows].tolist(), pairs.antecedent[rows].tolist()


def _merge(
    clusters: Clusters, pairs: PairTable, log_odds: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Merge each row's mentions, and return the rows that no ban stopped."""
    rows = rows[np.argsort(-log_odds[rows], kind="stable")]
    return rows[np.fromiter(map(clusters.merge, *_ends(pairs, rows)), bool, len(rows))]


def _attach_modifiers(mentions: MentionTable, clusters: Clusters) -> list[Merge]:
    """Put "Syrian" with "Syria", or failing that with the other uses of "Syrian"."""
    modifiers = np.flatnonzero(mentions["stands_for"])
    if not len(modifiers):
        return []
    document, stands_for = mentions["document"].tolist(), mentions["stands_for"].tolist()
    names = np.flatnonzero(mentions.equals("kind", "name") & mentions["referring"])[::-1].tolist()
    head = mentions["head"].tolist()
    first = {(document[row], head[row]): row for row in names}
    return [
        Merge(row, name, None)
        for row in modifiers.tolist()
        if clusters.join(row, name := first.setdefault((document[row], stands_for[row]), row))
    ]
