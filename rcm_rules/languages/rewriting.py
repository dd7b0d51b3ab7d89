"""What rewriting asks of a language, whose folder has it as `rewriting.REWRITER`."""

from abc import ABC, abstractmethod
from collections.abc import Container, Mapping
from importlib import import_module
from importlib.util import find_spec

from rcm_rules.core.document import Document, Mention
from rcm_rules.core.errors import RcmError
from rcm_rules.core.marking import Mark
from rcm_rules.engine.naming import Wording
from rcm_rules.languages import LANGUAGES, entry


class Rewriter(ABC):
    """Each method gives None where it is in doubt. `near`: a mention, with its neighbours."""

    def __init__(
        self, document: Document, entity: Mapping[str, str], quoted: Container[int]
    ) -> None:
        """`entity` is by mention id, and `quoted` holds the offsets that lie in quotations."""
        self.document, self.text, self.entity, self.quoted = document, document.text, entity, quoted

    @abstractmethod
    def replace(self, mention: Mention, source: Wording, near: list[Mention]) -> Mark[str] | None:
        """What to write in the mention's place."""

    @abstractmethod
    def note(self, mention: Mention, source: Wording, near: list[Mention]) -> Mark[str] | None:
        """What to write after the mention, to annotate it."""

    @abstractmethod
    def subject(self, place: int, source: Wording) -> str | None:
        """What to insert before a predicate whose subject is omitted."""


def can_rewrite(code: str) -> bool:
    return code in LANGUAGES and find_spec(f"{__package__}.{code}.rewriting") is not None


def load_rewriter(code: str) -> type[Rewriter]:
    entry(code)
    if not can_rewrite(code):
        raise RcmError(f'references cannot be replaced in "{code}"')
    rewriter: type[Rewriter] = import_module(f"{__package__}.{code}.rewriting").REWRITER
    return rewriter
