"""A model: a folder of arrays, JSON and rule files. Its parts load when they are first used."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

from rcm_rules.analysis.language import Language
from rcm_rules.analysis.protocols import MentionFinder
from rcm_rules.core import guard
from rcm_rules.core.calibration import MIN_SCORE, Calibration
from rcm_rules.core.document import Document
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.dsl.loading import beneath_every_model, shipped
from rcm_rules.engine.first_pass.models import FirstPass, load_first_pass
from rcm_rules.engine.recipe import Recipe, load_recipe, setting_faults
from rcm_rules.engine.rescoring.rescorer import Rescorer, RuleWeights
from rcm_rules.engine.search.antecedents import SEARCHES, Search
from rcm_rules.relations.mapping import LabelMapping, Target
from rcm_rules.relations.protocols import RelationTagger

CALIBRATION = "calibration"


def fingerprint(document: Document) -> str:
    """Tells a text again, however it is spaced, without storing it."""
    letters = "".join(document.text.split()).encode(errors="replace")
    return blake2b(letters, digest_size=6).hexdigest()


@dataclass
class Model:
    folder: Path
    language: Language
    recipe: Recipe
    threshold: float = 0.0  # in log-odds
    # Where a `never` forbids one of two links, a heuristic's link is kept before a guess, and a
    # name or noun that loses its best candidate takes the next only if that is a clear one.
    cautious: bool = False
    # Multiplies the weights of the model's pinned corrections. A better first pass needs them less.
    correction_scale: float = 1.0
    symmetric: list[str] = field(default_factory=list)  # relation labels
    mapping: Mapping[str, Target] = field(default_factory=dict)
    # The optional parts that the folder holds: rules, tagger, front-end, rescorer, tournament.
    parts: list[str] = field(default_factory=list)
    # By fingerprint, the fold of each training document.
    seen: Mapping[str, int] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, Any]:
        """The fields that mean the same on any machine."""
        return {name: getattr(self, name) for name in _SETTINGS}

    def save(self) -> None:
        # The files' content is stored with the model; their paths would mean nothing elsewhere.
        recipe = asdict(self.recipe) | {"ontology": None, "mapping": None}
        language = {"lang": self.lang, "analyser": self.language.analyser_stamp}
        save_part(self.folder, "model", language | self.settings | {"recipe": recipe})

    def without_fold(self, fold: int) -> "Model":
        """The model whose first pass and relation tagger never saw the fold."""
        return replace(self, folder=self.folder / "folds" / str(fold))

    @property
    def lang(self) -> str:
        return self.language.code

    @property
    def rule_files(self) -> list[Path]:
        if "rules" not in self.parts:
            return shipped(self.lang)
        if not (folder := self.folder / "rules").is_dir():
            raise RcmError(Diagnostic("this folder of the model is missing", str(folder)))
        return [*beneath_every_model(self.lang), *sorted(folder.glob("*.rcm"))]

    @property
    def label_mapping(self) -> LabelMapping:
        return LabelMapping(self.mapping)

    @cached_property
    def first_pass(self) -> FirstPass:
        return load_first_pass(self.folder)

    @cached_property
    def calibration(self) -> Calibration | None:
        if not (self.folder / f"{CALIBRATION}.json").is_file():
            return None
        stored = load_part(self.folder, CALIBRATION)[0]
        return Calibration(dict(stored["weights"]), stored.get("min_score", MIN_SCORE))

    @cached_property
    def search(self) -> Search:
        if "tournament" not in self.parts:
            return SEARCHES[self.recipe.search]
        from rcm_rules.engine.search.tournament import Tournament

        return Tournament.load(self.folder)

    @cached_property
    def tagger(self) -> RelationTagger | None:
        if "tagger" not in self.parts:
            return self.language.neighbours() if self.recipe.relation_tagger == "knn" else None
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
        from rcm_rules.engine.rescoring.paper import PaperRescorer

        return PaperRescorer.load(self.folder)


_SETTINGS = [each.name for each in fields(Model) if each.name not in ("folder", "language")]


def read_settings(folder: Path) -> dict[str, Any]:
    """A model's settings, with its "lang", and its "analyser" if it is later than version 1."""
    if not (folder / "model.json").is_file():
        message = "this is not a model: it has no model.json"
        raise RcmError(Diagnostic(message, str(folder), hint="`rcm train` makes one"))
    for arrays in folder.glob("*.npz"):  # which only other processes may come to read
        for part in (arrays, arrays.with_suffix(".json")):
            guard.reads(part, lasting=True)
    settings, place = load_part(folder, "model")[0], str(folder / "model.json")
    if faults := [Diagnostic(text, place, 1, hint=hint) for text, hint in _faults(settings)]:
        raise RcmError(*faults)
    settings["recipe"] = replace(load_recipe(), **settings["recipe"])
    settings["mapping"] = {label: Target(*to) for label, to in settings["mapping"].items()}
    return settings


def _faults(settings: Mapping[str, Any]) -> Iterator[tuple[str, str | None]]:
    """What an edit by hand, or a later rcm, may have left in model.json."""
    for key in sorted(settings.keys() - {"lang", "analyser", *_SETTINGS}):
        yield f'a model has no setting "{key}"', "remove it, or upgrade rcm"
    if not isinstance(settings["lang"], str):
        yield "lang is the code of a language", None
    stamp = settings.get("analyser") or ["", ""]
    if not isinstance(stamp, list) or list(map(type, stamp)) != [str, str]:
        yield "analyser is a name and a digest", None
    if type(settings["threshold"]) not in (int, float):
        yield "threshold is a number, in log-odds", None
    if type(scale := settings.get("correction_scale", 1)) not in (int, float) or scale <= 0:
        yield "correction_scale is a number above 0", None
    for key, value in settings["recipe"].items():
        yield from setting_faults(key, value)
