"""A model: a folder of arrays, JSON and rule files. Its parts load when they are first used."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

from rcm_rules.analysis.language import Language, load_language
from rcm_rules.analysis.protocols import MentionFinder
from rcm_rules.document import Document
from rcm_rules.dsl.loading import shipped
from rcm_rules.errors import Diagnostic, RcmError
from rcm_rules.first_pass.models import FirstPass, load_first_pass
from rcm_rules.recipe import Recipe, load_recipe, setting_faults
from rcm_rules.relations.mapping import LabelMapping, Target
from rcm_rules.relations.protocols import RelationTagger
from rcm_rules.rescoring.rescorer import Rescorer, RuleWeights
from rcm_rules.resources import LANGUAGES, MODELS
from rcm_rules.search.antecedents import SEARCHES, Search
from rcm_rules.storage import load_part, save_part


def fingerprint(document: Document) -> str:
    """Tells a text again, however it is spaced, without storing it."""
    letters = "".join(document.text.split()).encode(errors="replace")
    return blake2b(letters, digest_size=6).hexdigest()


@dataclass
class Model:
    folder: Path
    lang: str
    recipe: Recipe
    threshold: float = 0.0  # in log-odds
    symmetric: list[str] = field(default_factory=list)  # relation labels
    mapping: Mapping[str, Target] = field(default_factory=dict)
    # The optional parts that the folder holds: rules, tagger, front-end, rescorer, tournament.
    parts: list[str] = field(default_factory=list)
    # By fingerprint, the fold of each training document.
    seen: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: str | Path | None = None, lang: str | None = None) -> "Model":
        """The model in a folder, or the embedded one for a language."""
        if folder is None:
            folder = MODELS / load_language(lang or "en").code
        if not (Path(folder) / "model.json").is_file():
            message = "this is not a model: it has no model.json"
            raise RcmError(Diagnostic(message, str(folder), hint="`rcm train` makes one"))
        settings = load_part(Path(folder), "model")[0]
        place = str(Path(folder) / "model.json")
        if faults := [Diagnostic(text, place, 1, hint=hint) for text, hint in _faults(settings)]:
            raise RcmError(*faults)
        if lang and lang != settings["lang"]:
            message = f'this model is for "{settings["lang"]}", not "{lang}"'
            raise RcmError(Diagnostic(message, str(folder)))
        settings["recipe"] = replace(load_recipe(), **settings["recipe"])
        settings["mapping"] = {label: Target(*to) for label, to in settings["mapping"].items()}
        return cls(Path(folder), **settings)

    def save(self) -> None:
        settings = asdict(self)
        # Their content is stored above; their paths would mean nothing on another machine.
        settings["recipe"] |= {"ontology": None, "mapping": None}
        save_part(settings.pop("folder"), "model", settings)

    def without_fold(self, fold: int) -> "Model":
        """The model whose first pass and relation tagger never saw the fold."""
        return replace(self, folder=self.folder / "folds" / str(fold))

    @property
    def language(self) -> Language:
        return load_language(self.lang)

    @property
    def rule_files(self) -> list[Path]:
        if "rules" not in self.parts:
            return shipped(self.lang)
        if not (folder := self.folder / "rules").is_dir():
            raise RcmError(Diagnostic("this folder of the model is missing", str(folder)))
        return sorted(folder.glob("*.rcm"))

    @property
    def label_mapping(self) -> LabelMapping:
        return LabelMapping(self.mapping)

    @cached_property
    def first_pass(self) -> FirstPass:
        return load_first_pass(self.folder)

    @cached_property
    def search(self) -> Search:
        if "tournament" not in self.parts:
            return SEARCHES[self.recipe.search]
        from rcm_rules.search.tournament import Tournament

        return Tournament.load(self.folder)

    @cached_property
    def tagger(self) -> RelationTagger | None:
        if "tagger" not in self.parts:
            return self.language.tagger(self.recipe.relation_tagger)
        from rcm_rules.relations.knn import NearestNeighbourTagger

        return NearestNeighbourTagger.load(self.folder)

    @cached_property
    def finder(self) -> MentionFinder | None:
        """What finds mentions in the analyser's place."""
        if "front-end" in self.parts:
            from rcm_rules.analysis.nymble import FrontEnd

            return FrontEnd.load(self.folder)
        return self.language.front_end() if self.recipe.mention_finder == "nymble" else None

    @cached_property
    def rescorer(self) -> Rescorer:
        if "rescorer" not in self.parts:
            return RuleWeights()
        from rcm_rules.rescoring.paper import PaperRescorer

        return PaperRescorer.load(self.folder)


def _faults(settings: Mapping[str, Any]) -> Iterator[tuple[str, str | None]]:
    """What an edit by hand, or a later rcm, may have left in model.json."""
    for key in sorted(settings.keys() - {each.name for each in fields(Model)}):
        yield f'a model has no setting "{key}"', "remove it, or upgrade rcm"
    if settings["lang"] not in LANGUAGES:
        yield f'there is no language "{settings["lang"]}"', "upgrade rcm"
    if type(settings["threshold"]) not in (int, float):
        yield "threshold is a number, in log-odds", None
    for key, value in settings["recipe"].items():
        yield from setting_faults(key, value)
