"""The stages in order: analysis, candidates, first pass, relations, rules, entities."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol

import numpy as np

from rcm_rules.core.columns import distinct
from rcm_rules.core.document import Chains, Document, Record, Relation
from rcm_rules.core.odds import CERTAIN, IMPOSSIBLE, logit
from rcm_rules.core.resources import RULES
from rcm_rules.core.threads import one_thread
from rcm_rules.core.zeros import ZERO
from rcm_rules.dsl.imports import Source
from rcm_rules.dsl.loading import load
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.alternatives import alternatives
from rcm_rules.engine.first_pass.given import GivenChains
from rcm_rules.engine.known import KnownEntities
from rcm_rules.engine.model import Model
from rcm_rules.engine.outcome import Outcome, ScoredPairs
from rcm_rules.engine.preparation import Options, prepare
from rcm_rules.engine.rescoring.rescorer import rescored
from rcm_rules.engine.results import records
from rcm_rules.engine.search.linking import Linker, Links
from rcm_rules.engine.search.verdicts import winners
from rcm_rules.engine.stages.groups import with_members
from rcm_rules.engine.stages.known_names import with_known_ids, with_known_names
from rcm_rules.engine.stages.staging import mention_table
from rcm_rules.firing.compiler import Compiler
from rcm_rules.firing.firings import fire
from rcm_rules.formats.prose import Prose, prose_of
from rcm_rules.relations.ontology import Ontology
from rcm_rules.tables.candidates import candidates
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import FirstPassResult, PairTable
from rcm_rules.tables.relations import RelationTable


class Engine:
    """A model under a rule set. It works on batches, and is never handed a key."""

    def __init__(
        self,
        model: Model,
        layers: Sequence[Sequence[Source]] = (),
        options: Options | None = None,
        known: KnownEntities | None = None,
        ruleset: RuleSet | None = None,
    ) -> None:
        """`layers` are laid over the model's rules, unless the `ruleset` comes ready loaded."""
        self.model, self.layers, self.options = model, layers, options or Options()
        self.known = known
        self.ruleset = ruleset or _scaled(load(self.all_layers), model.correction_scale)
        self.compiler = Compiler(self.ruleset)
        self._folds: dict[int | None, Model] = {None: model}

    @one_thread()
    def resolve(self, documents: Sequence[Document], given: Sequence[Chains] = ()) -> list[Record]:
        """A batch's whole way. `given` holds another system's chains, as the first pass."""
        proses = list(map(prose_of, documents))  # without markup, and with speakers
        read = [prose.document(d) for prose, d in zip(proses, documents, strict=True)]
        given = [prose.chains(chains) for prose, chains in zip(proses, given, strict=False)]
        found = self.records(self.run(read, given), read, given)
        return list(map(Prose.outward, proses, found, documents))  # in the original's offsets

    @one_thread()
    def run(self, documents: Sequence[Document], given: Sequence[Chains] = ()) -> Outcome:
        scored = self.score(documents, given)  # analysis, mentions, candidates, the model's scores
        pairs = self.add_relations(scored)  # heuristics, the first pass's entities, relations
        return self.decide(pairs)  # rules fire, scores change, mentions are linked

    def records(
        self, outcome: Outcome, documents: Sequence[Document], given: Sequence[Chains] = ()
    ) -> list[Record]:
        """The outcome as documents with named entities, and a reason for each link."""
        made = list(
            records(outcome, documents, self.options, self.known, self.model.first_pass, given)
        )
        with_members(made, outcome, self.compiler)
        weighed = alternatives(outcome, self.ruleset, given, self.model.calibration)
        for record, its in zip(made, weighed, strict=True):
            record.chains.alternatives = its
            if self.known:
                with_known_ids(record, self.known)
        return made

    @property
    def all_layers(self) -> list[Sequence[Source]]:
        return [
            self.model.rule_files,
            *([[RULES / "known.rcm"]] if self.known else []),
            *self.layers,
        ]

    @property
    def threshold(self) -> float:
        """The log-odds that a link must pass. A rule file's beats the model's."""
        stated = self.ruleset.threshold
        return self.model.threshold if stated is None else logit(stated)

    @cached_property
    def linker(self) -> Linker:
        model = self.model
        return Linker(model.search, self.threshold, model.cautious, "rules" not in model.parts)

    def before_pairs(self) -> "Engine":
        """With only the rules that `score` applies, whose work then outlives other edits."""
        ruleset = self.ruleset.needed_by(self.ruleset.stage_rules)
        if self.options.first_pass == "given":  # its scores are set on either side of the threshold
            ruleset = replace(ruleset, threshold=self.ruleset.threshold)
        return Engine(self.model, (), self.options, self.known, ruleset)

    def under(self, sources: Sequence[Source]) -> "Engine":
        """The same engine with one more layer of rules."""
        return Engine(self.model, [*self.layers, sources], self.options, self.known)

    def candidates(self, prepared: Sequence[Document]) -> PairTable:
        """The pair table of analysed documents."""
        mentions, language = mention_table(prepared, self.model, self.compiler), self.model.language
        return PairTable.of(mentions, candidates(mentions, self.model.recipe.window, language))

    def score(
        self, documents: Sequence[Document], given: Sequence[Chains] = (), fold: int | None = None
    ) -> ScoredPairs:
        """A document that the model was trained on is scored by the `fold` that held it out."""
        return self.score_prepared(documents, self.prepare(documents), given, fold)

    def prepare(self, documents: Sequence[Document]) -> list[Document]:
        """The analysis, which no rule and no list affects."""
        return prepare(documents, self.model, self.options)

    def with_known(
        self, documents: Sequence[Document], prepared: Sequence[Document]
    ) -> Sequence[Document]:
        if not self.known:
            return prepared
        each = zip(documents, prepared, strict=True)
        return [with_known_names(*both, self.known, self.model.language) for both in each]

    def score_prepared(
        self,
        documents: Sequence[Document],
        prepared: Sequence[Document],
        given: Sequence[Chains],
        fold: int | None,
    ) -> ScoredPairs:
        pairs = self.candidates(self.with_known(documents, prepared))
        if self.options.first_pass == "model":
            return ScoredPairs(pairs, self._without(fold).first_pass.score(pairs), None, fold)
        chains = GivenChains(pairs.mentions, given)
        _keep_given_zeros(chains, pairs.mentions, given)
        pairs = PairTable.of(pairs.mentions, distinct(np.append(pairs.keys, chains.keys)))
        theirs = chains.score(pairs, self.threshold)
        return ScoredPairs(pairs, self._without(fold).first_pass.score(pairs), theirs, fold)

    def first_pass(self, scored: ScoredPairs) -> PairTable:
        """The pairs with the first pass's scores and entities."""
        base = scored.pairs
        own = np.maximum(scored.model_log_odds, IMPOSSIBLE)
        fired = fire([r for r in self.rules if r.heuristic], self.compiler, base)
        log_odds = own.copy() if scored.given_log_odds is None else scored.given_log_odds.copy()
        verdicts = winners(fired, self.ruleset, len(base))
        log_odds[verdicts > 0], log_odds[verdicts < 0] = CERTAIN, IMPOSSIBLE
        links = self.linker.link(base, log_odds, fired)
        pairs = replace(
            base, decided=FirstPassResult(log_odds, own, links.antecedent, links.entity)
        )
        pairs.memo.update(base.memo)
        return pairs

    def add_relations(self, scored: ScoredPairs) -> PairTable:
        """The pairs with everything that a rule can read: the first pass and the relations."""
        pairs = self.first_pass(scored)
        inherit = pairs.first_pass.entity if self.model.recipe.inherit_relations else None
        relations = self._relations(pairs, self._without(scored.fold))
        pairs.relations = RelationTable.of(pairs.mentions, relations, self._symmetric, inherit)
        return pairs

    def decide(self, pairs: PairTable) -> Outcome:
        rules = [rule for rule in self.rules if rule.heuristic or self.options.rescore]
        firings = fire(rules, self.compiler, pairs)
        effects = self.model.rescorer.effects(pairs, firings)
        first_pass = pairs.first_pass
        if not self.options.rescore:
            links = Links(first_pass.antecedent, first_pass.entity)
            return Outcome(pairs, firings, effects, first_pass.log_odds, links)
        log_odds = rescored(first_pass.log_odds, firings, effects)
        links = self.linker.decide(pairs, log_odds, firings, self.compiler)
        return Outcome(pairs, firings, effects, log_odds, links)

    @cached_property
    def rules(self) -> list[Rule]:
        """Those that apply: the model's heuristics and corrections are for its own first pass."""
        rules = list(self.ruleset.rules.values())
        if self.options.first_pass == "model":
            return rules
        searched = {name for name, t in self.ruleset.templates.items() if t.open}
        own = {name for name, layer in self.ruleset.layer.items() if layer == 0}
        return [r for r in rules if not (r.name in own and (r.heuristic or r.origin in searched))]

    def _without(self, fold: int | None) -> Model:
        if fold is not None and fold not in self._folds:
            self._folds[fold] = self.model.without_fold(fold)
        return self._folds[fold]

    def _symmetric(self, label: str) -> bool:
        return self._ontology.is_symmetric(label)

    @cached_property
    def _ontology(self) -> Ontology:
        return Ontology("", {}, frozenset(self.model.symmetric))

    def _relations(self, pairs: PairTable, model: Model) -> list[list[Relation]]:
        documents = pairs.mentions.documents
        rename = (self.options.mapping or model.label_mapping).apply
        relations = [[rename(relation) for relation in d.relations or ()] for d in documents]
        untagged = [i for i, document in enumerate(documents) if document.relations is None]
        linked = coreferent(pairs) if untagged else []
        for i in untagged:
            relations[i] = [
                r for r in pairs.mentions.tagged[i] if (r.arg1, r.arg2) not in linked[i]
            ]
        if untagged and model.tagger:
            tagged = model.tagger.tag(
                [documents[i] for i in untagged], [linked[i] for i in untagged]
            )
            for i, found in zip(untagged, tagged, strict=True):
                relations[i] += found
        return relations


