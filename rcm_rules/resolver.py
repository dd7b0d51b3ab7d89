"""The Python interface: `load()` a resolver, then call it on a text or stream many."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rcm_rules.core.document import Document, Record, Tokens
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.dsl.imports import Source, rule_files
from rcm_rules.dsl.syntax import RuleFile, Threshold
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.known import KnownEntities
from rcm_rules.engine.outcome import Outcome
from rcm_rules.engine.preparation import Options, batches, unusable
from rcm_rules.formats import jsonl
from rcm_rules.formats.prose import in_prose
from rcm_rules.formats.reading import with_markup
from rcm_rules.formats.words import guess_sentences, joined
from rcm_rules.languages import load_model
from rcm_rules.relations.mapping import load_mapping
from rcm_rules.result import Result
from rcm_rules.workers import tasks
from rcm_rules.workers.spreading import Plan, spread
from rcm_rules.workers.store import Store
from rcm_rules.workers.tasks import Shard

if TYPE_CHECKING:
    from rcm_rules.workbench.explainer import Explainer
    from rcm_rules.workbench.explanation import Explanation
    from rcm_rules.workbench.questions import Selector

Input = str | Sequence[Sequence[str]] | Sequence[str] | Mapping[str, Any] | Document | Record
Rules = str | Path | RuleFile  # a file, a folder, or what `dsl.parser.parse` returns
OnError = Callable[[RcmError], None]


@dataclass
class Resolver:
    engine: Engine

    def __call__(self, item: Input, *, markup: str | None = None) -> Result:
        """Resolve a text, its sentences as lists of tokens, or an object as in JSON lines.

        `markup`, such as "html", says what the text is written in, where its look does not tell.
        """
        return self.resolve([with_markup(as_record(item), markup)])[0]

    def pipe(
        self,
        items: Iterable[Input],
        *,
        jobs: int = 1,
        scheduler: str | None = None,
        resume: Store | None = None,
        singletons: bool = True,
        on_error: OnError | None = None,
    ) -> Iterator[Result]:
        """Resolve many documents, in order and in constant memory.

        The work is done in `jobs` processes, or by the workers of a Dask `scheduler`. `resume`
        comes from `workers.resumable`, and keeps finished shards for a run after an interruption.
        An unusable document goes to `on_error` and the rest are kept; without it, it raises.
        """
        shards = self._shards(items, singletons, on_error)
        plan = Plan(jobs, scheduler, resume)
        return self._results(spread(tasks.resolve, shards, self.engine, plan))

    def json_lines(
        self,
        items: Iterable[Input],
        *,
        jobs: int = 1,
        scheduler: str | None = None,
        resume: Store | None = None,
        singletons: bool = True,
        on_error: OnError | None = None,
    ) -> Iterator[str]:
        """Like `pipe`, but the workers also write the JSON. Each piece is a shard's lines."""
        shards = self._shards(items, singletons, on_error)
        plan = Plan(jobs, scheduler, resume)
        return (text for _, text in spread(tasks.json_lines, shards, self.engine, plan))

    def resolve(self, batch: Sequence[Record]) -> list[Result]:
        shard = self._shard(batch)
        return list(self._results([(shard, tasks.resolve(self.engine, shard))]))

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

        shard = self._shard([as_record(item)])
        return Explainer(self.engine, shard.bare[0], shard.given)

    def outcome(self, batch: Sequence[Record]) -> Outcome:
        """The engine's columns for a batch."""
        shard = self._shard(list(map(in_prose, batch)))
        return self.engine.run(shard.bare, shard.given)

    def _shard(self, batch: Sequence[Record], singletons: bool = True) -> Shard:
        """Chains reach the engine only as a given first pass."""
        given = [record.chains for record in batch if self.engine.options.first_pass == "given"]
        documents, layouts = [r.document for r in batch], [r.layout for r in batch]
        return Shard(documents, given, singletons=singletons, layouts=layouts)

    def _shards(
        self, items: Iterable[Input], singletons: bool, on_error: OnError | None
    ) -> Iterator[Shard]:
        if isinstance(items, str | Mapping | Document | Record):
            raise RcmError("pipe takes many documents; call the resolver itself on one")
        grouped = batches(self._usable(items, on_error), lambda record: record.document)
        return (self._shard(batch, singletons) for batch in grouped)

    def _results(self, answers: Iterable[tuple[Shard, list[Record]]]) -> Iterator[Result]:
        for shard, records in answers:
            shard.restore([record.document for record in records])
            for record, layout in zip(records, shard.layouts, strict=True):
                yield Result(record.document, record.chains, self.engine.model.lang, layout=layout)

    def _usable(self, items: Iterable[Input], on_error: OnError | None) -> Iterator[Record]:
        for number, item in enumerate(items):
            try:
                record = as_record(item, str(number))
                read = in_prose(record).document
                fault = unusable(read, self.engine.options, self.engine.model)
            except RcmError as error:
                fault = Diagnostic(f"item {number}: {error}")
            if fault is None:
                yield record
            elif on_error:
                on_error(RcmError(fault))
            else:
                raise RcmError(fault)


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
        return Record(Document(default_id, *_tokenised(item), own_tokens=True))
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
    loaded = load_model(model, lang)
    if threshold is not None and not 0 < threshold < 1:
        raise RcmError(f"the threshold is a score between 0 and 1, not {threshold}")
    renaming = load_mapping(mapping) if mapping else None
    options = Options(mentions, relations, first_pass, rescore, renaming)
    sources: list[Source] = []
    for source in [rules] if isinstance(rules, Rules) else rules or ():
        sources += [source] if isinstance(source, RuleFile) else rule_files([Path(source)])
    if threshold is not None:  # last, so that it beats one in a file
        sources.append(RuleFile("<threshold>", (Threshold(threshold),)))
    listed = KnownEntities.load(known) if isinstance(known, str | Path) else known
    return Resolver(Engine(loaded, [sources], options, listed))
