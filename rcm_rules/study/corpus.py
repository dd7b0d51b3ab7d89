"""Running a corpus through all the work that no rule affects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, starmap

from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.loading import load
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.engine.model import fingerprint
from rcm_rules.engine.outcome import ScoredPairs
from rcm_rules.engine.preparation import Options, batches
from rcm_rules.languages import load_model
from rcm_rules.scoring.alignment import pair_documents
from rcm_rules.study.cache import Cache
from rcm_rules.study.keys import Key
from rcm_rules.workers import tasks
from rcm_rules.workers.spreading import Plan, spread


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
    """The documents in an order of their own, so that the order of files changes nothing."""
    ordered = sorted(records, key=lambda r: (fingerprint(r.document), r.document.id))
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


def gather(
    records: Sequence[Record],
    engine: Engine,
    responses: Iterable[Record] | None = None,
    progress: Progress = silent,
    cache: Cache | None = None,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[Batch]:
    """Score a corpus. A document that the model was trained on is scored by a fold without it."""
    if (responses is None) == (engine.options.first_pass == "given"):
        raise RcmError("a given first pass and a response beside the key go together")
    paired = [] if responses is None else pair_documents(records, responses)
    response_of = {id(key): response for key, response in paired}
    same_mentions = responses is None and engine.options.mentions != "found"
    folded = list(by_fold(records, engine.model.seen))

    def shard_of(fold: int | None, keys: list[Record]) -> tasks.Shard:
        given = [response_of[id(key)] for key in keys] if paired else []
        return tasks.Shard([r.document for r in given or keys], [r.chains for r in given], fold)

    plan = Plan(min(jobs, len(folded) or 1), scheduler, cache.store if cache else None)
    # Without rules, so that a shard outlives an edit.
    bare = Engine(engine.model, (), engine.options, ruleset=load([]))
    gathered, done = [], 0
    with closing(spread(tasks.score, starmap(shard_of, folded), bare, plan)) as answers:
        for (shard, scored), (_, keys) in zip(answers, folded, strict=True):
            shard.restore(scored.pairs.mentions.documents)
            gathered.append(Batch(scored, Key.of(scored.pairs.mentions, keys, same_mentions)))
            progress("analysing", done := done + len(keys), len(records))
    if cache:
        cache.trim()  # only now, so that a corpus of any size can resume
    return gathered
