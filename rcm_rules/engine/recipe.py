"""A recipe: which implementation each stage uses. rules/recipes/default.yaml explains each."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from msgspec import Meta, ValidationError, convert

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.files import read_text, read_yaml
from rcm_rules.core.resources import RULES
from rcm_rules.core.yaml_nodes import locate

_FOLDER = RULES / "recipes"
_Share = Annotated[float, Meta(ge=0, le=1)]


@dataclass(frozen=True)
class Recipe:
    mention_finder: Literal["analyser", "nymble"]
    rules: Literal["shipped", "paper"]
    window: Annotated[int, Meta(ge=1, le=1000)]
    first_pass: Literal["ranker", "bilinear", "maxent"]
    without: list[str]
    features: dict[Literal["name", "nominal", "pronoun"], list[str]]
    epochs: Annotated[float, Meta(ge=0.1, le=1000)]
    train_on: Annotated[list[Literal["given", "found"]], Meta(min_length=1)]
    search: Literal["best_first", "closest_first", "tournament"]
    drop_harmful_heuristics: bool
    relation_tagger: Literal["default", "knn"]
    ontology: str | None
    mapping: str | None
    inherit_relations: bool
    rescorer: Literal["weights", "paper"]
    folds: Annotated[int, Meta(ge=2, le=20)]
    cross_validate: bool
    templates: list[str]
    unfiltered: list[str]
    reliability: _Share
    support: Annotated[int, Meta(ge=1)]
    lower_bound: _Share
    beat_base_rate: bool
    least_weight: Annotated[float, Meta(ge=0, le=10)]
    corrections: Annotated[int, Meta(ge=0, le=1000)]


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
        return
    try:
        convert(value, types[key])
    except ValidationError as error:
        if choices := get_origin(types[key]) is Literal and get_args(types[key]):
            yield f"{key} is one of {', '.join(choices)}", did_you_mean(str(value), choices)
        else:
            yield f"{key} cannot be {value!r}", str(error).replace("Expected", "it must be")
        return
    known = [name.removeprefix("anaphor.") for name in ATTRIBUTES]
    for name in chain(*value.values()) if key == "features" else value if key == "without" else ():
        if name not in known:
            yield f'{key} cannot hold "{name}"', did_you_mean(name, known)
