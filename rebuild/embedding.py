"""Putting a trained model where the package finds it."""

import shutil
from pathlib import Path

from rcm_rules.core.resources import MODELS, RULES
from rcm_rules.languages import load_model
from rcm_rules.training.folder import MINED


def embed(folder: Path, lang: str) -> None:
    """Make a trained model the embedded one. Its mined rules go to the language's pack."""
    model = load_model(folder)
    shutil.move(folder / "rules" / MINED, RULES / lang / MINED)
    shutil.rmtree(folder / "rules")
    (folder / "files.json").unlink()
    model.parts.remove("rules")
    model.save()
    shutil.rmtree(MODELS / lang, ignore_errors=True)
    shutil.move(folder, MODELS / lang)
