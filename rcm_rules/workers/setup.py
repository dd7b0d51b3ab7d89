"""All that a worker needs to become a copy of a resolver, even without the same disk."""

import hashlib
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.firing.compiler import Compiler
from rcm_rules.model import Model
from rcm_rules.output.known import KnownEntities
from rcm_rules.pipeline.engine import Engine
from rcm_rules.pipeline.preparation import Options
from rcm_rules.resources import MODELS
from rcm_rules.workers.build import build, content, files_under, installed

_MODEL_SUFFIXES = (".json", ".npz")  # whatever else a person keeps in the folder stays here


@dataclass(frozen=True)
class Setup:
    model: Model
    options: Options
    # The rules as they were loaded, not their files, which may have been edited since.
    ruleset: RuleSet | None = None
    known: KnownEntities | None = None
    # The model's files by their path in its folder; none if it is embedded. None: on this disk.
    files: dict[str, bytes] | None = None

    def digest(self) -> str:
        """Changes with anything that could change a result, other than the documents."""
        model = self.model
        parts = [
            (build(model.lang), sys.version, installed()),
            (content(model.folder), replace(model, folder=Path()), self.options),
            # Sets are sorted or left out, as their order changes from run to run.
            self.ruleset and replace(self.ruleset, disabled=frozenset()),
            self.known and sorted(self.known._by_alias.items()),
        ]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def for_processes(self) -> "Setup":
        """A copy of the model leaves its loaded parts behind."""
        return replace(self, model=replace(self.model))

    def for_cluster(self) -> "Setup":
        folder = self.model.folder
        paths = [] if folder == MODELS / self.model.lang else files_under(folder)
        files = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in paths
            if path.suffix in _MODEL_SUFFIXES
        }
        return replace(self.for_processes(), files=files)

    def engine(self, scratch: Path | None = None) -> Engine:
        """One that reads the model's files anew. Those that travelled go into `scratch`."""
        folder = self.model.folder if self.files is None else MODELS / self.model.lang
        if self.files and scratch:
            folder = scratch
            for name, data in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)
        engine = Engine(replace(self.model, folder=folder), (), self.options)
        if self.ruleset:
            engine.ruleset, engine.compiler = self.ruleset, Compiler(self.ruleset)
        return engine
