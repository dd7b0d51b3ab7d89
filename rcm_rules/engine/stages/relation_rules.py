"""Relation rules: from the words that a rule finds, two paths lead to the arguments."""

from collections.abc import Iterator, Sequence

import numpy as np

from rcm_rules.core.document import Relation
from rcm_rules.dsl.syntax import LEMMA, UNASSERTED, Pattern, RelationRule
from rcm_rules.firing.matching import PatternMatcher

RULE = "rule"  # the key, among a relation's `extra`, of the rule that found it


class RelationSearch:
    """One rule on one batch. A match is numbered by its place among those of the rule's `find`."""

    def __init__(self, rule: RelationRule, matcher: PatternMatcher) -> None:
        self.rule, self.matcher = rule, matcher
        self.match, self.word = matcher.words(rule.find)

    def reach(self, path: Pattern, words: np.ndarray) -> dict[int, list[int]]:
        """By match, the mentions to which the path leads from some of the words found."""
        places, ends = self.matcher.follow(path, self.word[words])
        reached: dict[int, list[int]] = {}
        if len(ends):
            rows = self.matcher.tokens.headed[ends]
            for match, row in zip(self.match[words[places]].tolist(), rows.tolist(), strict=True):
                if row >= 0:
                    reached.setdefault(match, []).append(row)
        return reached

    def stopped(self, words: np.ndarray) -> set[int]:
        """The matches that are negated or only supposed, or that the rule's `unless` stops."""
        path = self.rule.unless or self.matcher.compiler.ruleset.paths.get(UNASSERTED)
        if path is None:
            return set()
        return set(self.match[words[self.matcher.leads_anywhere(path, self.word[words])]].tolist())

    def relations(self) -> Iterator[tuple[int, int, int]]:
        """The rows of the two arguments, and the first word found."""
        if not len(self.word) or not (
            second := self.reach(self.rule.arg2, np.arange(len(self.word)))
        ):
            return
        if not (first := self.reach(self.rule.arg1, self._words_of(second))):
            return
        for match in sorted(first.keys() - self.stopped(self._words_of(first))):
            word = int(self.word[self.match.searchsorted(match)])
            yield from (
                (one, other, word)
                for one in first[match]
                for other in second[match]
                if one != other
            )

    def _words_of(self, matches: dict[int, list[int]]) -> np.ndarray:
        chosen = np.zeros(self.match[-1] + 1, bool)
        chosen[list(matches)] = True
        return np.flatnonzero(chosen[self.match])


def tag(rules: Sequence[RelationRule], matcher: PatternMatcher) -> list[list[Relation]]:
    """By document. Two mentions get one relation of a type, from the first rule to give one."""
    table = matcher.tokens.mentions
    found: dict[tuple[int, int, str], Relation] = {}
    for rule in rules:
        for one, other, word in RelationSearch(rule, matcher).relations():
            label = rule.label
            if LEMMA in label:
                lemma = table.vocabulary.strings[matcher.tokens.column("token.lemma")[word]]
                label = label.replace(LEMMA, lemma)
            name, _, subtype = label.partition("/")
            if (key := (min(one, other), max(one, other), name)) not in found:
                ids = table.mentions[one].id, table.mentions[other].id
                found[key] = Relation(name, *ids, subtype or None, {RULE: rule.name})
    listed: list[list[Relation]] = [[] for _ in table.documents]
    document = table["document"].tolist()
    for key in sorted(found):
        if table.documents[document[key[0]]].relations is None:
            listed[document[key[0]]].append(found[key])
    return listed
