"""From what a person asks about, by id, words or offsets, to the pairs that answer it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from rcm_rules.core.document import Mention, Span
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.dsl.syntax import Rule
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
        named = rules_named(explainer.engine, self.rules)
        asked = [rule for rule in named if isinstance(rule, Rule)]
        staged = [rule for rule in named if not isinstance(rule, Rule)]
        absent = [
            explainer.absent(m, staged) for m in _absent(explainer, self.mention, bool(staged))
        ]
        try:
            every = range(len(explainer.phrases))
            rows = every if self.mention is None else select(explainer, self.mention)
        except NoSuchMention:
            if not absent:
                raise
            return absent
        if self.antecedent is None:
            shown = {row: explainer.best(row, self.top, asked) for row in rows}
        else:
            shown = _pairs(rows, select(explainer, self.antecedent), self.top)
        found = [explainer.mention(row, others, asked, staged) for row, others in shown.items()]
        found += [each for each in absent if each.mention.id and self.antecedent is None]
        if self.mention is None and staged and not asked:  # only where those rules fired
            found = [e for e in found if any(n.fired and n.rule in self.rules for n in e.notes)]
        elif self.mention is None:
            found = [each for each in found if each.pairs or each.notes]
        return sorted(found, key=lambda each: (each.mention.start, -each.mention.end))


def _absent(explainer: Explainer, selector: Selector | None, any_words: bool) -> list[Mention]:
    """The dropped mentions that are asked about; failing those, the bare words."""
    dropped, text = explainer.stages.dropped, explainer.result.document.text
    if selector is None:
        return dropped
    words = _spelt(selector)
    rows = _matching(list(map(explainer.phrase, dropped)), dropped, text, words)
    if not rows and any_words and words and words in text:
        return [Mention("", text.index(words), text.index(words) + len(words))]
    return [dropped[row] for row in rows]


def _spelt(selector: Selector) -> str:
    if isinstance(selector, Mention):
        return selector.id
    return selector if isinstance(selector, str) else "-".join(map(str, selector))


def _nth(selector: str, matching: Callable[[str], list[int]]) -> list[int]:
    rows = matching(selector)
    if not rows and (nth := re.fullmatch(r"(.+)#([1-9][0-9]{0,8})", selector, re.DOTALL)):
        rows = matching(nth[1])[int(nth[2]) - 1 :][:1]
    return rows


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
    phrases, selector = explainer.phrases, _spelt(selector)
    mentions, text = explainer.pairs.mentions.mentions, explainer.result.document.text
    rows = _nth(selector, partial(_matching, phrases, mentions, text))
    if not rows:
        document = explainer.result.document
        message = f'document "{document.id}" has no mention "{selector}"'
        hint = _hint(selector, phrases, document.text)
        raise NoSuchMention(Diagnostic(message, document.path, document.line or 1, hint=hint))
    return rows


def _matching(
    phrases: Sequence[Phrase], mentions: Sequence[Mention], text: str, selector: str
) -> list[int]:
    """An id comes before offsets, those before the exact words, and those before a head."""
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
