"""Telling one installation of rcm from another, by content: a version number may not change."""

import hashlib
import os
import sys
from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rcm_rules.core.errors import Diagnostic
from rcm_rules.core.resources import DATA, GRAMMAR, MODELS, RULES
from rcm_rules.languages import LANGUAGES


class Build(NamedTuple):
    """All that decides a language's results and does not travel to a worker."""

    lang: str
    code: str  # with the word lists
    models: str
    packages: tuple[str, ...]

    def objection(self, theirs: "Build", worker: str) -> Diagnostic | None:
        if theirs.code != self.code:
            what = "another version of rcm"
        elif theirs.models != self.models:
            what = f'another embedded model for "{self.lang}"'
        elif theirs.packages != self.packages:
            what = f"{_listed(theirs.packages)} in place of {_listed(self.packages)}"
        else:
            return None
        hint = "install the same build everywhere, and start the workers again"
        return Diagnostic(f"the worker {worker} has {what}", hint=hint)


@cache
def build(lang: str) -> Build:
    foreign = {path for path in MODELS.iterdir() if not path.name.startswith(lang)}
    packages = [name for name in installed() if name.startswith(LANGUAGES[lang].packages)]
    return Build(lang, code(), content(MODELS, foreign), tuple(packages))


@cache
def code() -> str:
    return content(DATA.parent, {MODELS, GRAMMAR, RULES}) + content(GRAMMAR) + content(RULES)


@cache
def installed() -> list[str]:
    """The name and version of each package."""
    found = {path.stem.lower() for place in sys.path for path in Path(place).glob("*.dist-info")}
    return sorted(found)


def content(folder: Path, skipped: Container[Path] = ()) -> str:
    """A digest of a folder's files. Rule files are left out, as the rules in force travel."""
    digest, depth = hashlib.sha256(), len(folder.parts)
    for path in files_under(folder, skipped):
        if path.suffix != ".rcm" or path.name == "words.rcm":  # the English analyser reads that one
            data = path.read_bytes()
            if path.suffix != ".npz":  # a checkout may have changed its line ends
                data = data.replace(b"\r\n", b"\n")
            digest.update(ascii((path.parts[depth:], len(data))).encode())
            digest.update(data)
    return digest.hexdigest()


def files_under(folder: Path, skipped: Container[Path] = ()) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        visible = (name for name in folders if not name.startswith((".", "__pycache__")))
        folders[:] = sorted(name for name in visible if Path(parent, name) not in skipped)
        place = Path(parent)
        found += [place / name for name in sorted(names) if not name.startswith(".")]
    return [path for path in found if path.is_file()]


def _listed(packages: tuple[str, ...]) -> str:
    return ", ".join(packages) or "no analyser package"
