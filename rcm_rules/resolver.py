"""The Python interface: `load()` a resolver, then call it on a text or stream many."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rcm_rules.document import Document, Entity, Link, Mention, Record, Relation
from rcm_rules.dsl.imports import Source, rule_files
from rcm_rules.dsl.syntax import RuleFile
from rcm_rules.errors import RcmError
from rcm_rules.formats import jsonl
from rcm_rules.formats.words import joined
from rcm_rules.model import Model
from rcm_rules.output.entities import group
from rcm_rules.output.known import KnownEntities
from rcm_rules.pairs.odds import logit
from rcm_rules.pipeline.engine import Engine, Outcome
from rcm_rules.pipeline.preparation import Options, batches
from rcm_rules.pipeline.results import records
from rcm_rules.relations.mapping import load_mapping

if TYPE_CHECKING:
    from rcm_rules.output.triples import Triple
    from rcm_rules.workbench.explainer import Explainer
    from rcm_rules.workbench.explanation import Explanation
    from rcm_rules.workbench.questions import Selector

Input = str | Sequence[Sequence[str]] | Sequence[str] | Mapping[str, Any] | Document | Record
Rules = str | Path | RuleFile  # a file, a folder, or what `dsl.parser.parse` returns


@dataclass(slots=True)
class Result(Record):
    """A resolved document. Offsets count characters of `text`, end exclusive."""

    lang: str = "en"

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def mentions(self) -> list[Mention]:
        return self.document.mentions or []

    @property
    def relations(self) -> list[Relation]:
        return self.document.relations or []

    @property
    def entities(self) -> list[Entity]:
        return self.chains.entities

    @property
    def links(self) -> dict[str, Link]:
        """By the anaphor's id: its antecedent, its scores and the rules that fired."""
        return self.chains.links

    def clusters(self, *, singletons: bool = False) -> list[list[Mention]]:
        groups = group(self.document, self.chains.entity).values()
        return [mentions for mentions in groups if singletons or len(mentions) > 1]

    def words(self, mention: Mention) -> str:
        return self.text[mention.start : mention.end]

    def token_span(self, mention: Mention) -> tuple[int, int]:
        """The mention's tokens, counted through the document, end exclusive."""
        from rcm_rules.analysis.heads import token_range

        if self.document.tokens is None:
            raise RcmError("this result has no tokens")
        return token_range(self.document.tokens, mention.start, mention.end)

    def resolved_text(self) -> str:
        """The text with references replaced by the entity's best name."""
        from rcm_rules.output.text import replace_references

        return replace_references(self, self.lang)

    def triples(self) -> list["Triple"]:
        from rcm_rules.output.triples import triples

        return triples(self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `rcm resolve` writes as a JSON line."""
        return jsonl.to_dict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], lang: str = "en") -> "Result":
        record = jsonl.from_dict(dict(data))
        return cls(record.document, record.chains, lang)

    def __repr__(self) -> str:
        clusters = [[self.words(mention) for mention in cluster] for cluster in self.clusters()]
        return f"Result({self.document.id!r}, clusters={clusters})"

    def _repr_html_(self) -> str:
        from rcm_rules.output.html import fragment

        return fragment(self, self.lang)


@dataclass
class Resolver:
    engine: Engine
    known: KnownEntities | None = None

    def __call__(self, item: Input) -> Result:
        """Resolve a text, its sentences as lists of tokens, or an object as in JSON lines."""
        return self.resolve([as_record(item)])[0]

    def pipe(self, items: Iterable[Input]) -> Iterator[Result]:
        """Resolve many documents, in order and in constant memory."""
        if isinstance(items, str):
            raise RcmError("pipe takes many documents; call the resolver itself on one text")
        numbered = (as_record(item, str(number)) for number, item in enumerate(items))
        for batch in batches(numbered, lambda record: record.document):
            yield from self.resolve(batch)

    def resolve(self, batch: Sequence[Record]) -> list[Result]:
        return self._results(batch, self.outcome(batch))

    def explain(
        self,
        item: Input,
        mention: "Selector | None" = None,
        antecedent: "Selector | None" = None,
        *,
        rules: str | Sequence[str] = (),
        top: int | None = 5,
    ) -> "list[Explanation]":
        """Why each mention was linked or not, and why the named rules fired or did not.

        A mention is chosen by its id, its words or its offsets, as in `rcm explain`.
        """
        from rcm_rules.workbench.questions import Question

        question = Question(mention, antecedent, [rules] if isinstance(rules, str) else rules, top)
        return question.answer(self.explainer(item))

    def explainer(self, item: Input) -> "Explainer":
        from rcm_rules.workbench.explainer import Explainer

        batch = [as_record(item)]
        outcome = self.outcome(batch)
        return Explainer(self.engine, outcome, self._results(batch, outcome)[0])

    def outcome(self, batch: Sequence[Record]) -> Outcome:
        """The engine's columns for a batch. Chains reach it only as a given first pass."""
        engine = self.engine
        given = [record.chains for record in batch] if engine.options.first_pass == "given" else []
        scored = engine.score([record.document for record in batch], given)
        return engine.decide(engine.believe(scored))

    def _results(self, batch: Sequence[Record], outcome: Outcome) -> list[Result]:
        documents = [record.document for record in batch]
        done = records(outcome, documents, self.engine.options, self.known)
        return [Result(record.document, record.chains, self.engine.model.lang) for record in done]


def as_record(item: Input, default_id: str = "document") -> Record:
    if isinstance(item, Record):
        return item
    if isinstance(item, Document):
        return Record(item)
    if isinstance(item, str):
        return Record(Document(default_id, item))
    if isinstance(item, Mapping):
        return jsonl.from_dict(dict(item), default_id)
    if isinstance(item, list | tuple):
        sentences = [item] if all(isinstance(word, str) for word in item) else item
        words = [w for s in sentences for w in (s if isinstance(s, list | tuple) else [None])]
        if all(isinstance(word, str) and word.strip() for word in words):
            return Record(Document(default_id, *joined(sentences), layout=jsonl.OwnTokens()))
        raise RcmError("tokens come as a list of sentences, each a list of words, none blank")
    raise RcmError(f"a document is a text, a list of tokens or a dict, not {type(item).__name__}")


def load(
    model: str | Path | None = None,
    *,
    lang: str | None = None,
    rules: Rules | Iterable[Rules] = (),
    known: str | Path | KnownEntities | None = None,
    mapping: str | Path | None = None,
    mentions: Literal["auto", "given", "found"] = "auto",
    relations: Literal["auto", "given", "tagged", "none"] = "auto",
    first_pass: Literal["model", "given"] = "model",
    rescore: bool = True,
    threshold: float | None = None,
) -> Resolver:
    """A resolver with a model's folder, or the embedded model. Options are as in `rcm resolve`."""
    loaded = Model.load(model, lang)
    if threshold is not None:
        if not 0 < threshold < 1:
            raise RcmError(f"the threshold is a score between 0 and 1, not {threshold}")
        loaded = replace(loaded, threshold=logit(threshold))
    renaming = load_mapping(mapping) if mapping else None
    options = Options(mentions, relations, first_pass, rescore, renaming)
    sources: list[Source] = []
    for source in [rules] if isinstance(rules, Rules) else rules:
        sources += [source] if isinstance(source, RuleFile) else rule_files([Path(source)])
    listed = KnownEntities.load(known) if isinstance(known, str | Path) else known
    return Resolver(Engine(loaded, [sources], options), listed)
