"""A person's answers on pairs of mentions. They name text, not rules, so they outlive edits."""

import json
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from rcm_rules.core import files
from rcm_rules.core.document import Document, Span
from rcm_rules.core.errors import Diagnostic, RcmError

ANSWERS = ("yes", "no", "skip")


class JudgedPair(NamedTuple):
    digest: str  # of the document's text
    antecedent: Span
    anaphor: Span

    @classmethod
    def of(cls, document: Document, antecedent: Span, anaphor: Span) -> "JudgedPair":
        return cls(
            text_digest(document), *(in_original(document, s) for s in (antecedent, anaphor))
        )


def in_original(document: Document, span: Span) -> Span:
    """Judgments count in the user's own text, so they hold however its prose is found."""
    original = document.original
    return (original.starts[span[0]], original.ends[span[1] - 1]) if original else span


def text_digest(document: Document) -> str:
    """Unlike a fingerprint it minds white space, as offsets do."""
    return blake2b(
        (document.original or document).text.encode(errors="surrogatepass"), digest_size=8
    ).hexdigest()


@dataclass
class Judgments:
    """A file of JSON lines, in which a later answer on a pair replaces an earlier one."""

    path: Path
    answers: dict[JudgedPair, str] = field(default_factory=dict)

    @classmethod
    def load(cls, path: str | Path, *, missing_ok: bool = False) -> "Judgments":
        judgments = cls(Path(path))
        if missing_ok and not judgments.path.exists():
            return judgments
        for number, line in enumerate(files.read_text(judgments.path).split("\n"), 1):
            try:
                judgments.answers.update([_parsed(line)] if line.strip() else [])
            except (ValueError, KeyError, TypeError):
                hint = '`rcm review` writes "digest", "antecedent", "anaphor" and "corefer"'
                fault = Diagnostic("this line is not a judgment", str(path), number, hint=hint)
                raise RcmError(fault) from None
        return judgments

    def record(self, document: Document, antecedent: Span, anaphor: Span, answer: str) -> None:
        """Save an answer at once. The document's id and the words are there for people."""
        if answer not in ANSWERS:
            raise RcmError(f"an answer is one of {', '.join(ANSWERS)}, not {answer!r}")
        pair = JudgedPair.of(document, antecedent, anaphor)
        words = [document.text[start:end] for start, end in (antecedent, anaphor)]
        line = {"document": document.id, "words": words, "corefer": answer, **pair._asdict()}
        added = json.dumps(line, ensure_ascii=False)
        files.edit(self.path, lambda text: f"{text.rstrip()}\n{added}\n".lstrip("\n"), new="")
        self.answers[pair] = answer


def _parsed(line: str) -> tuple[JudgedPair, str]:
    data = json.loads(line)
    (a, b), (c, d) = data["antecedent"], data["anaphor"]
    offsets = all(type(offset) is int and 0 <= offset < 2**31 for offset in (a, b, c, d))
    if not (offsets and data["corefer"] in ANSWERS and 0 <= int(data["digest"], 16) < 2**64):
        raise ValueError(line)
    return JudgedPair(data["digest"], (a, b), (c, d)), data["corefer"]
