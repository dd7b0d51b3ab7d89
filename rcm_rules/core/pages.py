"""The one way that HTML is made: Jinja templates, in which users' text is always escaped."""

from pathlib import Path
from typing import Any

import jinja2


def templates(folder: Path, **helpers: Any) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(helpers)
    return environment
