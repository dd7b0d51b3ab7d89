"""The folder of a model in training, and the rule files that go into it."""

import re
import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from rcm_rules.core import files
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.resources import RULES
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.dsl.loading import is_stock, lay, shipped, stock_patterns
from rcm_rules.dsl.merging import merge
from rcm_rules.dsl.parser import parse
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.syntax import Import, Rule, Words
from rcm_rules.dsl.word_files import as_table
from rcm_rules.engine.recipe import Recipe
from rcm_rules.training.tuning import DISABLING

MINED = "mined.rcm"
_MANIFEST = "files"


@contextmanager
def model_folder(path: Path) -> Iterator[Path]:
    """A draft that replaces `path` if the block ends well. What a person put there stays."""
    if path.is_dir() and any(path.iterdir()) and not _is_model(path):
        message = "this folder is not empty, and holds no model to replace"
        raise RcmError(Diagnostic(message, str(path), hint="name a new one"))
    if (path / "rules").is_symlink():
        message = "training would replace this link"
        raise RcmError(
            Diagnostic(message, str(path / "rules"), hint="name its target with --rules")
        )
    with files.writing_folder(path) as draft:
        yield draft
        fresh = {_name(f, draft): _digest(f) for f in sorted(draft.rglob("*")) if f.is_file()}
        if path.exists():
            _keep_changes(path, draft, fresh)
        save_part(draft, _MANIFEST, {"digests": fresh})
    for fault in lay([_rule_files(path)]).faults:
        warnings.warn(f"mend this before you use the model: {fault}", stacklevel=3)


def _is_model(folder: Path) -> bool:
    """Other tools have a model.json too."""
    return all((folder / name).is_file() for name in ("model.json", "first-pass.json"))


def _rule_files(model: Path) -> list[Path]:
    return [
        *stock_patterns(load_part(model, "model")[0]["lang"]),
        *sorted(model.glob("rules/*.rcm")),
    ]


def _keep_changes(folder: Path, draft: Path, fresh: dict[str, str]) -> None:
    """Copy all that the last training did not write, as it is now."""
    manifest = f"{_MANIFEST}.json"
    written = load_part(folder, _MANIFEST)[0]["digests"] if (folder / manifest).exists() else {}
    # Weights and settings are replaced, whatever was done to them.
    replaced = {
        name for name in [*written, *fresh, manifest] if not name.endswith((".rcm", ".tsv"))
    }
    for name in fresh.keys() - written.keys() if written else ():
        if name in replaced and (folder / name).is_file():  # a person's, under a name that we need
            shutil.copy2(folder / name, draft / f"{name}.yours")
    rule_files = {_name(file, folder): file for file in folder.glob("rules/*.rcm") if file.exists()}
    for name, file in sorted(rule_files.items(), key=lambda item: item[0] == f"rules/{MINED}"):
        origin = written.get(name)
        if origin is None and name not in fresh:
            # If it was also built in with --rules, the copy would hide later edits.
            for copy in (copy for copy in fresh if fresh[copy] == _digest(file)):
                (draft / copy).unlink(missing_ok=True)
        elif (origin == _digest(file) and not file.is_symlink()) or _keep_edits(
            file, origin or "", draft, fresh
        ):
            replaced.add(name)

    def ignored(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if _name(Path(parent, name), folder) in replaced]

    shutil.copytree(folder, draft, symlinks=True, ignore=ignored, dirs_exist_ok=True)


def _keep_edits(file: Path, origin: str, draft: Path, fresh: dict[str, str]) -> bool:
    """Put an edited rule file in force in its successor's place. False if it has none."""
    successors = [f"rules/{MINED}"] if file.name == MINED else []
    successors += [name for name in fresh if fresh[name] in (origin, _digest(file))]
    successors += [name for name in fresh if _unnumbered(Path(name)) == _unnumbered(file)]
    if not successors or not (new := draft / successors[0]).exists():
        return False
    if new.name == MINED and not file.is_symlink() and _mine_into(file, new):
        return True
    if fresh[successors[0]] == _digest(file):  # the model started from itself
        fresh[successors[0]] = origin
    if fresh[successors[0]] != origin:
        new.rename(unused := new.with_name(f"{new.name}.new"))
        message = f"your edits stay in force, and what training wrote is in {unused.name}"
        warning = Diagnostic(message, str(file.with_name(new.name)), severity="warning")
        warnings.warn(str(warning), stacklevel=1)
    new.unlink(missing_ok=True)
    shutil.copy2(file, new, follow_symlinks=False)
    return True


def _mine_into(edited: Path, new: Path) -> bool:
    """As `rcm mine` does. False if the edited file has faults."""
    fresh = parse(files.read_text(new), new)
    mined = [rule for rule in fresh.statements if isinstance(rule, Rule)]
    own = [path for path in _rule_files(edited.parents[1]) if path != edited]
    beneath = [sorted(set(new.parent.glob("*.rcm")) - {new})]
    try:
        text = DISABLING.sub("", files.read_text(edited)) + "".join(DISABLING.findall(fresh.text))
        text = merge(text, edited, mined, [own, *beneath])[0]
    except RcmError:
        return False
    files.edit(new, lambda _: text)
    return True


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _unnumbered(path: Path) -> str:
    return re.sub(r"^(\d\d-)+", "", path.name)


def _digest(path: Path) -> str:
    data = path.read_bytes()  # a checkout may have changed a rule file's line ends
    return sha256(data.replace(b"\r\n", b"\n") if path.suffix == ".rcm" else data).hexdigest()[:16]


def general_rules(lang: str, recipe: Recipe) -> list[Path]:
    """The shipped rules that suit any first pass, or those of the paper alone."""
    if recipe.rules == "paper":
        return [*stock_patterns(lang), RULES / "paper" / "paper.rcm"]
    return [path for path in shipped(lang) if path.name != MINED]


def copy_rules(folder: Path, base: Sequence[Path], own: Sequence[Path]) -> None:
    """The `base` rules, then the user's, with their imports and their word lists."""
    stack = lay([base, own])
    if stack.faults:
        raise RcmError(*stack.faults)
    for number, file in enumerate((f for f in stack.files if not is_stock(f.path)), 1):
        text, stem = file.text, Path(_unnumbered(Path(file.path))).stem
        for statement, (start, end) in reversed(
            list(zip(file.statements, file.spans, strict=True))
        ):
            if isinstance(statement, Import):  # the imported file is copied too, before this one
                text = f"{text[:start]}# {show(statement)}\n{text[end:]}"
            elif isinstance(statement, Words) and statement.source is not None:
                listed = _copy_words(statement, folder / "rules")
                text = text[:start] + show(replace(statement, source=listed)) + text[end:]
        name = f"{number:02}-{stem}.rcm"
        with files.writing(folder / "rules" / name) as stream:
            stream.write(text)


def _copy_words(words: Words, folder: Path) -> str:
    """Its name holds a digest, so that no later training replaces a list that a kept rule reads."""
    table = as_table(words.words)
    name = f"words/{words.name}-{sha256(table.encode()).hexdigest()[:8]}.tsv"
    with files.writing(folder / name) as stream:
        stream.write(table)
    return name
