"""A resolved document, as Python code sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rcm_rules.core.document import Entity, Link, Mention, Record, Relation
from rcm_rules.core.errors import RcmError
from rcm_rules.engine.naming import group
from rcm_rules.engine.results import without_singletons
from rcm_rules.formats import jsonl
from rcm_rules.rewriting import Rewritten, Style

if TYPE_CHECKING:
    from rcm_rules.output.triples import Triple


@dataclass(slots=True)
class Result(Record):
    """A resolved document. Offsets count characters of `text`, end exclusive."""

    lang: str = "en"

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def mentions(self) -> list[Mention]:
        return self.document.mentions or []

    @property
    def relations(self) -> list[Relation]:
        return self.document.relations or []

    @property
    def entities(self) -> list[Entity]:
        return self.chains.entities

    @property
    def links(self) -> dict[str, Link]:
        """By the anaphor's id: its antecedent, its scores and the rules that fired."""
        return self.chains.links

    def clusters(self, *, singletons: bool = False) -> list[list[Mention]]:
        groups = group(self.document, self.chains.entity).values()
        return [mentions for mentions in groups if singletons or len(mentions) > 1]

    def without_singletons(self) -> "Result":
        """Without the mentions that stand alone, but for the arguments of relations."""
        lean = without_singletons(self)
        return Result(lean.document, lean.chains, self.lang, layout=self.layout)

    def words(self, mention: Mention) -> str:
        return self.text[mention.start : mention.end]

    def token_span(self, mention: Mention) -> tuple[int, int]:
        """The mention's tokens, counted through the document, end exclusive."""
        from rcm_rules.core.heads import token_range

        if self.document.tokens is None:
            raise RcmError("this result has no tokens")
        return token_range(self.document.tokens, mention.start, mention.end)

    def rewritten(
        self, *, min_score: float | None = None, pronouns_only: bool = False, annotate: bool = False
    ) -> Rewritten:
        """The text with the references that are sure enough replaced, and the edits that did it."""
        from rcm_rules.rewriting.edits import rewrite

        return rewrite(self, self.lang, Style(min_score, pronouns_only, annotate))

    def resolved_text(self, **options: Any) -> str:
        """The text of `rewritten`, with the same options."""
        return self.rewritten(**options).text

    def triples(self, *, everything: bool = False) -> list["Triple"]:
        """The facts between named entities that are probably true, or else all relations."""
        from rcm_rules.output.triples import triples

        return triples(self, everything=everything)

    def to_dict(self) -> dict[str, Any]:
        """The object that `rcm resolve` writes as a JSON line."""
        return jsonl.to_dict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], lang: str = "en") -> "Result":
        record = jsonl.from_dict(dict(data))
        return cls(record.document, record.chains, lang)

    def __repr__(self) -> str:
        clusters = [[self.words(mention) for mention in cluster] for cluster in self.clusters()]
        return f"Result({self.document.id!r}, clusters={clusters})"

    def _repr_html_(self) -> str:
        from rcm_rules.output.html import fragment

        return fragment(self, self.lang)
