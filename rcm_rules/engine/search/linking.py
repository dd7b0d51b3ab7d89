"""Turning scores and verdicts into links and entities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rcm_rules.core.columns import joined
from rcm_rules.core.odds import CERTAIN
from rcm_rules.engine.search.antecedents import Search, best_first
from rcm_rules.engine.search.clusters import Clusters
from rcm_rules.engine.search.verdicts import Ruling, broken_bans, distant_links, rulings
from rcm_rules.firing.compiler import Compiler
from rcm_rules.firing.firings import Firings
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable


@dataclass
class Links:
    antecedent: np.ndarray  # by mention, -1 for none
    entity: np.ndarray  # by mention: the row of its entity's first mention
    rulings: Sequence[Ruling] = ()


@dataclass
class Linker:
    search: Search
    threshold: float  # in log-odds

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
        forced = {}
        for anaphor, antecedent, rank, _ in sorted(
            (ruling for ruling in decided if ruling.rule.positive),
            key=lambda ruling: (-ruling.rank, ruling.anaphor, -ruling.antecedent),
        ):
            if anaphor in forced and not pairs.mentions["referring"][anaphor]:
                continue  # an omitted subject has one antecedent, and joins no two entities
            if clusters.merge(anaphor, antecedent, rank) and anaphor not in forced:
                forced[anaphor] = antecedent
        antecedents = np.full(len(pairs.mentions), -1)
        antecedents[list(forced)] = list(forced.values())
        # An anaphor that a rule has placed does not drag that entity into another.
        rows = np.flatnonzero(log_odds > self.threshold)
        while len(rows := rows[antecedents[pairs.anaphor[rows]] < 0]):
            made = _merge(clusters, pairs, log_odds, self.search(pairs, log_odds, rows))
            antecedents[pairs.anaphor[made]] = pairs.antecedent[made]
            rows = rows[antecedents[pairs.anaphor[rows]] < 0]
            rows = rows[np.fromiter(map(clusters.allows, *_ends(pairs, rows)), bool, len(rows))]
        # A name in apposition belongs both with the phrase beside it and with its earlier uses.
        sure = [
            best_first(pairs, log_odds, rows[log_odds[rows] >= CERTAIN - 1])
            for rule, rows in firings
            if rule.heuristic and rule.positive
        ]
        rows = joined(sure)
        rows = rows[pairs.mentions["referring"][pairs.anaphor[rows]]]
        _merge(clusters, pairs, log_odds, rows[~np.isin(pairs.anaphor[rows], list(forced))])
        _attach_modifiers(pairs.mentions, clusters)
        return Links(antecedents, clusters.entities(), decided)

    def decide(
        self, pairs: PairTable, log_odds: np.ndarray, firings: Firings, compiler: Compiler
    ) -> Links:
        """Link under all `always` and `never` rules, until no entity breaks a ban."""
        decided = [*rulings(pairs, firings, compiler.ruleset), *distant_links(pairs, compiler)]
        while True:
            links = self.link(pairs, log_odds, firings, decided)
            known = {ruling[:3] for ruling in decided}
            new = [r for r in broken_bans(pairs, compiler, links.entity) if r[:3] not in known]
            if not new:
                return links
            decided += new


def _ends(pairs: PairTable, rows: np.ndarray) -> tuple[list[int], list[int]]:
    return pairs.anaphor[rows].tolist(), pairs.antecedent[rows].tolist()


def _merge(
    clusters: Clusters, pairs: PairTable, log_odds: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Merge each row's mentions, and return the rows that no ban stopped."""
    rows = rows[np.argsort(-log_odds[rows], kind="stable")]
    return rows[np.fromiter(map(clusters.merge, *_ends(pairs, rows)), bool, len(rows))]


def _attach_modifiers(mentions: MentionTable, clusters: Clusters) -> None:
    """Put "Syrian" with "Syria", or failing that with the other uses of "Syrian"."""
    modifiers = np.flatnonzero(mentions["stands_for"])
    if not len(modifiers):
        return
    document, stands_for = mentions["document"].tolist(), mentions["stands_for"].tolist()
    names = np.flatnonzero(mentions.equals("kind", "name") & mentions["referring"])[::-1].tolist()
    head = mentions["head"].tolist()
    first = {(document[row], head[row]): row for row in names}
    for row in modifiers.tolist():
        clusters.merge(row, first.setdefault((document[row], stands_for[row]), row))
