"""From a study to rules with evidence and weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.syntax import Rule, Template
from rcm_rules.engine.recipe import Recipe
from rcm_rules.engine.rescoring.fitting import Choices, fit
from rcm_rules.engine.rescoring.rescorer import rescored
from rcm_rules.firing.firings import fire
from rcm_rules.mining.corrections import Corrector
from rcm_rules.mining.instances import instances
from rcm_rules.mining.standards import Candidate, Judge, Rejection
from rcm_rules.study.study import Study
from rcm_rules.tables.pairs import PairTable

_HOPELESS = -5.0  # log-odds from the threshold, below which a pair is not worth fitting
_MENTIONS_A_CORRECTION = 100
_FAINT = 0.03  # of the strongest correction's effect on the loss
_FEWEST = 5  # corrections that any corpus may keep


@dataclass
class Mined:
    rules: list[Rule]
    rejected: list[Rejection]


def mine_rules(
    study: Study,
    recipe: Recipe,
    progress: Progress = silent,
    *,
    weigh: bool = True,
    own: Sequence[Rule] = (),
    free_threshold: bool = False,
) -> Mined:
    """The rules to lay over those of the study's engine, and its `own` with fitted weights.

    With a `free_threshold`, the caller fits that too, so no rule is credited with moving it.
    """
    judge = Judge(study, recipe)
    templates = _chosen(study.engine.ruleset, recipe)
    found = list(judge.measure(list(own)))
    for done, template in enumerate(templates, 1):
        if not template.open:
            found += [c for c in instances(template, judge) if judge.is_free(c.rule)]
        progress("instantiating templates", done, len(templates))
    if not weigh:
        return Mined([candidate.rule for candidate in found], [*judge.rejected.values()])
    choices = choices_of(study, found, free_threshold)
    weights = _weights(choices, found)
    if recipe.corrections and (searched := [t for t in templates if t.open]) and len(choices.rows):
        matrix = choices.matrix([candidate.rows for candidate in found])
        log_odds = choices.log_odds + matrix @ weights * choices.scale
        corrections = Corrector(judge, choices, log_odds).find(searched, progress)
        new = [c for c in corrections if c.rule.name not in study.engine.ruleset.rules]
        found += _strongest(new, found, choices, judge)
        weights = _weights(choices, found)
    found = _needed(found, weights, judge)
    weights = _weights(choices, found)
    rules = [
        c.rule if c.rule.decides else replace(c.rule, weight=round(abs(weight), 2))
        for c, weight in zip(found, weights.tolist(), strict=True)
    ]
    return Mined(rules, [*judge.rejected.values()])


def _chosen(ruleset: RuleSet, recipe: Recipe) -> list[Template]:
    for name in recipe.templates:
        if name not in ruleset.templates and name not in ruleset.disabled:
            message = f'the recipe names the template "{name}", which no rule file has'
            raise RcmError(Diagnostic(message, hint=did_you_mean(name, ruleset.templates)))
    return [t for name, t in ruleset.templates.items() if name in (recipe.templates or [name])]


def choices_of(study: Study, new: Sequence[Candidate], free_threshold: bool = False) -> Choices:
    """The anaphors' choices under the rules in force, but for those that `new` ones replace."""
    engine, replaced = study.engine, {candidate.rule.name for candidate in new}
    standing = [rule for rule in engine.rules if rule.effect and rule.name not in replaced]

    def under_rules(pairs: PairTable) -> np.ndarray:
        firings = fire(standing, engine.compiler, pairs)
        effects = engine.model.rescorer.effects(pairs, firings)
        return rescored(pairs.first_pass.log_odds, firings, effects) - engine.threshold

    log_odds = study.each(under_rules)
    own = study.each(lambda pairs: pairs.first_pass.model_log_odds) - engine.threshold
    hopeful = (log_odds > 0) | (own > _HOPELESS)
    for candidate in new:
        hopeful[candidate.rows] |= candidate.rule.positive
    entity = study.each(lambda pairs: pairs.first_pass.entity[pairs.antecedent])
    choices = Choices.of(study.anaphor, entity, log_odds, np.where(hopeful, study.truth, -1))
    if engine.options.first_pass == "model":
        tuned = all(batch.scored.fold is not None for batch in study.batches)
        choices.calibrate(bias=tuned or free_threshold)
    return choices


def _weights(choices: Choices, found: Sequence[Candidate]) -> np.ndarray:
    signs = [1 if candidate.rule.positive else -1 for candidate in found]
    penalty = np.array([candidate.penalty for candidate in found])
    return fit(choices, choices.matrix([candidate.rows for candidate in found]), signs, penalty)


def _strongest(
    corrections: list[Candidate], others: list[Candidate], choices: Choices, judge: Judge
) -> list[Candidate]:
    """As many corrections as a corpus of this size can vouch for. The faintest go first."""
    most = max(sum(map(len, judge.study.tables)) // _MENTIONS_A_CORRECTION, _FEWEST)
    curvature = choices.loss(choices.log_odds)[2]
    kept = list(corrections)
    while kept:
        weights = _weights(choices, [*others, *kept])[len(others) :]
        sizes = [curvature[choices.places(candidate.rows)].sum() for candidate in kept]
        strength = weights**2 * sizes
        if len(kept) <= most and strength.min() >= _FAINT * strength.max():
            break
        reason = f"a corpus of this size keeps its {most} strongest corrections"
        reason = reason if len(kept) > most else "it adds little to the other rules"
        judge.reject(kept.pop(int(np.argmin(strength))).rule, reason)
    return kept


def _needed(found: Sequence[Candidate], weights: np.ndarray, judge: Judge) -> list[Candidate]:
    """A rule that weighs nothing stays only to take the place of one that weighs more."""
    kept = []
    for candidate, weight in zip(found, weights.tolist(), strict=True):
        replaces = candidate.rule.name in judge.study.engine.ruleset.rules
        if abs(weight) >= judge.recipe.least_weight or replaces:
            kept.append(candidate)
        else:
            judge.reject(candidate.rule, "it adds nothing to the first pass and the other rules")
    return kept
