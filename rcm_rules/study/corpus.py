"""Running a corpus through all the work that no rule affects."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, TypeVar

from rcm_rules.core.document import Chains, Document, Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.engine.model import fingerprint
from rcm_rules.engine.outcome import ScoredPairs
from rcm_rules.engine.preparation import Options, batches
from rcm_rules.formats.prose import in_prose
from rcm_rules.languages import load_model
from rcm_rules.scoring.alignment import pair_documents
from rcm_rules.study.cache import Cache
from rcm_rules.study.keys import Key
from rcm_rules.workers import tasks
from rcm_rules.workers.jobs import Job
from rcm_rules.workers.setup import Setup
from rcm_rules.workers.spreading import Plan, spread_jobs

T = TypeVar("T")


@dataclass
class Batch:
    scored: ScoredPairs
    key: Key


def engine_of(resolver: HasEngine | None, responses: object) -> Engine:
    """The resolver's, or the default model's. With `responses`, those are its first pass."""
    if resolver:
        return resolver.engine
    return Engine(load_model(), (), Options(first_pass="model" if responses is None else "given"))


def listed(records: Iterable[Record]) -> list[Record]:
    """The documents' prose, in an order of its own so that the order of files changes nothing."""
    ordered = sorted(map(in_prose, records), key=lambda r: (fingerprint(r.document), r.document.id))
    if not ordered:
        raise RcmError("no documents were found in the corpus")
    return ordered


def require_labels(records: Sequence[Record]) -> None:
    """Refuse a corpus from which nothing can be learned."""
    if fault := lack_of_labels(records):
        raise RcmError(fault)


def lack_of_labels(records: Sequence[Record]) -> Diagnostic | None:
    sizes = [Counter(record.chains.entity.values()) for record in records]
    if not any(sizes):
        message = "the corpus has no gold chains, and a key is needed"
        hint = 'give its mentions an "entity", or judge firings with `rcm review`'
    elif all(size == 1 for counts in sizes for size in counts.values()):
        message, hint = "the corpus has only one class: no two of its mentions corefer", None
    elif all(len(counts) < 2 for counts in sizes):
        message, hint = "the corpus has only one class: all of its mentions corefer", None
    else:
        return None
    return Diagnostic(message, records[0].document.path, 1, hint=hint)


def by_fold(
    records: Sequence[Record], seen: Mapping[str, int]
) -> Iterator[tuple[int | None, list[Record]]]:
    """Batches, each with the fold that held its documents out of training, if any did."""
    folded = [(seen.get(fingerprint(record.document), -1), record) for record in records]
    for fold, group in groupby(sorted(folded, key=lambda pair: pair[0]), lambda pair: pair[0]):
        for batch in batches((record for _, record in group), lambda record: record.document):
            yield (None if fold < 0 else fold), batch


def gather(records: Sequence[Record], engine: Engine, *options: Any, **named: Any) -> list[Batch]:
    """Score a corpus. The options are those of `gather_parts`."""
    return gather_parts([records], engine, *options, **named)[0]


def gather_parts(
    parts: Sequence[Sequence[Record]],
    engine: Engine,
    responses: Iterable[Record] | None = None,
    progress: Progress = silent,
    cache: Cache | None = None,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[list[Batch]]:
    """Each part's batches. A document that the model knows is scored by a fold without it."""
    shards, bare = _shards(parts, engine, responses), engine.before_pairs()
    asked = [Job(tasks.score, shard) for shard, _ in shards]
    answers = _answers(asked, bare, progress, cache, jobs, scheduler)
    part_of = {id(record): number for number, part in enumerate(parts) for record in part}
    gathered: list[list[Batch]] = [[] for _ in parts]
    for (shard, keys), scored in zip(shards, answers, strict=True):
        shard.restore(scored.pairs.mentions.documents)
        gathered[part_of[id(keys[0])]].append(_batch(scored, keys, engine))
    return gathered


def survey(
    work: Callable[[Engine, Batch], T],
    records: Sequence[Record],
    engine: Engine,
    responses: Iterable[Record] | None = None,
    progress: Progress = silent,
    cache: Cache | None = None,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[tuple[Sequence[Document], T]]:
    """Each batch's documents, and what `work` makes of it in the worker that scored it.

    The `repr` of `work` is part of the key under which its value is cached.
    """
    shards = _shards([records], engine, responses)
    asked = [Job(tasks.score, shard, _UnderKey.of(work, shard, keys)) for shard, keys in shards]
    answers = _answers(asked, engine, progress, cache, jobs, scheduler)
    return [(shard.documents, its) for (shard, _), its in zip(shards, answers, strict=True)]


@dataclass(frozen=True)
class _UnderKey:
    work: Callable[[Engine, Batch], Any]
    chains: list[Chains]
    documents: list[Document]  # the key's, unless they are the shard's own

    @classmethod
    def of(cls, work: Any, shard: tasks.Shard, keys: list[Record]) -> "_UnderKey":
        documents = [key.document for key in keys] if shard.given else []
        return cls(work, [key.chains for key in keys], documents)

    def __call__(self, engine: Engine, shard: tasks.Shard, scored: ScoredPairs) -> Any:
        shard.restore(scored.pairs.mentions.documents)
        keys = list(map(Record, self.documents or shard.documents, self.chains))
        return self.work(engine, _batch(scored, keys, engine))


def _batch(scored: ScoredPairs, keys: list[Record], engine: Engine) -> Batch:
    same_mentions = engine.options.first_pass != "given" and engine.options.mentions != "found"
    return Batch(scored, Key.of(scored.pairs.mentions, keys, same_mentions))


def _keeping_analyses(asked: list[Job], engine: Engine, cache: Cache) -> list[Job]:
    digest = Setup.of(Engine(engine.model, (), engine.options, ruleset=RuleSet())).digest()
    kept = cache.store, digest
    return [job._replace(shard=replace(job.shard, analyses=kept)) for job in asked]


def _shards(
    parts: Sequence[Sequence[Record]], engine: Engine, responses: Iterable[Record] | None
) -> list[tuple[tasks.Shard, list[Record]]]:
    """Each with its part of the key."""
    if (responses is None) == (engine.options.first_pass == "given"):
        raise RcmError("a given first pass and a response beside the key go together")
    records = [record for part in parts for record in part]
    paired = [] if responses is None else pair_documents(records, map(in_prose, responses))
    response_of = {id(key): response for key, response in paired}
    shards = []
    for fold, keys in (each for part in parts for each in by_fold(part, engine.model.seen)):
        given = [response_of[id(key)] for key in keys] if paired else []
        documents = [record.document for record in given or keys]
        shards.append((tasks.Shard(documents, [record.chains for record in given], fold), keys))
    return shards


def _answers(
    asked: list[Job],
    engine: Engine,
    progress: Progress,
    cache: Cache | None,
    jobs: int,
    scheduler: str | None,
) -> Iterator[Any]:
    plan = Plan(min(jobs, len(asked) or 1), scheduler, cache.store if cache else None)
    done, total = 0, sum(len(job.shard.documents) for job in asked)
    if cache and scheduler is None:  # a cluster's workers do not have this disk
        asked = _keeping_analyses(asked, engine, cache)
    with closing(spread_jobs(asked, engine, engine.before_pairs(), plan)) as answers:
        for shard, value in answers:
            progress("analysing", done := done + len(shard.documents), total)
            yield value
    if cache:
        cache.trim()  # only now, so that a corpus of any size can resume
