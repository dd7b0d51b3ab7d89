"""`always` and `never`: which wins, and how far beyond the candidates they reach."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rcm_rules.core.columns import among, pack, ranges, run_starts, running_total
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.syntax import Rule
from rcm_rules.firing.compiler import Compiler
from rcm_rules.firing.firings import Firings, fire
from rcm_rules.tables.candidates import nearest
from rcm_rules.tables.pairs import PairTable

REACH = 20  # antecedents beyond the candidates that an `always` rule tries, for each anaphor
_PART = 1 << 20
_BANS_A_ROUND = 16


class Ruling(NamedTuple):
    """An `always` or `never` rule's word on two mentions."""

    anaphor: int
    antecedent: int
    rank: int
    rule: Rule


def rank(rule: Rule, ruleset: RuleSet) -> int:
    """A user's rule beats a shipped one; between equals, `never` wins."""
    return 2 * ruleset.layer.get(rule.name, 0) + (1 if rule.positive else 2)


def winners(firings: Firings, ruleset: RuleSet, size: int) -> np.ndarray:
    """By pair: 1 where `always` wins, -1 where `never` does, and 0 where neither fired."""
    verdict = np.zeros(size, np.int8)
    for rule, rows in sorted(firings, key=lambda firing: rank(firing[0], ruleset)):
        verdict[rows] = 1 if rule.positive else -1
    return verdict


def rulings(pairs: PairTable, firings: Firings, ruleset: RuleSet) -> list[Ruling]:
    return [
        Ruling(anaphor, antecedent, rank(rule, ruleset), rule)
        for rule, rows in firings
        if rule.decides
        for anaphor, antecedent in zip(
            pairs.anaphor[rows].tolist(), pairs.antecedent[rows].tolist(), strict=True
        )
    ]


def _far_reaching(compiler: Compiler, verdict: str) -> list[Rule]:
    rules = compiler.ruleset.rules.values()
    wanted = [rule for rule in rules if rule.decides and rule.verdict == verdict]
    return [rule for rule in wanted if not compiler(rule.when).among_candidates]


def _eligible(pairs: PairTable, compiler: Compiler, rule: Rule) -> list[np.ndarray]:
    operation, mentions = compiler(rule.when), pairs.mentions
    related = np.zeros(len(mentions), bool)
    related[pairs.relations.mention if pairs.relations else []] = True
    return [
        mentions[column]
        & operation.eligible(mentions, side)
        & (related if side in operation.joins else True)
        for side, column in (("antecedent", "referring"), ("anaphor", "anaphoric"))
    ]


def distant_links(pairs: PairTable, compiler: Compiler) -> Iterator[Ruling]:
    """`always` on the nearest mentions that could satisfy it, however far."""
    for rule in _far_reaching(compiler, "always"):
        antecedents, anaphors = map(np.flatnonzero, _eligible(pairs, compiler, rule))
        offered, asked = compiler(rule.when).keys(pairs.mentions)
        offers, asks = (antecedents, offered[antecedents]), (anaphors, asked[anaphors])
        keys = np.sort(nearest(pairs.mentions, offers, asks, REACH))
        far = pairs.over(keys[~among(keys, pairs.keys)])
        yield from rulings(far, fire([rule], compiler, far), compiler.ruleset)


def broken_bans(pairs: PairTable, compiler: Compiler, entity: np.ndarray) -> Iterator[Ruling]:
    """`never` on any two mentions of one entity, candidates or not."""
    for rule in _far_reaching(compiler, "never"):
        antecedents, anaphors = map(np.flatnonzero, _eligible(pairs, compiler, rule))
        offered = np.sort(pack(entity[antecedents], antecedents))
        low = np.searchsorted(offered, entity[anaphors] << 32)
        counts = np.searchsorted(offered, pack(entity[anaphors], anaphors)) - low
        cuts = np.flatnonzero(run_starts(np.cumsum(counts) // _PART))[1:]
        for part in np.split(np.arange(len(anaphors)), cuts):
            members = offered[ranges(low[part], counts[part])] & 0xFFFFFFFF
            far = pairs.over(pack(np.repeat(anaphors[part], counts[part]), members))
            rows = fire([rule], compiler, far).rows[0][::-1]
            # The nearest few are usually enough to split the entity; the next round sees the rest.
            place = running_total(np.ones(len(rows), int), run_starts(far.anaphor[rows]))
            yield from rulings(
                far, Firings([rule], [rows[place <= _BANS_A_ROUND]]), compiler.ruleset
            )
