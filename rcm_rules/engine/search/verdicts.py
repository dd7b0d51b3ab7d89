"""`always` and `never`: which wins, and how far beyond the candidates they reach."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rcm_rules.core.columns import among, distinct, joined, pack, ranges, run_starts, running_total
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.syntax import Rule
from rcm_rules.firing.compiler import Compiler
from rcm_rules.firing.firings import Firings, fire
from rcm_rules.tables.candidates import nearest
from rcm_rules.tables.pairs import PairTable

REACH = 20  # antecedents beyond the candidates that an `always` rule tries, for each anaphor
_PART = 1 << 20
_BANS_A_ROUND = 16
_NEAREST = 8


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
        Ruling(anaphor, antecedent, its_rank, rule)
        for rule, rows in firings
        if rule.decides and len(rows) and (its_rank := rank(rule, ruleset))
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


def broken_bans(
    pairs: PairTable, compiler: Compiler, entity: np.ndarray, chosen: np.ndarray, thrifty: bool
) -> Iterator[Ruling]:
    """`never` on any two `chosen` mentions of one entity, candidates or not.

    If `thrifty`, the model's own rules look only at the nearest mentions that they could apply to.
    That is enough for a rule that compares a trait, and it keeps the time linear.
    """
    rules = _far_reaching(compiler, "never")
    near = [rule for rule in rules if thrifty and not compiler.ruleset.layer.get(rule.name)]
    keys = [k for rule in near for k in _within(pairs, compiler, rule, entity, chosen, _NEAREST)]
    far = pairs.over(distinct(joined(keys)))
    yield from rulings(far, fire(near, compiler, far), compiler.ruleset)
    for rule in rules:
        for part in () if rule in near else _within(pairs, compiler, rule, entity, chosen):
            far = pairs.over(part)
            rows = fire([rule], compiler, far).rows[0][::-1]
            # The nearest few are usually enough to split the entity; the next round sees the rest.
            place = running_total(np.ones(len(rows), int), run_starts(far.anaphor[rows]))
            fired = Firings([rule], [rows[place <= _BANS_A_ROUND]])
            yield from rulings(far, fired, compiler.ruleset)


def _within(
    pairs: PairTable,
    compiler: Compiler,
    rule: Rule,
    entity: np.ndarray,
    chosen: np.ndarray,
    most: int | None = None,
) -> Iterator[np.ndarray]:
    """The packed pairs within an entity that a rule could fire on, in parts of bounded size."""
    antecedents, anaphors = (np.flatnonzero(m & chosen) for m in _eligible(pairs, compiler, rule))
    offered = np.sort(pack(entity[antecedents], antecedents))
    high = np.searchsorted(offered, pack(entity[anaphors], anaphors))
    counts = (high - np.searchsorted(offered, entity[anaphors] << 32)).clip(0, most)
    cuts = np.flatnonzero(run_starts(np.cumsum(counts) // _PART))[1:]
    for part in np.split(np.arange(len(anaphors)), cuts):
        members = offered[ranges((high - counts)[part], counts[part])] & 0xFFFFFFFF
        yield pack(np.repeat(anaphors[part], counts[part]), members)
