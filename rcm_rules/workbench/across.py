"""Explanations across documents. Each mention in them is one document's entity."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rcm_rules.collection.engine import CollectionEngine
from rcm_rules.core.columns import pack
from rcm_rules.core.counterparts import counterparts, head_offsets
from rcm_rules.core.document import Mention, Record, Span
from rcm_rules.dsl.scope import mirrored
from rcm_rules.dsl.syntax import Rule, StageRule
from rcm_rules.engine.naming import entities_of, group, words
from rcm_rules.tables.pairs import PairTable
from rcm_rules.workbench.explainer import Explainer
from rcm_rules.workbench.explanation import Explanation, Firing, Pair, Phrase
from rcm_rules.workbench.tracing import trace

_CONTEXT = 40  # characters on either side


class _NoStages:
    dropped: Sequence[Mention] = ()

    def notes(self, *_: object) -> tuple[()]:
        return ()


class CollectionExplainer(Explainer):
    """A phrase has the entity's name, the id DOCUMENT#ENTITY, and its first mention's offsets."""

    stages: Any = _NoStages()

    def __init__(self, engine: CollectionEngine, results: Sequence[Record]) -> None:
        table = engine.table(results)
        self.engine, self.outcome = engine, engine.run_over(table)
        self.pairs, self.links = self.outcome.pairs, self.outcome.links
        self.result, self.groups = Record(table.documents[0]), {}
        self._results, self._model, self._source = results, engine.link_model, table["source"]
        self._row_of = {mention.id: row for row, mention in enumerate(table.mentions)}
        phrases, self._document_of = {}, {}
        for number, result in enumerate(results):
            entities = entities_of(result)
            for id, (first, *_) in group(result.document, result.chains.entity).items():
                row, name = self._row_of[f"{number}:{id}"], f"{result.document.id}#{id}"
                kind = table.mentions[row].kind or ""
                phrases[row] = Phrase(name, first.start, first.end, entities[id].name, kind)
                self._document_of[name] = result.document
        self.phrases = [phrases[row] for row in range(len(table))]

    def row_at(self, document: int, span: Span) -> int | None:
        """The entity of the mention on that span, or else on its head."""
        result, marked = self._results[document], [Mention("", *span)]
        [found] = counterparts(marked, head_offsets(marked, result.document), result.document)
        return self._row_of.get(f"{document}:{found and result.chains.entity.get(found.id)}")

    def mention(
        self,
        anaphor: int,
        antecedents: Sequence[int],
        asked: Sequence[Rule] = (),
        staged: Sequence[StageRule] = (),
    ) -> Explanation:
        found = super().mention(anaphor, antecedents, asked)
        return replace(found, document=self._results[self._source[anaphor]].document.id)

    def _context(self, phrase: Phrase) -> str:
        document, start, end = self._document_of[phrase.id], phrase.start, phrase.end
        spans = (max(start - _CONTEXT, 0), start), (start, end), (end, end + _CONTEXT)
        return "{} [{}] {}".format(*(words(document, span) for span in spans)).strip()

    def pair(self, anaphor: int, antecedent: int, asked: Sequence[Rule] = ()) -> Pair:
        found = super().pair(anaphor, antecedent, asked)
        alone = PairTable.of(self.pairs.mentions, pack(np.array([anaphor]), np.array([antecedent])))
        [because] = self._model.grounds(alone)
        if because and found.fate == "linked":
            return replace(found, reason=f"{found.reason}: {', '.join(because)}")
        return found

    def _firing(self, name: str, effect: float, pairs: PairTable, row: int) -> Firing:
        """With the values of the way round in which the rule holds."""
        ruleset, compiler = self.engine.ruleset, self.engine.compiler
        firing, when = super()._firing(name, effect, pairs, row), ruleset.rules[name].when
        if trace(when, compiler, pairs, row).failed is None:
            return firing
        values = trace(mirrored(when, ruleset.tests), compiler, pairs, row).values
        return replace(firing, values=values)

    def _why_not(self, anaphor: int, antecedent: int) -> str:
        if self._source[anaphor] == self._source[antecedent]:
            return "they are in one document"
        return "they share no name, partner or story, or nearer entities do"
