"""What training did, and how good the model is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rcm_rules.core.document import Record
from rcm_rules.core.plurals import counted
from rcm_rules.engine.model import Model, fingerprint
from rcm_rules.training.comparison import ModelComparison, is_worse


@dataclass
class Summary:
    documents: int
    unlabelled: int  # of those, the documents with no chains, which teach nothing of coreference
    mentions: int
    familiar: int  # documents that the starting model was trained on, which no fold can unlearn
    rules: int = 0
    disabled: list[str] = field(default_factory=list)
    first_pass: float = 0.0  # CoNLL F1 out of fold, without singletons
    rival: str | None = None  # the "starting" or the "embedded" model
    # With the rival, before rules are mined.
    comparisons: list[ModelComparison] = field(default_factory=list)
    restored: bool = False  # the starting model's first pass did better, and was kept

    @classmethod
    def of(cls, corpus: Sequence[Record], start: Model | None) -> "Summary":
        return cls(
            len(corpus),
            sum(not record.chains.entity for record in corpus),
            sum(len(record.document.mentions or ()) for record in corpus),
            sum(fingerprint(record.document) in start.seen for record in corpus) if start else 0,
        )

    def __str__(self) -> str:
        text = f"trained on {self.documents:,} documents with {self.mentions:,} mentions"
        text += f" (no chains in {counted(self.unlabelled, 'document')})" if self.unlabelled else ""
        text += f"; {counted(self.rules, 'rule')} mined"
        text += f"; the first pass scores {100 * self.first_pass:.1f} CoNLL F1"
        text += " under cross-validation"
        if self.familiar:
            known = counted(self.familiar, "document")
            text += f", which is too good: the starting model knew {known}"
        text += f"; disabled {', '.join(self.disabled)}" if self.disabled else ""
        if self.comparisons:
            text += f"\nOn held-out documents, the new weights against the {self.rival} model:"
            text += "".join(f"\n  {comparison}" for comparison in self.comparisons)
        if self.restored:
            text += "\nSo the model keeps the starting weights and threshold."
            text += " It takes more documents to better them."
        elif self.comparisons and is_worse(self.comparisons):
            text += "\nThe embedded model does better. Adapt it with --start-from."
        return text
