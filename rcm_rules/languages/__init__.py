"""The registry of languages. Each is a folder here, whose `language.py` puts it together.

The commands read the registry as they start, so everything else is imported late.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.resources import MODELS

if TYPE_CHECKING:
    from rcm_rules.analysis.language import Language
    from rcm_rules.engine.model import Model


class Entry(NamedTuple):
    analyser: str | None = None  # the folder among the embedded models that new models read
    version_1: tuple[str, str] | None = None  # the name and digest that such models imply
    packages: tuple[str, ...] = ()  # those that bring a part of the analyser


LANGUAGES = {
    "en": Entry("en-analyser-2", ("en-analyser", "c29ff6dd9072841f")),
    "zh": Entry("zh-analyser", ("zh-analyser", "c0457e5d7dc1c560"), ("opencc-", "rjieba-")),
    "ja": Entry(
        "ja-analyser", ("ja-analyser", "01ba0f9dfc882983"), ("ginza-", "ja_ginza-", "sudachi")
    ),
    "ud": Entry(),
}
DEFAULT = "en"


def entry(code: str) -> Entry:
    if code not in LANGUAGES:
        raise RcmError(f'there is no language "{code}"; choose from {", ".join(LANGUAGES)}')
    return LANGUAGES[code]


def load_language(code: str, analyser: str | None = None) -> "Language":
    """The language with the named analyser, or with its own."""
    return _language(code, analyser or entry(code).analyser)


@cache
def _language(code: str, analyser: str | None) -> "Language":
    module = import_module(f"{__name__}.{code}.language")
    language: Language = module.language(analyser and MODELS / analyser)
    return language


def load_model(model: str | Path | None = None, lang: str | None = None) -> "Model":
    """The model in a folder, an embedded one by its name, or the embedded one for a language."""
    from rcm_rules.engine.model import Model, read_settings

    if lang:
        entry(lang)
    folder = Path(model) if model else MODELS / (lang or DEFAULT)
    if not (model or folder.is_dir()):
        hint = f"make one with `rcm train --lang {lang}`, and name it with --model"
        raise RcmError(Diagnostic(f'no model is embedded for "{lang}"', hint=hint))
    if not (folder / "model.json").is_file() and (MODELS / folder / "model.json").is_file():
        folder = MODELS / folder
    settings = read_settings(folder)
    code, place = settings.pop("lang"), str(folder / "model.json")
    if code not in LANGUAGES:
        raise RcmError(Diagnostic(f'there is no language "{code}"', place, 1, hint="upgrade rcm"))
    if lang and lang != code:
        raise RcmError(Diagnostic(f'this model is for "{code}", not "{lang}"', str(folder)))
    name, digest = settings.pop("analyser", LANGUAGES[code].version_1) or (None, None)
    language = load_language(code, name) if name is None or (MODELS / name).is_dir() else None
    if language is None or (language.analyser_stamp or (None, None)) != (name, digest):
        message = f'the model reads the analyser "{name}" ({digest}), which this rcm lacks'
        hint = "use the rcm that trained it, or train it again"
        raise RcmError(Diagnostic(message, place, 1, hint=hint))
    return Model(folder, language, **settings)