def _scaled(ruleset: RuleSet, scale: float) -> RuleSet:
    """With other weights on the model's own pinned corrections. A user's rules stay as written."""
    searched = {name for name, template in ruleset.templates.items() if template.open}
    scaled = {
        name: replace(rule, weight=round(scale * abs(rule.effect), 2))
        for name, rule in ruleset.rules.items()
        if rule.pinned and rule.origin in searched and rule.effect and not ruleset.layer[name]
    }
    return ruleset if scale == 1 else replace(ruleset, rules=ruleset.rules | scaled)


def _keep_given_zeros(chains: GivenChains, table: MentionTable, given: Sequence[Chains]) -> None:
    """Hang each omitted subject on the earlier mention that the other system chose."""
    for rows, response in zip(table.rows(), given, strict=True):
        earlier: dict[str | None, int] = {}
        for row in rows if response.zeros else ():
            mention = table.mentions[row]
            if mention.kind != ZERO:
                earlier[mention.id] = row
            elif (to := earlier.get(response.zeros.get((mention.start, mention.end)))) is not None:
                chains.antecedent[row], chains.entity[row] = to, chains.entity[to]


def coreferent(pairs: PairTable) -> list[set[tuple[str, str]]]:
    """By document, the ids of pairs within a sentence that the first pass put in one entity."""
    table = pairs.mentions
    rows = np.flatnonzero(pairs.column("same_entity"))
    rows = rows[table["sentence"][pairs.anaphor[rows]] == table["sentence"][pairs.antecedent[rows]]]
    linked: list[set[tuple[str, str]]] = [set() for _ in table.documents]
    for left, right in zip(
        pairs.antecedent[rows].tolist(), pairs.anaphor[rows].tolist(), strict=True
    ):
        ids = table.mentions[left].id, table.mentions[right].id
        linked[table["document"][left]].update((ids, ids[::-1]))
    return linked


class HasEngine(Protocol):
    """A resolver, as the parts below the Python interface see it."""

    @property
    def engine(self) -> Engine: ...
