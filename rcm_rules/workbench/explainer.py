"""Explanations, read from the very firings, scores and links that resolved a document."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from rcm_rules.core.columns import pack
from rcm_rules.core.document import Chains, Document, Mention
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.odds import probability
from rcm_rules.dsl.syntax import Rule, StageRule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.search.verdicts import Ruling
from rcm_rules.engine.stages.groups import Group, groups
from rcm_rules.formats.prose import prose_of
from rcm_rules.tables.pairs import PairTable
from rcm_rules.workbench.explanation import Explanation, Fate, Firing, Miss, Pair, Phrase, StageNote
from rcm_rules.workbench.stages import StageExplainer
from rcm_rules.workbench.tracing import trace

_DIGITS = 3
_CONTEXT = 40  # characters on either side


def rules_named(engine: Engine, names: Sequence[str]) -> list[Rule | StageRule]:
    """The rules of these names. A template stands for a rule with its condition."""
    ruleset = engine.ruleset
    known: dict[str, Rule | StageRule] = {rule.name: rule for rule in ruleset.stage_rules}
    known |= {name: Rule(name, t.when, t.verdict) for name, t in ruleset.templates.items()}
    known |= {name: Rule(name, g.when, "always") for name, g in ruleset.group_rules.items()}
    known |= ruleset.rules
    for name in names:
        if name not in known and name in ruleset.disabled:
            raise RcmError(f'the rule "{name}" is disabled')
        if name not in known:
            hint = did_you_mean(name, known) or "name its file with --rules"
            raise RcmError(Diagnostic(f'there is no rule "{name}"', hint=hint))
    return [known[name] for name in dict.fromkeys(names)]


class Explainer:
    """For the outcome of one document. Mentions are rows of its mention table."""

    def __init__(
        self,
        engine: Engine,
        document: Document,
        given: Sequence[Chains] = (),
        amend: Callable[[Document], Document] = lambda analysed: analysed,
    ) -> None:
        """`amend` may change the document's analysis."""
        self.prose = prose = prose_of(document)  # phrases count the original, and `result` this
        document, given = prose.document(document), list(map(prose.chains, given))
        prepared = amend(engine.prepare([document])[0])
        outcome = engine.decide(
            engine.add_relations(engine.score_prepared([document], [prepared], given, None))
        )
        self.stages = StageExplainer(
            engine, engine.with_known([document], [prepared])[0], outcome.pairs
        )
        [result] = engine.records(outcome, [document], given)
        self.engine, self.outcome, self.result = engine, outcome, result
        self.pairs, self.links = outcome.pairs, outcome.links
        self.phrases = list(map(self.phrase, self.pairs.mentions.mentions))

    def phrase(self, m: Mention) -> Phrase:
        words = self.prose.spelled(self.prose.text[m.start : m.end])
        return Phrase(m.id, *self.prose.original(m.start, m.end), words, m.kind or "")

    def absent(self, mention: Mention, asked: Sequence[StageRule] = ()) -> Explanation:
        """Of a mention that a rule dropped, or of words that none added."""
        phrase, notes = self.phrase(mention), self.stages.notes(mention, asked)
        threshold = _score(self.engine.threshold)
        return Explanation(
            self.result.document.id,
            phrase,
            self._context(phrase),
            None,
            None,
            (),
            threshold,
            0,
            (),
            notes,
        )

    def mention(
        self,
        anaphor: int,
        antecedents: Sequence[int],
        asked: Sequence[Rule] = (),
        staged: Sequence[StageRule] = (),
    ) -> Explanation:
        entity = np.flatnonzero(self.links.entity == self.links.entity[anaphor]).tolist()
        members = tuple(self.phrases[row] for row in entity)
        ids = self.result.chains.entity
        chosen = int(self.links.antecedent[anaphor])
        return Explanation(
            self.result.document.id,
            self.phrases[anaphor],
            self._context(self.phrases[anaphor]),
            self.phrases[chosen] if chosen >= 0 else None,
            next((ids[member.id] for member in members if member.id in ids), None),
            members,
            _score(self.engine.threshold),
            int(self.pairs.edges[anaphor + 1] - self.pairs.edges[anaphor]),
            tuple(self.pair(anaphor, antecedent, asked) for antecedent in antecedents),
            (
                *self.stages.notes(self.pairs.mentions.mentions[anaphor], staged),
                *self._group(anaphor),
            ),
        )

    @cached_property
    def groups(self) -> dict[int, Group]:
        return {group.anaphor: group for group in groups(self.outcome, self.engine.compiler)}

    def _group(self, anaphor: int) -> list[StageNote]:
        if (group := self.groups.get(anaphor)) is None:
            return []
        return [
            StageNote(
                group.rule, True, "its members are " + ", ".join(map(self._name, group.members)), {}
            )
        ]

    def best(self, anaphor: int, top: int | None, asked: Sequence[Rule] = ()) -> list[int]:
        """The `top` antecedents by score, and those that either pass or an asked rule chose."""
        rows = np.arange(*self.pairs.edges[anaphor : anaphor + 2])[::-1]
        ranked = self.pairs.antecedent[rows[np.argsort(-self.outcome.log_odds[rows], stable=True)]]
        shown = [self.links.antecedent[anaphor], *ranked[:top]]
        shown.append(self.pairs.first_pass.antecedent[anaphor])
        for rule in asked:
            fired = self.engine.compiler(rule.when).pairs(self.pairs)
            shown.extend(self.pairs.antecedent[np.intersect1d(rows, fired)][::-1][:top])
        return [int(row) for row in dict.fromkeys(shown) if row >= 0]

    def pair(self, anaphor: int, antecedent: int, asked: Sequence[Rule] = ()) -> Pair:
        row = self._row(anaphor, antecedent)
        effects = self._effects(row) if row is not None else {}
        rulings = self._rulings.get((anaphor, antecedent), [])
        effects |= {ruling.rule.name: 0.0 for ruling in rulings}
        where = (self.pairs, row) if row is not None else (self._alone(anaphor, antecedent), 0)
        fired = [self._firing(name, effect, *where) for name, effect in effects.items()]
        group = self.groups.get(anaphor)
        grouping = (
            group
            and self.links.entity[antecedent] in self.links.entity[group.members]
            and group.rule
        )
        missed = [
            self._miss(rule, *where) for rule in asked if rule.name not in (*effects, grouping)
        ]
        fate, reason = self._fate(anaphor, antecedent, row)
        before = after = first = final = None
        if row is not None:
            odds = float(self.pairs.first_pass.log_odds[row]), float(self.outcome.log_odds[row])
            first, final = map(_score, odds)
            before, after = (round(value, _DIGITS) for value in odds)
        if fate == "banned":
            final = 0.0
        elif fate in ("linked", "joined") and any(ruling.rule.positive for ruling in rulings):
            final = 1.0
        scores = first, final, before, after
        phrase = self.phrases[antecedent]
        return Pair(phrase, row is not None, fate, reason, *scores, tuple(fired), tuple(missed))

    def _row(self, anaphor: int, antecedent: int) -> int | None:
        low, high = self.pairs.edges[anaphor : anaphor + 2]
        found = np.flatnonzero(self.pairs.antecedent[low:high] == antecedent)
        return int(low + found[0]) if len(found) else None

    def _alone(self, anaphor: int, antecedent: int) -> PairTable:
        return self.pairs.over(pack(np.array([anaphor]), np.array([antecedent])))

    def _effects(self, row: int) -> dict[str, float]:
        effects = {}
        for (rule, rows), effect in zip(self.outcome.firings, self.outcome.effects, strict=True):
            place = np.searchsorted(rows, row)
            if place < len(rows) and rows[place] == row:
                effects[rule.name] = float(effect[place])
        return effects

    @cached_property
    def _rulings(self) -> dict[tuple[int, int], list[Ruling]]:
        by_pair: dict[tuple[int, int], list[Ruling]] = {}
        for ruling in self.links.rulings:
            by_pair.setdefault((ruling.anaphor, ruling.antecedent), []).append(ruling)
        return by_pair

    @cached_property
    def _bans(self) -> dict[frozenset[int], Ruling]:
        """The strongest `never` between each two entities."""
        entity = self.links.entity.tolist()
        bans = sorted((r for r in self.links.rulings if not r.rule.positive), key=lambda r: r.rank)
        return {frozenset((entity[ban.anaphor], entity[ban.antecedent])): ban for ban in bans}

    def _firing(self, name: str, effect: float, pairs: PairTable, row: int) -> Firing:
        rule = self.engine.ruleset.rules[name]
        weight = None if rule.heuristic or rule.decides else round(effect, _DIGITS)
        place = f"{rule.place.path}:{rule.place.line}" if rule.place else None
        values = trace(rule.when, self.engine.compiler, pairs, row).values
        return Firing(name, rule.verdict, rule.heuristic, weight, place, values)

    def _miss(self, rule: Rule, pairs: PairTable, row: int) -> Miss:
        if pairs is not self.pairs and self.engine.compiler(rule.when).among_candidates:
            return Miss(rule.name, "it reads scores, which only candidates have", None, (), {})
        values, failed, within, reason = trace(rule.when, self.engine.compiler, pairs, row)
        if failed:
            return Miss(rule.name, reason, failed, within, values)
        if rule.name in self.engine.ruleset.group_rules:
            reason = "its condition holds, but there is an antecedent, or too few or many members"
        elif rule.name not in self.engine.ruleset.rules:
            reason = "its condition holds, but a template never fires"
        elif rule not in self.outcome.firings.rules:
            reason = "its condition holds, but this run's options leave it out"
        else:
            reason = "its condition holds, but the pair is not a candidate"
        return Miss(rule.name, reason, None, (), values)

    def _fate(self, anaphor: int, antecedent: int, row: int | None) -> tuple[Fate, str]:
        entity, chosen = self.links.entity, int(self.links.antecedent[anaphor])
        rulings = sorted(self._rulings.get((anaphor, antecedent), []), key=lambda r: -r.rank)
        forced = next((ruling.rule.name for ruling in rulings if ruling.rule.positive), None)
        never = "" if row is not None else "never a candidate, but "
        if chosen == antecedent:
            return "linked", f"{never}linked by {forced}" if forced else "linked"
        if entity[anaphor] == entity[antecedent]:
            how = f"by {forced}" if forced else "through other links"
            return "joined", f"{never}in one entity {how}"
        between = self._bans.get(frozenset((int(entity[anaphor]), int(entity[antecedent]))))
        if ban := next((ruling for ruling in rulings if not ruling.rule.positive), between):
            ends = (self._name(ban.antecedent), self._name(ban.anaphor))
            elsewhere = "" if ban in rulings else ", which fired on {} and {}".format(*ends)
            return "banned", f"{never}kept apart by {ban.rule.name}{elsewhere}"
        if row is None:
            return "not_candidate", f"never a candidate: {self._why_not(anaphor, antecedent)}"
        if self.outcome.log_odds[row] <= self.engine.threshold:
            return "below_threshold", "below the threshold"
        return "outdone", f"lost to {self._name(chosen)}" if chosen >= 0 else "not chosen"

    def _why_not(self, anaphor: int, antecedent: int) -> str:
        table = self.pairs.mentions
        if not table["anaphoric"][anaphor]:
            return f"{self._name(anaphor)} looks for no antecedent"
        if not table["referring"][antecedent]:
            return f"{self._name(antecedent)} cannot be an antecedent"
        distance = int(table["referring"][antecedent:anaphor].sum())
        window = self.engine.model.recipe.window
        return f"it lies {distance} mentions back, beyond the window of {window}"

    def _name(self, row: int) -> str:
        return f'"{self.phrases[row].words}" ({self.phrases[row].id})'

    def _context(self, phrase: Phrase) -> str:
        text, (start, end) = self.prose.text, self.prose.place(phrase.start, phrase.end)
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        marked = f"[∅]{phrase.text}" if phrase.kind == "zero" else f"[{phrase.text}]"
        cut = "…" * (start > _CONTEXT), "…" * (end + _CONTEXT < len(text))
        return re.sub(
            r"\s+", " ", self.prose.spelled(f"{cut[0]}{before}{marked}{after}{cut[1]}")
        ).strip()


def _score(log_odds: float) -> float:
    return float(probability(np.array(log_odds)).round(_DIGITS))
