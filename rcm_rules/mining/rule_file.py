"""Mining into a rule file, which may already hold mined rules and a person's edits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeGuard

from rcm_rules.core import files
from rcm_rules.core.document import Record
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.digest import is_stale
from rcm_rules.dsl.imports import Layer, identity
from rcm_rules.dsl.merging import Change, merge
from rcm_rules.dsl.parser import parse
from rcm_rules.dsl.syntax import Import, Rule, RuleFile, Statement
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.engine.recipe import Recipe, load_recipe
from rcm_rules.mining.miner import mine_rules
from rcm_rules.mining.standards import Rejection
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import engine_of, gather, listed, require_labels
from rcm_rules.study.judged import study_of
from rcm_rules.study.judgments import Judgments
from rcm_rules.study.provenance import stamped

HEADER = """\
# `rcm mine` refreshes the rules that say `from`. It keeps comments and all other statements.
# To keep a mined rule as it is, write `pinned` before it; to ban one, write `disable NAME`.
"""


@dataclass
class Report:
    documents: int
    rules: list[Rule]
    rejected: list[Rejection]
    changes: list[Change]


def mine(
    records: Iterable[Record],
    path: str | Path,
    resolver: HasEngine | None = None,
    *,
    recipe: str | Path | Recipe | None = None,
    responses: Iterable[Record] | None = None,
    judgments: Judgments | None = None,
    cache: Cache | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Mine a labelled corpus for rules to lay over a resolver's, and write them to `path`.

    `judgments` take the place of the corpus's own key.
    """
    path = Path(path)
    base = engine_of(resolver, responses)
    base = _beneath(base, path)
    standards = load_recipe(recipe or "default")
    engine = _without_mined(base, files.read_text(path) if path.exists() else HEADER, path)
    corpus = listed(records)
    if judgments is None:
        require_labels(corpus)
    else:
        # Judged pairs are mostly a rule's own firings, so they tell nothing of its base rate.
        standards = replace(standards, beat_base_rate=False)
    batches = gather(corpus, engine, responses, progress, cache, jobs=jobs, scheduler=scheduler)
    study = study_of(engine, batches, judgments)
    mined = mine_rules(study, standards, progress)
    changes = write_rules(path, mined.rules, base, lambda text: stamped(text, study.documents))
    return Report(len(corpus), mined.rules, mined.rejected, changes)


def write_rules(
    path: Path, rules: Sequence[Rule], base: Engine, amend: Callable[[str], str]
) -> list[Change]:
    """Merge them into the file as it is now, since a person may have saved it meanwhile."""
    changes: list[Change] = []

    def merged(text: str) -> str:
        text, changes[:] = merge(amend(text), path, rules, base.all_layers)
        return text

    files.edit(path, merged, new=HEADER)
    return changes


def _beneath(base: Engine, path: Path) -> Engine:
    """A folder or an import may have brought in the file itself, whose old rules must not count."""

    def cleared(file: RuleFile) -> RuleFile:
        own = identity(file) == identity(path)
        # Imports have been followed already, and would bring the file back.
        kept = (s for s in file.statements if not (isinstance(s, Import) or (own and _is_mined(s))))
        return replace(file, statements=tuple(kept))

    layers = [Layer(sources, {}).files for sources in base.layers]
    if not any(identity(file) == identity(path) for layer in layers for file in layer):
        return base
    kept = [list(map(cleared, layer)) for layer in layers]
    return Engine(base.model, kept, base.options, base.known)


def _is_mined(statement: Statement) -> TypeGuard[Rule]:
    return isinstance(statement, Rule) and bool(statement.origin) and not statement.pinned


def _without_mined(base: Engine, text: str, path: Path) -> Engine:
    """The engine under the file, less the rules that are about to be mined afresh."""
    file = parse(text, path)
    ruleset = base.under([file]).ruleset
    kept = [
        statement
        for statement in file.statements
        if not _is_mined(statement)
        or (statement.name in ruleset.rules and is_stale(statement, ruleset))
    ]
    return base.under([replace(file, statements=tuple(kept))])
