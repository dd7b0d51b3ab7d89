"""From what a person asks about, by id, words or offsets, to the pairs that answer it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rcm_rules.core.document import Mention, Span
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.workbench.explainer import Explainer, rules_named
from rcm_rules.workbench.explanation import Explanation, Phrase

Selector = str | Span | Mention


class NoSuchMention(RcmError):
    """The document lacks what was asked about, though another may have it."""


@dataclass(frozen=True)
class Question:
    mention: Selector | None = None
    antecedent: Selector | None = None
    rules: Sequence[str] = ()
    top: int | None = 5  # candidates to show for each mention; None for all

    def __post_init__(self) -> None:
        if self.antecedent is not None and self.mention is None:
            raise RcmError("an antecedent needs the mention that it is an antecedent of")
        if self.top is not None and self.top < 1:
            raise RcmError(f"the number of candidates to show is at least 1, not {self.top}")

    def answer(self, explainer: Explainer) -> list[Explanation]:
        asked = rules_named(explainer.engine, self.rules)
        if self.mention is None:
            rows: Sequence[int] = range(len(explainer.phrases))
        else:
            rows = select(explainer, self.mention)
        if self.antecedent is None:
            shown = {row: explainer.best(row, self.top, asked) for row in rows}
        else:
            shown = _pairs(rows, select(explainer, self.antecedent), self.top)
        return [
            explainer.mention(row, antecedents, asked)
            for row, antecedents in shown.items()
            if antecedents or self.mention is not None
        ]


def _pairs(anaphors: Sequence[int], antecedents: Sequence[int], top: int | None) -> dict:
    """By anaphor, its antecedents, nearest first. Two in the wrong order change places."""
    for later, earlier in ((anaphors, antecedents), (antecedents, anaphors)):
        if found := {
            row: before[::-1][:top] for row in later if (before := [r for r in earlier if r < row])
        }:
            return found
    raise NoSuchMention("the mention and the antecedent are one and the same")


def select(explainer: Explainer, selector: Selector) -> list[int]:
    """The mentions with this id, these words or these offsets. `words#2` picks the second."""
    phrases = explainer.phrases
    if isinstance(selector, Mention):
        selector = selector.id
    elif not isinstance(selector, str):
        selector = "-".join(map(str, selector))
    rows = _matching(explainer, selector)
    if not rows and (nth := re.fullmatch(r"(.+)#([1-9][0-9]{0,8})", selector, re.DOTALL)):
        rows = _matching(explainer, nth[1])[int(nth[2]) - 1 :][:1]
    if not rows:
        document = explainer.result.document
        message = f'document "{document.id}" has no mention "{selector}"'
        hint = _hint(selector, phrases, document.text)
        raise NoSuchMention(Diagnostic(message, document.path, document.line or 1, hint=hint))
    return rows


def _matching(explainer: Explainer, selector: str) -> list[int]:
    """An id comes before offsets, those before the exact words, and those before a head."""
    phrases, text = explainer.phrases, explainer.result.document.text
    mentions = explainer.pairs.mentions.mentions
    spellings = (
        (selector, [phrase.id for phrase in phrases]),
        (selector, [f"{phrase.start}-{phrase.end}" for phrase in phrases]),
        (_plain(selector), [_plain(phrase.words) for phrase in phrases]),
        (_plain(selector), [_plain(text[slice(*m.head or (0, 0))]) for m in mentions]),
        (selector, ["∅" if phrase.kind == "zero" else None for phrase in phrases]),
    )
    for wanted, column in spellings:
        if rows := [row for row, spelt in enumerate(column) if spelt == wanted]:
            return rows
    return []


def _plain(words: str) -> str:
    return "".join(words.casefold().replace("’", "'").split())


def _hint(selector: str, phrases: Sequence[Phrase], text: str) -> str | None:
    known = {phrase.words for phrase in phrases}
    around = sorted((words for words in known if selector in words), key=lambda w: (len(w), w))
    if around:
        return f'did you mean "{around[0]}"?'
    found = "the words are there, but were not found as a mention" if selector in text else None
    return did_you_mean(selector, known) or found
