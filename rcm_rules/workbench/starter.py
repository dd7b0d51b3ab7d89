"""A folder to work in: copies of the shipped rules, a file for the user's, a recipe, a text."""

import os
from pathlib import Path

from rcm_rules.core import files
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.resources import RULES
from rcm_rules.dsl.loading import shipped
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

# By language: a word for the sample rule, its example, and a text to resolve.
_SAMPLES = {
    "en": (
        "ferry",
        "[The ferry] left at six. [The ferry] from Oban came at nine.",
        "Ina Voss, the president of Orrin Corporation, visited Oban on Monday. She said that the"
        " company would buy two ships.\n\nThe ferry left at six. The ferry from Mull came at nine,"
        " and its captain met Voss.\n",
    ),
    "zh": (
        "渡轮",
        "[渡轮]六点开走了。[渡轮]九点到了。",
        "王芳是海星公司的总裁。她星期一访问了青岛。\n\n渡轮六点开走了。渡轮九点到了。\n",
    ),
    "ja": (
        "フェリー",
        "[フェリー]は六時に出た。[フェリー]は九時に着いた。",
        "田中社長は月曜日に神戸を訪れた。新しい船を買うと述べた。\n\n"
        "フェリーは六時に出た。フェリーは九時に着いた。\n",
    ),
}


def init(folder: str | Path, lang: str = "en") -> dict[Path, bool]:
    """Make the files that the folder lacks. For each file, whether it was written."""
    entry(lang)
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
    copies = {f"shipped/{p.parent.name}/{p.name}": p.read_text("utf-8") for p in shipped(lang)}
    word, marked, text = _SAMPLES[lang]
    imports = "\n".join(f'import "{name}"' for name in copies)
    option = f" --lang {lang}" * (lang != "en")
    return {
        "rules.rcm": _RULES.format(imports=imports, lang=option, word=word, marked=marked),
        **copies,
        "recipe.yaml": (RULES / "recipes" / "default.yaml").read_text("utf-8"),
        "example.txt": text,
    }
