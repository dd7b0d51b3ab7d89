"""A folder to work in: copies of the shipped rules, a file for the user's, a recipe, a text."""

import os
from pathlib import Path

from rcm_rules.core import files
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.resources import RULES
from rcm_rules.dsl.loading import shipped, stock_patterns
from rcm_rules.languages import entry

_RULES = """\
# Your rules. They are laid over the shipped ones by `--rules rules.rcm`.
#
# The imports are copies of the shipped rules, and an edit there takes effect at once. Deleting a
# copy only uncovers the original: to remove a rule, write `disable NAME` here.

{imports}

# A rule looks like this. Remove the # signs, and run `rcm test rules.rcm{lang}`.
#
# rule two_ferries:
#     when antecedent.head == "{word}" and anaphor.head == "{word}"
#     then never
#     example apart "{marked}"
"""


def init(folder: str | Path, lang: str = "en") -> dict[Path, bool]:
    """Make the files that the folder lacks. For each file, whether it was written."""
    if entry(lang).analyser is None:
        raise RcmError(f'"{lang}" has no rules to copy, and cannot resolve a sample text')
    contents = {Path(folder) / name: text for name, text in _contents(lang).items()}
    for parent in sorted({parent for path in contents for parent in path.parents}):
        if os.path.lexists(parent) and not parent.is_dir():
            raise RcmError(Diagnostic("this is not a folder", str(parent)))
    written = {path: not os.path.lexists(path) for path in contents}
    for path, text in contents.items():
        if written[path]:
            with files.writing(path) as stream:
                stream.write(text)
    return written


def _contents(lang: str) -> dict[str, str]:
    pack = [path for path in shipped(lang) if path not in stock_patterns(lang)]
    copies = {f"shipped/{p.parent.name}/{p.name}": p.read_text("utf-8") for p in pack}
    sample = files.read_yaml(RULES / lang / "starter.yaml")
    imports = "\n".join(f'import "{name}"' for name in copies)
    option = f" --lang {lang}" * (lang != "en")
    return {
        "rules.rcm": _RULES.format(imports=imports, lang=option, **sample),
        **copies,
        "recipe.yaml": (RULES / "recipes" / "default.yaml").read_text("utf-8"),
        "example.txt": sample["text"],
    }
