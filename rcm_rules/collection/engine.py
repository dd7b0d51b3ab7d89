"""The engine over a collection's entities. Rules fire and links are made as within a document."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rcm_rules.collection import blocking
from rcm_rules.collection.first_pass import LinkModel
from rcm_rules.collection.table import TableBuilder
from rcm_rules.core.columns import distinct, joined
from rcm_rules.core.document import Record
from rcm_rules.core.errors import RcmError
from rcm_rules.core.odds import logit
from rcm_rules.dsl.imports import Source
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.scope import mirrored
from rcm_rules.dsl.syntax import Condition, Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import Outcome, ScoredPairs
from rcm_rules.engine.search.antecedents import best_first
from rcm_rules.engine.search.linking import Linker, Links
from rcm_rules.firing.compiler import Compiler, Operation
from rcm_rules.firing.firings import Firings
from rcm_rules.formats.prose import in_prose
from rcm_rules.tables.entities import EntityTable
from rcm_rules.tables.pairs import PairTable
from rcm_rules.tables.relations import RelationTable

THRESHOLD = 0.5
_HOPELESS = -2.5  # log-odds below which a pair that only shares a story is no candidate
_PART = 1 << 18


class CollectionEngine(Engine):
    """`within` is the engine that resolves the documents, whose rules across them apply here."""

    def __init__(
        self, within: Engine, threshold: float | None = None, link_model: LinkModel | None = None
    ) -> None:
        threshold = THRESHOLD if threshold is None else threshold
        if not 0 < threshold < 1:
            raise RcmError(f"the threshold is a score between 0 and 1, not {threshold}")
        self.within, self._least = within, threshold
        parts = [part for part in within.model.parts if part == "rules"]
        model = replace(within.model, threshold=logit(threshold), parts=parts)
        options = replace(within.options, first_pass="model")
        ruleset = within.ruleset.across or RuleSet()
        super().__init__(model, within.layers, options, within.known, ruleset)
        self.compiler = _EitherWay(self.ruleset)
        self.link_model = link_model or LinkModel.load(model.lang)

    @property
    def engine(self) -> "CollectionEngine":
        """So that it can stand where a resolver does."""
        return self

    def under(self, sources: Sequence[Source]) -> "CollectionEngine":
        return self.around(self.within.under(sources))

    def around(self, within: Engine) -> "CollectionEngine":
        return CollectionEngine(within, self._least, self.link_model)

    @cached_property
    def linker(self) -> Linker:
        return _EitherWayLinker(best_first, self.model.threshold, thrifty=True)

    def takes_as_resolved(self, record: Record) -> bool:
        """Results list their entities. A key does not, so its chains are never taken for ours."""
        options = self.within.options
        again = options.mentions == "found" or options.first_pass == "given"
        return bool(record.chains.entities) and not again and options.relations != "tagged"

    def table(self, records: Iterable[Record], *, excerpts: bool = False) -> EntityTable:
        """The table of resolved documents. Their order breaks ties, so give them in a fixed one.

        With `excerpts`, the table has a text in which to show each entity.
        """
        shipped = {name for name, layer in self.within.ruleset.layer.items() if not layer}
        builder = TableBuilder(self.model.language, self.link_model, excerpts, shipped)
        for record in records:
            builder.add(in_prose(record))
        return builder.table()

    def scored(self, table: EntityTable) -> ScoredPairs:
        """The candidates that blocking finds, with the model's scores."""
        rename = (self.options.mapping or self.model.label_mapping).apply
        stated = list(map(rename, table.documents[0].relations or ()))
        relations = RelationTable.of(table, [stated], self._symmetric)
        found = [blocking.by_name(table, relations)]
        for keys in blocking.by_story(table) if self.link_model.knows_words else ():
            found.append(keys[self.link_model.score(PairTable.of(table, keys)) > _HOPELESS])
        pairs = PairTable.of(table, distinct(joined([*found, table.apart])))
        wanted = ~pairs.column("same_document") | pairs.column("kept_apart")
        pairs = pairs.take(np.flatnonzero(wanted))
        pairs.relations = relations
        return ScoredPairs(pairs, joined(list(map(self.link_model.score, pairs.parts(_PART)))))

    def run_over(self, table: EntityTable) -> Outcome:
        return self.decide(self.add_relations(self.scored(table)))

    def add_relations(self, scored: ScoredPairs) -> PairTable:
        return self.first_pass(scored)  # the relations came with the documents


@dataclass(frozen=True, eq=False)
class _Mirrored(Operation):
    other: Operation

    def pairs(self, table: PairTable) -> np.ndarray:
        return distinct(np.append(super().pairs(table), self.other.pairs(table)))


class _EitherWay(Compiler):
    """Neither of two documents comes first, so a rule fires if it holds either way round."""

    def __init__(self, ruleset: RuleSet) -> None:
        super().__init__(ruleset)
        self.one_way = Compiler(ruleset)

    def _compile(self, condition: Condition) -> Operation:
        one, other = map(self.one_way, (condition, mirrored(condition, self.ruleset.tests)))
        return one if one is other else _Mirrored(**vars(one), other=other)


class _EitherWayLinker(Linker):
    def decide(
        self, pairs: PairTable, log_odds: np.ndarray, firings: Firings, compiler: Compiler
    ) -> Links:
        """Beyond the candidates, a rule is sought one way round, so its mirror image joins it."""
        ruleset = compiler.ruleset
        images: dict[str, Rule] = {
            f"{name} mirrored": replace(rule, when=when)
            for name, rule in ruleset.rules.items()
            if rule.decides and (when := mirrored(rule.when, ruleset.tests)) != rule.when
        }
        both = copy(getattr(compiler, "one_way", compiler))
        both.ruleset = replace(ruleset, rules=ruleset.rules | images)
        return super().decide(pairs, log_odds, firings, both)
