"""The folder of a model in training, and the rule files that go into it."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from rcm_rules.core import files
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.dsl.loading import lay, shipped
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.syntax import Import

MINED = "mined.rcm"
CORRECTIONS = "corrections.rcm"  # of a shipped pack that was mined in two steps
_FOR_THE_EMBEDDED = (MINED, CORRECTIONS, "repairs.rcm")
_MANIFEST = "files"


@contextmanager
def model_folder(path: Path) -> Iterator[Path]:
    """A draft that replaces `path` if the block ends well. What a person put there stays."""
    if path.is_dir() and any(path.iterdir()) and not (path / "model.json").is_file():
        message = "this folder is not empty, and holds no model to replace"
        raise RcmError(Diagnostic(message, str(path), hint="name a new one"))
    with files.writing_folder(path) as draft:
        yield draft
        save_part(draft, _MANIFEST, {"digests": _digests(draft)})
        written = (
            load_part(path, _MANIFEST)[0]["digests"]
            if (path / f"{_MANIFEST}.json").is_file()
            else {}
        )
        for name, digest in _digests(path).items():
            if digest != written.get(name) and (name not in written or name.endswith(".rcm")):
                _keep(path / name, draft / name)


def _digests(folder: Path) -> dict[str, str]:
    paths = sorted(
        p for p in folder.rglob("*") if p.is_file() and p != folder / f"{_MANIFEST}.json"
    )
    return {
        p.relative_to(folder).as_posix(): sha256(p.read_bytes()).hexdigest()[:16] for p in paths
    }


def _keep(old: Path, new: Path) -> None:
    """An edited rule file is kept beside its successor, where it has no effect."""
    while new.exists():
        new = new.with_name(f"{new.name}.edited")
    new.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(old, new)


def copy_rules(folder: Path, lang: str, own: Sequence[Path]) -> None:
    """The shipped rules that suit any first pass, then the user's, with their imports."""
    stack = lay([shipped(lang), own])
    if stack.faults:
        raise RcmError(*stack.faults)
    (folder / "rules").mkdir()
    left_out = {str(path) for path in shipped(lang) if path.name in _FOR_THE_EMBEDDED}
    for number, file in enumerate((f for f in stack.files if f.path not in left_out), 1):
        text = file.text
        for statement, (start, end) in reversed(
            list(zip(file.statements, file.spans, strict=True))
        ):
            if isinstance(statement, Import):  # the imported file is copied too, before this one
                text = f"{text[:start]}# {show(statement)}\n{text[end:]}"
        with files.writing(folder / "rules" / f"{number:02}-{Path(file.path).stem}.rcm") as stream:
            stream.write(text)
