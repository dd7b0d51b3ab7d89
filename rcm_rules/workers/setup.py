"""All that a worker needs to become a copy of a resolver, even without the same disk."""

import hashlib
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rcm_rules.core.resources import MODELS
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.known import KnownEntities
from rcm_rules.engine.model import Model
from rcm_rules.engine.preparation import Options
from rcm_rules.languages import load_language
from rcm_rules.workers.build import build, content, files_under, installed

_MODEL_SUFFIXES = (".json", ".npz")  # whatever else a person keeps in the folder stays here


@dataclass(frozen=True)
class Setup:
    folder: Path
    lang: str
    analyser: str | None
    settings: dict[str, Any]  # the model's
    options: Options
    # The rules as they were loaded, not their files, which may have been edited since.
    ruleset: RuleSet
    known: KnownEntities | None
    # The model's files by their path in its folder; none if it is embedded. None: on this disk.
    files: dict[str, bytes] | None = None

    @classmethod
    def of(cls, engine: Engine) -> "Setup":
        model, language = engine.model, engine.model.language
        named = model.folder, model.lang, language.folder.name if language.folder else None
        return cls(*named, model.settings, engine.options, engine.ruleset, engine.known)

    def digest(self) -> str:
        """Changes with anything that could change a result, other than the documents."""
        parts = [
            (build(self.lang), sys.version, installed()),
            (content(self.folder), self.analyser, self.settings, self.options),
            # Sets are sorted or left out, as their order changes from run to run.
            replace(self.ruleset, disabled=frozenset()),
            self.known and sorted(self.known._by_alias.items()),
        ]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def for_cluster(self) -> "Setup":
        paths = [] if self.folder.parent == MODELS else files_under(self.folder)
        files = {
            path.relative_to(self.folder).as_posix(): path.read_bytes()
            for path in paths
            if path.suffix in _MODEL_SUFFIXES
        }
        return replace(self, files=files)

    def engine(self, scratch: Path | None = None) -> Engine:
        """One that reads the model's files anew. Those that travelled go into `scratch`."""
        folder = self.folder if self.files is None else MODELS / self.folder.name
        if self.files and scratch:
            folder = scratch
            for name, data in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)
        model = Model(folder, load_language(self.lang, self.analyser), **self.settings)
        return Engine(model, (), self.options, self.known, self.ruleset)
