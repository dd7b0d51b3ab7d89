"""A recipe: which implementation each stage uses. rules/recipes/default.yaml explains each."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.files import read_text, read_yaml
from rcm_rules.core.resources import RULES
from rcm_rules.core.yaml_nodes import locate

_FOLDER = RULES / "recipes"
_RANGES = {
    "window": (1, 1000),
    "epochs": (0.1, 1000),
    "folds": (2, 20),
    "reliability": (0, 1),
    "support": (1, 10**9),
    "lower_bound": (0, 1),
    "least_weight": (0, 10),
    "corrections": (0, 1000),
}


@dataclass(frozen=True)
class Recipe:
    mention_finder: Literal["analyser", "nymble"]
    window: int
    first_pass: Literal["ranker", "bilinear", "maxent"]
    without: list[str]
    epochs: float
    train_on: list[str]
    search: Literal["best_first", "closest_first", "tournament"]
    drop_harmful_heuristics: bool
    relation_tagger: Literal["default", "knn"]
    ontology: str | None
    mapping: str | None
    inherit_relations: bool
    rescorer: Literal["weights", "paper"]
    folds: int
    templates: list[str]
    reliability: float
    support: int
    lower_bound: float
    beat_base_rate: bool
    least_weight: float
    corrections: int


def load_recipe(name_or_path: str | Path | Recipe = "default") -> Recipe:
    """A shipped recipe or a YAML file, laid over `default` or over the one that it `extends`."""
    if isinstance(name_or_path, Recipe):
        return name_or_path
    path = locate(name_or_path, _FOLDER, "recipe")
    own = read_yaml(path) or {}
    if not isinstance(own, dict):
        raise RcmError(Diagnostic("a recipe is a list of `setting: value` lines", str(path), 1))
    lines = [line.partition(":")[0].strip() for line in read_text(path).splitlines()]
    faults = [
        Diagnostic(message, str(path), lines.index(key) + 1 if key in lines else 1, hint=hint)
        for key, value in own.items()
        for message, hint in setting_faults(str(key), value)
    ]
    if faults:
        raise RcmError(*faults)
    for key in ("ontology", "mapping"):
        if own.get(key) and (path.parent / own[key]).is_file():
            own[key] = str(path.parent / own[key])
    base = read_yaml(_FOLDER / f"{own.pop('extends', 'default')}.yaml")
    return Recipe(**(read_yaml(_FOLDER / "default.yaml") | base | own))


def setting_faults(key: str, value: Any) -> Iterator[tuple[str, str | None]]:
    """A message and a hint for each thing wrong with one setting."""
    types: dict[str, Any] = {field.name: field.type for field in fields(Recipe)}
    types["extends"] = Literal["default", "paper"]
    if key not in types:
        yield f'a recipe has no setting "{key}"', did_you_mean(key, types)
    elif get_origin(types[key]) is Literal:
        if value not in (choices := get_args(types[key])):
            yield f"{key} is one of {', '.join(choices)}", did_you_mean(str(value), choices)
    elif key in _RANGES:
        low, high = _RANGES[key]
        if type(value) not in (int, types[key]) or not low <= value <= high:
            sort = "a whole number" if types[key] is int else "a number"
            yield f"{key} is {sort} from {low} to {high}", None
    elif types[key] is bool:
        if not isinstance(value, bool):
            yield f"{key} is true or false", None
    elif get_origin(types[key]) is list:
        yield from _list_faults(key, value)
    elif not isinstance(value, str | None):
        yield f"{key} is a name or a file", None


def _list_faults(key: str, value: Any) -> Iterator[tuple[str, str | None]]:
    attributes = [name.removeprefix("anaphor.") for name in ATTRIBUTES]
    known = attributes if key == "without" else ["given", "found"]
    if not isinstance(value, list) or (key == "train_on" and not value):
        yield f"{key} is a list, such as [{'rule1' if key == 'templates' else known[-1]}]", None
        return
    for word in value:
        if word not in known and key != "templates":
            yield f'{key} cannot hold "{word}"', did_you_mean(str(word), known)
