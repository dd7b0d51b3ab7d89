"""What a user's rule files are checked against: a language, a model and an ontology."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rcm_rules.core.errors import Diagnostic
from rcm_rules.core.resources import RULES
from rcm_rules.dsl.imports import Source, identity
from rcm_rules.dsl.linting import lint
from rcm_rules.dsl.loading import Stack, shipped
from rcm_rules.dsl.syntax import RuleFile
from rcm_rules.languages import DEFAULT, LANGUAGES, load_model

if TYPE_CHECKING:
    from rcm_rules.relations.ontology import Ontology


@dataclass(frozen=True)
class Setting:
    lang: str | None = None
    model: Path | None = None  # its rules stand in for the shipped ones
    ontology: str | None = None  # without one, any relation label is accepted

    def language(self, file: Source) -> str:
        """The language of the shipped pack that a file belongs to, or else the chosen one."""
        folder = Path(identity(file)).parent
        folder = folder.parent if folder.name == "relations" else folder
        # The paper's pack takes the place of a language's.
        if folder.name in (*LANGUAGES, "paper") and folder.parent == RULES.resolve():
            return folder.name
        return self.lang or DEFAULT

    def base(self, lang: str) -> list[list[Path]]:
        """The layers under a user's files."""
        if self.model is None:
            return [shipped(lang)]
        return [load_model(self.model, self.lang).rule_files]

    def lint(
        self, files: Sequence[Source], unsaved: Mapping[str, RuleFile] | None = None
    ) -> tuple[Stack, list[Diagnostic]]:
        """Check files of one language, as one layer."""
        return lint(
            files,
            [*self.base(self.language(files[0])), [RULES / "known.rcm"]],
            self.relations,
            unsaved,
        )

    def check(self, files: Sequence[Source]) -> list[Diagnostic]:
        """Every error in the files, or if there is none, every warning."""
        groups: dict[str, list[Source]] = {}
        for file in files:
            groups.setdefault(self.language(file), []).append(file)
        return list(dict.fromkeys(d for group in groups.values() for d in self.lint(group)[1]))

    def verify(self) -> None:
        """Raise RcmError now if the model or the ontology cannot be used."""
        lint([], self.base(self.lang or DEFAULT), self.relations)

    @cached_property
    def relations(self) -> "Ontology | None":
        if self.ontology is None:
            return None
        from rcm_rules.relations.ontology import load_ontology

        return load_ontology(self.ontology)
