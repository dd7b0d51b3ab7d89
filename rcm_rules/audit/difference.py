"""What changes on a corpus when one rule file takes the place of another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.audit.stage_changes import Editors, Finding, findings, rows_in
from rcm_rules.audit.stages import unpaired
from rcm_rules.core.document import Record
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.digest import digest
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.engine.outcome import Outcome
from rcm_rules.scoring import Interval, Scores, paired_bootstrap
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import engine_of, gather, listed
from rcm_rules.study.passages import Passage
from rcm_rules.study.provenance import mined_here
from rcm_rules.study.study import Study

_DECISIVE = 10_000


class ChangedLink(NamedTuple):
    passage: Passage
    corefer: bool | None  # by the key, if it says
    rules: list[str]  # the changed rules behind it, strongest first; none for a knock-on effect

    def to_dict(self) -> dict[str, Any]:
        return {**self.passage.to_dict(), "corefer": self.corefer, "rules": self.rules}


@dataclass
class Difference:
    """A link is gained if it joins mentions that were in two entities, and lost if the reverse."""

    documents: int
    rules: dict[str, str]  # by name: added, removed, edited or reweighted
    gained: list[ChangedLink]
    lost: list[ChangedLink]
    scores: tuple[Scores, Scores] | None  # old and new, if there is a key
    change: Interval | None  # in CoNLL F1
    warnings: list[str]
    added: list[Finding]  # mentions, relations and groups; a change of span or type is in both
    removed: list[Finding]

    def to_dict(self) -> dict[str, Any]:
        scores = None
        if self.scores and self.change:
            old, new = (found.to_dict() for found in self.scores)
            scores = {"old": old, "new": new, "change": self.change._asdict()}
        return {
            "documents": self.documents,
            "rules": self.rules,
            "scores": scores,
            "warnings": self.warnings,
            "gained": [link.to_dict() for link in self.gained],
            "lost": [link.to_dict() for link in self.lost],
            "added": [finding.to_dict() for finding in self.added],
            "removed": [finding.to_dict() for finding in self.removed],
        }


def diff(
    old: str | Path,
    new: str | Path,
    records: Iterable[Record],
    resolver: HasEngine | None = None,
    *,
    responses: Iterable[Record] | None = None,
    cache: Cache | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Difference:
    """Resolve a corpus with each file laid over the resolver's rules, and compare."""
    base = engine_of(resolver, responses)
    engines = [base.under([Path(path)]) for path in (old, new)]
    corpus, given = listed(records), None if responses is None else list(responses)
    shared = engines[0].before_pairs().ruleset == engines[1].before_pairs().ruleset
    gathered = [
        gather(corpus, engine, given, progress, cache, jobs=jobs, scheduler=scheduler)
        for engine in engines[shared:]
    ]
    studies = [Study(engines[0], gathered[0]), Study(engines[1], gathered[-1])]
    outcomes = [study.decide() for study in studies]
    rules = _changed_rules(*engines)
    result = Difference(len(studies[0].documents), rules, [], [], None, None, [], [], [])
    staged = any(rule.name in rules for engine in engines for rule in unpaired(engine.ruleset))
    for old_batch, new_batch, before, after in zip(
        gathered[0], gathered[-1], *outcomes, strict=True
    ):
        editors = Editors((before, after), rules)
        result.gained += _only_in(after, before, new_batch.key.entity, rules, editors)
        result.lost += _only_in(before, after, old_batch.key.entity, rules, editors)
        if staged:
            were, are = map(findings, (before, after), (e.compiler for e in engines), [editors] * 2)
            result.added += [finding for key, finding in are.items() if key not in were]
            result.removed += [finding for key, finding in were.items() if key not in are]
    if (studies[0].truth >= 0).any():
        first, second = (
            study.scores(outcome.links.entity for outcome in its)
            for study, its in zip(studies, outcomes, strict=True)
        )
        result.scores, result.change = (first, second), paired_bootstrap(second, first)
        warnings = (w for engine in engines for w in mined_here(engine, studies[0].documents))
        result.warnings = list(dict.fromkeys(warnings))
    return result


def _changed_rules(*engines: Engine) -> dict[str, str]:
    old, new = (
        {r.name: ((digest(r, engine.ruleset), r.heuristic), r.effect) for r in engine.rules}
        | {r.name: ((digest(r, engine.ruleset), False), 0.0) for r in unpaired(engine.ruleset)}
        for engine in engines
    )
    changes = {name: "removed" for name in old if name not in new}
    for name, (meaning, effect) in new.items():
        if name not in old:
            changes[name] = "added"
        elif (meaning, effect) != old[name]:
            changes[name] = "reweighted" if meaning == old[name][0] else "edited"
    return changes


def _only_in(
    ours: Outcome, theirs: Outcome, key: np.ndarray, changed: dict[str, str], editors: Editors
) -> Iterator[ChangedLink]:
    table, antecedent = ours.pairs.mentions, ours.links.antecedent
    entity = np.append(theirs.links.entity, -1)[rows_in(table, theirs.pairs.mentions)[:-1]]
    anaphors = np.flatnonzero((antecedent >= 0) & ((entity[antecedent] != entity) | (entity < 0)))
    causes = _causes(ours, theirs, changed)
    for right, left in zip(anaphors.tolist(), antecedent[anaphors].tolist(), strict=True):
        passage = Passage.between(table, {"antecedent": left, "anaphor": right})
        corefer = bool(key[left] == key[right]) if min(key[left], key[right]) >= 0 else None
        rules = editors.of(table, right, left) + [
            name for name, _ in (+causes[right]).most_common()
        ]
        yield ChangedLink(passage, corefer, rules)


def _causes(ours: Outcome, theirs: Outcome, changed: dict[str, str]) -> Mapping[int, Counter[str]]:
    """By our anaphor, how far each changed rule favours our link over theirs."""
    table = ours.pairs.mentions
    back = rows_in(theirs.pairs.mentions, table)
    own, rival = np.append(ours.links.antecedent, -2), np.full(len(table) + 1, -2)
    rival[back[:-1]] = back[theirs.links.antecedent]
    pull: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for outcome, sign, row_of in ((ours, 1, rows_in(table, table)), (theirs, -1, back)):
        right, left = row_of[outcome.pairs.anaphor], row_of[outcome.pairs.antecedent]
        side = ((own[right] == left).astype(int) - (rival[right] == left)) * (left >= 0)
        for rule, rows in outcome.firings.only(lambda rule: rule.name in changed):
            rows = rows[side[rows] != 0]
            for anaphor, way in zip(right[rows].tolist(), side[rows].tolist(), strict=True):
                pull[anaphor][rule.name] += sign * way * _force(rule)
        for anaphor, _, _, rule in outcome.links.rulings:  # these reach beyond the two links
            if rule.name in changed:
                pull[int(row_of[anaphor])][rule.name] += sign * _force(rule)
    return pull


def _force(rule: Rule) -> int:
    """In hundredths of log-odds."""
    if rule.heuristic or rule.decides:
        return _DECISIVE if rule.positive else -_DECISIVE
    return round(100 * rule.effect)
