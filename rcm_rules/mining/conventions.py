"""Mining mention rules: the sorts of mention that a corpus leaves out, such as dates."""

from collections.abc import Sequence

import numpy as np

from rcm_rules.core.columns import joined, pack
from rcm_rules.dsl.digest import digest
from rcm_rules.dsl.syntax import Action, And, Evidence, MentionRule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import ScoredPairs
from rcm_rules.engine.recipe import Recipe
from rcm_rules.engine.stages.revision import movable, without
from rcm_rules.mining.atoms import mention_atoms
from rcm_rules.mining.conjunctions import agreement, search
from rcm_rules.mining.naming import in_reading_order, name_of
from rcm_rules.study.corpus import Batch
from rcm_rules.study.keys import UNKNOWN, Key
from rcm_rules.study.study import Study
from rcm_rules.tables.candidates import candidates
from rcm_rules.tables.pairs import PairTable

ORIGIN = "conventions"
_MOST_RULES = 8
_LENIENCE = 0.4  # a first rule gains so much that a true exception is a small share of it
_AGREEMENT = 3.0  # standard errors
_LEAST_SHARE = 0.02  # of all that could be gained, which a rule must bring
# What dropping a mention gains, in mentions that are wrongly linked.
_LINKED_RIGHTLY, _WANTED, _ALONE = -2.0, -0.7, 0.3


def mine_conventions(study: Study, recipe: Recipe) -> list[MentionRule]:
    """Each rule covers the best of the mentions that the earlier ones left."""
    if not any(document.found for document in study.documents):
        return []
    atoms, (gain, absent, known) = mention_atoms(study, recipe.without), _labels(study)
    atoms.worth = atoms.worth**_LENIENCE
    starts = np.cumsum([0, *(len(table.documents) for table in study.tables)])
    document = joined([t["document"] + at for t, at in zip(study.tables, starts, strict=False)])
    least, columns = _LEAST_SHARE * gain.clip(0).sum(), (gain, absent - recipe.reliability * known)
    rules: list[MentionRule] = []
    left = known.copy()
    while len(rules) < _MOST_RULES:
        for found in search(atoms, left, columns, lambda g, surplus: (g.clip(0), surplus >= 0)):
            rows = found.holds
            sure = agreement(gain[rows], document[rows], len(study.documents)) >= _AGREEMENT
            tests = in_reading_order([*map(atoms.condition, found.tests)])
            when = And(tuple(tests)) if len(tests) > 1 else tests[0]
            fired = np.logical_and.reduce([known, *map(atoms.holds_of, found.tests)])
            evidence = Evidence(int(absent[fired].sum()), int(fired.sum()))
            name, drop = name_of("drop", when), (Action("drop"),)
            rule = MentionRule(name, None, when, drop, evidence=evidence, origin=ORIGIN)
            if sure and found.gain >= least and _is_free(rule, study.engine):
                rules.append(rule)
                left &= ~rows
                break
        else:
            break
    return rules


def _labels(study: Study) -> list[np.ndarray]:
    """By mention: what dropping it gains, whether the key lacks it, and whether that is known."""
    parts = []
    singletons = any(1 in sizes for batch in study.batches for sizes in batch.key.sizes)
    for batch, outcome in zip(study.batches, study.decide(), strict=True):
        table, key, ours = outcome.pairs.mentions, batch.key.entity, outcome.links.entity
        known = (key != UNKNOWN) & table["referring"] & movable(table)
        absent = known & batch.key.lacks(table)
        linked = np.bincount(ours, known, len(table))[ours] > 1
        _, places, counts = np.unique(pack(ours, key + 1), return_inverse=True, return_counts=True)
        wanted = np.where(counts[places] > 1, _LINKED_RIGHTLY, _WANTED)
        # A key without singletons says nothing against a mention that stands alone.
        gain = np.where(absent, np.where(linked, 1, _ALONE * singletons), wanted) * known
        parts.append((gain, absent, known))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _is_free(rule: MentionRule, engine: Engine) -> bool:
    ruleset = engine.ruleset
    taken = {digest(other, ruleset) for other in ruleset.mention_rules.values()}
    banned = {rule.name, ORIGIN} & {*ruleset.disabled, *ruleset.mention_rules}
    return not banned and digest(rule, ruleset) not in taken


def after_dropping(batch: Batch, engine: Engine, rules: Sequence[MentionRule]) -> Batch:
    """The batch as it would have been scored under the rules, without analysing it again."""
    table = batch.scored.pairs.mentions
    fired = np.logical_or.reduce([engine.compiler(rule.when).mentions(table) for rule in rules])
    if not rules or not len(rows := np.flatnonzero(fired & movable(table))):
        return batch
    model, fold = engine.model, batch.scored.fold
    table = without(table, rows.tolist(), model.language)
    kept = [{mention.id for mention in document.mentions or ()} for document in table.documents]
    table.tagged = [
        [relation for relation in found if ids >= {relation.arg1, relation.arg2}]
        for found, ids in zip(table.tagged, kept, strict=True)
    ]
    pairs = PairTable.of(table, candidates(table, model.recipe.window, model.language))
    scores = (model if fold is None else model.without_fold(fold)).first_pass.score(pairs)
    key = Key(np.delete(batch.key.entity, rows), batch.key.sizes)
    return Batch(ScoredPairs(pairs, scores, None, fold), key)
