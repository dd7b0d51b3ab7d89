"""Reading the files of one layer, with those that they import."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path

from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.files import read_text
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.parser import parse_leniently
from rcm_rules.dsl.syntax import Import, RuleFile
from rcm_rules.dsl.word_files import with_words

MAX_IMPORT_DEPTH = 32
Source = Path | RuleFile
Parser = Callable[[str, Path], RuleFile]
PARSER: ContextVar[Parser] = ContextVar("parser", default=parse_leniently)  # or one with a cache


def identity(source: Source | str) -> str:
    """The same string for every path to one file."""
    return os.path.realpath(source.path if isinstance(source, RuleFile) else source)


def rule_files(paths: Sequence[Path]) -> list[Path]:
    """The paths, with each folder replaced by the .rcm files under it."""
    found = []
    for path in paths:
        inside = sorted(path.rglob("*.rcm")) if path.is_dir() else [path]
        if not inside:
            raise RcmError(Diagnostic("this folder holds no .rcm file", str(path)))
        found += inside
    return list(dict.fromkeys(found))


def read(path: Path) -> RuleFile:
    """A file, parsed leniently. One that cannot be read is empty but for that fault."""
    try:
        return PARSER.get()(read_text(path), path)
    except OSError as fault:
        hint = _neighbour(path) if isinstance(fault, FileNotFoundError) else None
        refusal = Diagnostic(fault.strerror or str(fault), str(path), hint=hint)
        return RuleFile(str(path), faults=(refusal,))
    except RcmError as fault:
        return RuleFile(str(path), faults=fault.diagnostics)


def _neighbour(path: Path) -> str | None:
    try:
        return did_you_mean(path.name, (other.name for other in path.parent.glob("*.rcm")))
    except (OSError, ValueError):
        return None


class Layer:
    """Files in the order in which they apply: each once, and after those that it imports."""

    def __init__(self, sources: Sequence[Source], unsaved: Mapping[str, RuleFile]) -> None:
        self.files: list[RuleFile] = []
        self.faults: list[Diagnostic] = []
        self._unsaved = unsaved
        self._seen: set[str] = set()
        for source in sources:
            if isinstance(source, RuleFile) or identity(source) not in self._seen:
                self._add(source, [])

    def _add(self, source: Source, importers: list[RuleFile]) -> None:
        file = source
        if not isinstance(file, RuleFile):
            file = self._unsaved.get(identity(file)) or read(Path(file))
        self._seen.add(identity(file))
        file = with_words(file)
        self.faults += file.faults
        for statement in file.statements:
            if isinstance(statement, Import):
                self._follow(statement, [*importers, file])
        self.files.append(file)

    def _follow(self, statement: Import, chain: list[RuleFile]) -> None:
        target = Path(chain[-1].path).parent / statement.path
        # Unlike Path.is_file, this also answers for a name that is too long or holds a NUL.
        if not os.path.isfile(target):  # noqa: PTH113
            message = f'there is no file "{target}" to import'
            self.faults.append(error(statement.place, "import", message, _neighbour(target)))
        elif identity(target) in (open_files := [identity(file) for file in chain]):
            cycle = [file.path for file in chain[open_files.index(identity(target)) :]]
            message = "these files import each other: " + " -> ".join([*cycle, cycle[0]])
            self.faults.append(error(statement.place, "cycle", message, "remove one import"))
        elif len(chain) > MAX_IMPORT_DEPTH:
            message = f"imports are nested more than {MAX_IMPORT_DEPTH} deep"
            self.faults.append(error(statement.place, "limit", message))
        elif identity(target) not in self._seen:
            self._add(target, chain)
