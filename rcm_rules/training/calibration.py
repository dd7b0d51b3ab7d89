"""Calibrating a new model's edits on what its folds made of the documents that they held out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from rcm_rules.core.document import Record
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.model import Model
from rcm_rules.languages.rewriting import can_rewrite
from rcm_rules.rewriting.calibration import Judge, fit_calibration, save_calibration
from rcm_rules.rewriting.edits import Proposal
from rcm_rules.study.corpus import Batch
from rcm_rules.study.keys import UNKNOWN

_MOST_BATCHES = 20  # about 200,000 words, which is plenty for so few weights


def calibrate(model: Model, batches: Sequence[Batch]) -> None:
    if can_rewrite(model.lang):
        spread = batches[:: -(-len(batches) // _MOST_BATCHES) or 1]
        calibration = fit_calibration(_judged(Engine(replace(model)), spread), model.lang)
        save_calibration(model.folder, calibration)


def _judged(engine: Engine, batches: Sequence[Batch]) -> Iterator[tuple[Record, Judge]]:
    for batch in batches:
        outcome = engine.decide(engine.add_relations(batch.scored))
        table, entity = outcome.pairs.mentions, batch.key.entity.tolist()
        for result, rows in zip(
            engine.records(outcome, table.documents), table.rows(), strict=True
        ):
            yield result, partial(_verdicts, {table.mentions[row].id: entity[row] for row in rows})


def _verdicts(entity: dict[str, int], proposals: Sequence[Proposal]) -> list[bool | None]:
    pairs = [(entity[proposal.anaphor], entity[proposal.source]) for proposal in proposals]
    return [None if UNKNOWN in pair else pair[0] == pair[1] for pair in pairs]
