"""What changes on a corpus when one rule file takes the place of another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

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
    corpus = listed(records)
    batches = gather(corpus, base, responses, progress, cache, jobs=jobs, scheduler=scheduler)
    studies = [Study(engine, batches) for engine in engines]
    outcomes = [study.decide() for study in studies]
    rules = _changed_rules(*engines)
    result = Difference(len(studies[0].documents), rules, [], [], None, None, [])
    for batch, before, after in zip(batches, *outcomes, strict=True):
        result.gained += _only_in(after, before, batch.key.entity, rules)
        result.lost += _only_in(before, after, batch.key.entity, rules)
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
    ours: Outcome, theirs: Outcome, key: np.ndarray, changed: dict[str, str]
) -> Iterator[ChangedLink]:
    antecedent, entity = ours.links.antecedent, theirs.links.entity
    anaphors = np.flatnonzero((antecedent >= 0) & (entity[antecedent] != entity))
    causes = _causes(ours, theirs, changed)
    for right, left in zip(anaphors.tolist(), antecedent[anaphors].tolist(), strict=True):
        passage = Passage.between(ours.pairs.mentions, {"antecedent": left, "anaphor": right})
        corefer = bool(key[left] == key[right]) if min(key[left], key[right]) >= 0 else None
        yield ChangedLink(passage, corefer, [name for name, _ in (+causes[right]).most_common()])


def _causes(ours: Outcome, theirs: Outcome, changed: dict[str, str]) -> Mapping[int, Counter[str]]:
    """By anaphor, how far each changed rule favours our link over theirs."""
    pairs = ours.pairs
    own, rival = (o.links.antecedent[pairs.anaphor] == pairs.antecedent for o in (ours, theirs))
    side = own.astype(int) - rival
    pull: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for outcome, sign in ((ours, 1), (theirs, -1)):
        for rule, rows in outcome.firings.only(lambda rule: rule.name in changed):
            rows = rows[side[rows] != 0]
            for anaphor, way in zip(pairs.anaphor[rows].tolist(), side[rows].tolist(), strict=True):
                pull[anaphor][rule.name] += sign * way * _force(rule)
        for anaphor, _, _, rule in outcome.links.rulings:  # these reach beyond the two links
            if rule.name in changed:
                pull[anaphor][rule.name] += sign * _force(rule)
    return pull


def _force(rule: Rule) -> int:
    """In hundredths of log-odds."""
    if rule.heuristic or rule.decides:
        return _DECISIVE if rule.positive else -_DECISIVE
    return round(100 * rule.effect)
