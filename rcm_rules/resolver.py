"""The Python interface: `load()` a resolver, then call it on a text or stream many."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rcm_rules.document import Chains, Document, Record, Tokens
from rcm_rules.dsl.imports import Source, rule_files
from rcm_rules.dsl.syntax import RuleFile
from rcm_rules.errors import Diagnostic, RcmError
from rcm_rules.formats import jsonl
from rcm_rules.formats.words import guess_sentences, joined
from rcm_rules.model import Model
from rcm_rules.output.known import KnownEntities
from rcm_rules.pairs.odds import logit
from rcm_rules.pipeline.engine import Engine, Outcome
from rcm_rules.pipeline.preparation import Options, batches, unusable
from rcm_rules.pipeline.results import records
from rcm_rules.relations.mapping import load_mapping
from rcm_rules.result import Result

if TYPE_CHECKING:
    from rcm_rules.workbench.explainer import Explainer
    from rcm_rules.workbench.explanation import Explanation
    from rcm_rules.workbench.questions import Selector

Input = str | Sequence[Sequence[str]] | Sequence[str] | Mapping[str, Any] | Document | Record
Rules = str | Path | RuleFile  # a file, a folder, or what `dsl.parser.parse` returns


@dataclass
class Resolver:
    engine: Engine
    known: KnownEntities | None = None

    def __call__(self, item: Input) -> Result:
        """Resolve a text, its sentences as lists of tokens, or an object as in JSON lines."""
        return self.resolve([as_record(item)])[0]

    def pipe(
        self,
        items: Iterable[Input],
        *,
        jobs: int = 1,
        on_error: Callable[[RcmError], None] | None = None,
    ) -> Iterator[Result]:
        """Resolve many documents, in order and in constant memory, in `jobs` processes.

        An unusable document goes to `on_error` and the rest are kept; without it, it raises.
        """
        if isinstance(items, str | Mapping | Document | Record):
            raise RcmError("pipe takes many documents; call the resolver itself on one")
        if jobs < 1:
            raise RcmError(f"the number of jobs is at least 1, not {jobs}")
        grouped = batches(self._usable(items, on_error), lambda record: record.document)
        if jobs == 1:
            return chain.from_iterable(map(self.resolve, grouped))
        from rcm_rules.workers import resolve_apart

        return resolve_apart(self, grouped, jobs)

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
        scored = engine.score([record.document for record in batch], self._given(batch))
        return engine.decide(engine.believe(scored))

    def _given(self, batch: Sequence[Record]) -> list[Chains]:
        return [record.chains for record in batch if self.engine.options.first_pass == "given"]

    def _usable(
        self, items: Iterable[Input], on_error: Callable[[RcmError], None] | None
    ) -> Iterator[Record]:
        for number, item in enumerate(items):
            try:
                record = as_record(item, str(number))
                fault = unusable(record.document, self.engine.options, self.engine.model)
            except RcmError as error:
                fault = Diagnostic(f"item {number}: {error}")
            if fault is None:
                yield record
            elif on_error:
                on_error(RcmError(fault))
            else:
                raise RcmError(fault)

    def _results(self, batch: Sequence[Record], outcome: Outcome) -> list[Result]:
        documents = [record.document for record in batch]
        done = records(outcome, documents, self.engine.options, self.known, self._given(batch))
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
        return Record(Document(default_id, *_tokenised(item), layout=jsonl.OwnTokens()))
    raise RcmError(f"a document is a text, a list of tokens or a dict, not {type(item).__name__}")


def _tokenised(item: Sequence[Any]) -> tuple[str, Tokens]:
    flat = all(isinstance(word, str) for word in item)
    sentences = [item] if flat else item
    words = [w for s in sentences for w in (s if isinstance(s, list | tuple) else [None])]
    if not all(isinstance(word, str) and word.strip() for word in words):
        raise RcmError("tokens come as a list of sentences, each a list of words, none blank")
    if flat and any(" " in word for word in item):
        hint = "for many texts use pipe(); for tokens that hold spaces, give a list of sentences"
        raise RcmError(Diagnostic("a list of strings is the tokens of one text", hint=hint))
    text, tokens = joined(sentences)
    return text, replace(tokens, sentence=guess_sentences(tokens, text)) if flat else tokens


def load(
    model: str | Path | None = None,
    *,
    lang: str | None = None,
    rules: Rules | Iterable[Rules] | None = None,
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
    for source in [rules] if isinstance(rules, Rules) else rules or ():
        sources += [source] if isinstance(source, RuleFile) else rule_files([Path(source)])
    listed = KnownEntities.load(known) if isinstance(known, str | Path) else known
    return Resolver(Engine(loaded, [sources], options), listed)
