"""The known formats, one line each. A format's module is imported when it is first used.

A module may define:

- `read(source)`, which yields a Record for each document and an RcmError for each bad one;
- `write(records, stream, losses)`, or `write_folder(records, folder, losses)`;
- `HOLDS`, the keys of `losses.CONTENTS` that its writer keeps. The rest is counted for it.
  A display, which is not meant to be read back, leaves `HOLDS` out.

A layout may have `left_behind(format)`, which counts what the file held and a record does not.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean


class Format(NamedTuple):
    reader: str | None  # a module, relative to this package if it starts with a dot
    writer: str | None
    suffixes: tuple[str, ...] = ()  # where formats share one, the first is the default
    sign: str | None = None  # a pattern that tells the format from the start of a file


_CONLL_SIGN = r"\A\s*# ?begin document"
_CONLLU_SIGN = r"\A\s*(#.*+\s++)*+1(-\d+)?(\t[^\t\n]+){9}"
_EMAIL_SIGN = r"(?i)\A(?=[\w-]+:)(?:.*\S.*\n)*?(?:MIME-Version|Message-ID|Received):"

_JSON = (".jsonl", ".json", ".ndjson", ".jsonlines")

FORMATS = {
    "json": Format(".dialects", None, _JSON, r'\A\s*(\{|\[\s*\{\s*")'),  # any of the next four
    "jsonl": Format(".jsonl", ".jsonl", _JSON),
    "e2e": Format(".e2e", ".e2e", _JSON),
    "fastcoref": Format(".fastcoref", ".fastcoref", _JSON),
    "dygie": Format(".dygie", ".dygie", _JSON),
    "brat": Format(".brat", ".brat_writer", (".ann",)),
    "ace": Format(".ace", None, (".apf.xml", ".sgm")),
    "muc": Format(".muc", None, (".sgm", ".sgml", ".muc"), r"(?i)<COREF\s"),
    "csv": Format(".delimited", None, (".csv",)),
    "tsv": Format(".delimited", None, (".tsv",)),
    "gap": Format(".gap", ".gap", (".tsv",), r"(?i)\A\s*.*\t[ \"]*Pronoun[-_ ]offset"),
    "conll": Format(".conll", ".conll", (".conll", "_conll"), _CONLL_SIGN),
    "conllu": Format(".conllu", ".conllu_writer", (".conllu", ".conll"), _CONLLU_SIGN),
    "knp": Format(".knp.reader", None, (".knp",), r"\A\s*# S-ID:"),
    "gda": Format(".gda", None, (".gda", ".gda.xml"), r"<gda[\s>]"),
    "text": Format(".plain", None, (".txt", ".text")),
    "plain": Format(".plain", None),
    "markdown": Format(".plain", None, (".md", ".markdown")),
    "html": Format(".plain", None, (".html", ".htm", ".xhtml")),
    "transcript": Format(".plain", None),
    "vtt": Format(".plain", None, (".vtt", ".srt")),
    "email": Format(".mailboxes", None, (".eml",), _EMAIL_SIGN),
    "mbox": Format(".mailboxes", None, (".mbox", ".mbx"), r"\AFrom \S+ .*\d.*\n[\w-]+:"),
}


def names(role: str) -> list[str]:
    """The formats that have a "reader", or those that have a "writer"."""
    return [name for name, format in FORMATS.items() if getattr(format, role)]


def claiming(file_name: str, role: str) -> list[str]:
    """The formats that use this file's suffix."""
    return [name for name in names(role) if file_name.lower().endswith(FORMATS[name].suffixes)]


def load(name: str, role: str) -> ModuleType:
    known = names(role)
    if name not in known:
        hint = did_you_mean(name, known) or f"choose from {', '.join(known)}"
        raise RcmError(Diagnostic(f'there is no {role} for the format "{name}"', hint=hint))
    return import_module(getattr(FORMATS[name], role), __package__)
