"""Mining into a rule file, which may already hold mined rules and a person's edits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rcm_rules.collection.engine import CollectionEngine
from rcm_rules.core import files
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.dsl.digest import is_stale
from rcm_rules.dsl.imports import Layer, identity
from rcm_rules.dsl.merging import Change, is_mined, merge, restated
from rcm_rules.dsl.parser import parse
from rcm_rules.dsl.scope import Tests, is_across
from rcm_rules.dsl.syntax import Import, MentionRule, Rule, RuleFile, Statement
from rcm_rules.engine.engine import Engine

HEADER = """\
# `rcm mine` refreshes the rules that say `from`. It keeps comments and all other statements.
# To keep a mined rule as it is, write `pinned` before it; to ban one, write `disable NAME`.
"""


def write_weights(rules: Sequence[Rule]) -> list[Change]:
    changes: list[Change] = []
    for path in map(Path, dict.fromkeys(rule.place.path for rule in rules if rule.place)):

        def refitted(text: str, path: Path = path) -> str:
            text, made = restated(text, path, rules)
            changes.extend(made)
            return text

        if path.is_file():
            files.edit(path, refitted)
    return changes


def write_rules(
    path: Path,
    rules: Sequence[Rule | MentionRule],
    base: Engine,
    amend: Callable[[str], str],
    notes: Mapping[str, Sequence[str]],
) -> list[Change]:
    """Merge them into the file as it is now, since a person may have saved it meanwhile."""
    changes: list[Change] = []

    def merged(text: str) -> str:
        text, changes[:] = merge(amend(text), path, rules, base.all_layers, notes)
        return text

    files.edit(path, merged, new=HEADER)
    return changes


def beneath(base: Engine, path: Path) -> Engine:
    """A folder or an import may have brought in the file itself, whose old rules must not count."""

    def cleared(file: RuleFile) -> RuleFile:
        own = identity(file) == identity(path)
        # Imports have been followed already, and would bring the file back.
        kept = (
            s for s in file.statements if not (isinstance(s, Import) or (own and is_mined(s, file)))
        )
        return replace(file, statements=tuple(kept))

    layers = [Layer(sources, {}).files for sources in base.layers]
    if not any(identity(file) == identity(path) for layer in layers for file in layer):
        return base
    kept = [list(map(cleared, layer)) for layer in layers]
    within = base.within if isinstance(base, CollectionEngine) else base
    engine = Engine(within.model, kept, within.options, within.known)
    return base.around(engine) if isinstance(base, CollectionEngine) else engine


def without_mined(base: Engine, text: str, path: Path) -> Engine:
    """The engine under the file, less the rules that are about to be mined afresh."""
    file = parse(text, path)
    ruleset = base.under([file]).ruleset
    _require_one_scope(file, base, ruleset.tests)
    in_force = {*ruleset.rules, *ruleset.mention_rules}

    def is_edited(rule: Statement) -> bool:
        if not isinstance(rule, Rule | MentionRule):
            return False
        return rule.name in in_force and is_stale(rule, ruleset)

    kept = [each for each in file.statements if not is_mined(each, file) or is_edited(each)]
    return base.under([replace(file, statements=tuple(kept))])


def _require_one_scope(file: RuleFile, base: Engine, tests: Tests) -> None:
    """A run replaces all of a file's mined rules, so it would drop those of the other scope."""
    across = isinstance(base, CollectionEngine)
    for statement in (each for each in file.statements if is_mined(each, file)):
        if (isinstance(statement, Rule) and is_across(statement, tests)) != across:
            message = f"this file was mined {'within' if across else 'across'} documents"
            raise RcmError(Diagnostic(message, file.path, 1, hint="mine into another file"))
