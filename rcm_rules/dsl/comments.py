"""Comments inside a statement, carried from one layout of it to another.

Each comment is tied to a token by the token's clause and its rank in it. Parentheses and commas
are not counted, since the canonical layout adds and drops them, and nor are `and` and `or`, which
it moves to the start of a line.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.building import Word
from rcm_rules.dsl.grammar import span, tokenize
from rcm_rules.dsl.printing import INDENT, fill, show

_CLAUSES = ("when", "then", "weight", "evidence", "refine", "example")
_PUNCTUATION = ("(", ")", ",")
_JOINERS = ("and", "or")
_Anchor = tuple[str, int, int]  # the clause's keyword, which of its kind, the token's rank


class _Notes(NamedTuple):
    above: dict[_Anchor, list[str]]
    beside: dict[_Anchor, str]


def restate(old: str, statement: s.Statement) -> str:
    """The statement in the canonical layout, with the comments of its `old` text."""
    if "#" not in old:
        return show(statement)
    notes = _notes(tokenize(old))
    words = _anchored(tokenize(show(statement)))
    # A comment can only stand between operands or words if they are on lines of their own.
    inner = _inner(words, statement)
    spread = any(a in notes.above for a in inner[1:]) or any(a in notes.beside for a in inner[:-1])
    lines = _insert(show(statement, spread=spread), notes)
    return "\n".join(_refill(lines) if isinstance(statement, s.Words) else lines)


def _anchored(words: Sequence[Word]) -> dict[_Anchor, int]:
    """The index of each token that can hold a comment."""
    anchors = {}
    seen: Counter[str] = Counter()
    clause, rank = "", 0
    for index, word in enumerate(words):
        if word in _CLAUSES:
            clause, rank = str(word), 0
            seen[clause] += 1
        if word.type != "COMMENT" and word not in _PUNCTUATION + _JOINERS:
            anchors[clause, seen[clause], rank] = index
            rank += 1
    return anchors


def _inner(anchors: dict[_Anchor, int], statement: s.Statement) -> list[_Anchor]:
    clause = "when" if isinstance(statement, s.AnyRule) else ""
    return [anchor for anchor in anchors if anchor[0] == clause]


def _notes(words: Sequence[Word]) -> _Notes:
    notes = _Notes({}, {})
    anchors = {index: anchor for anchor, index in _anchored(words).items()}
    waiting: list[str] = []
    last = anchors[0]
    for index, word in enumerate(words):
        if index in anchors:
            last = anchors[index]
            if waiting:
                notes.above[last], waiting = waiting, []
        elif word.type == "COMMENT":
            shares_line = word.place.line == words[index - 1].place.line
            if shares_line and not waiting and last not in notes.beside:
                notes.beside[last] = word.rstrip()
            else:
                waiting.append(word.rstrip())
    if waiting:
        # Only a closing parenthesis follows these.
        notes.above.setdefault(last, []).extend(waiting)
    return notes


def _insert(text: str, notes: _Notes) -> list[str]:
    words = tokenize(text)
    anchors = _anchored(words)
    above: dict[int, list[str]] = {}
    beside: dict[int, str] = {}
    for anchor, comments in notes.above.items():
        index = anchors.get(anchor, 0)  # a comment outlives its clause, above the statement
        while index and words[index - 1] in ("(", *_JOINERS) and _one_line(words, index - 1):
            index -= 1
        above.setdefault(index, []).extend(comments)
    for anchor, comment in notes.beside.items():
        if anchor not in anchors:
            above.setdefault(0, []).append(comment)
            continue
        index = anchors[anchor]
        while _one_line(words, index) and words[index + 1] in _PUNCTUATION:
            if words[index + 1] == "(" and _one_line(words, index + 1):
                break
            index += 1
        beside[index] = comment
    return _lines(text, words, above, beside)


def _one_line(words: Sequence[Word], index: int) -> bool:
    """Whether another token follows this one on its line."""
    return index + 1 < len(words) and words[index + 1].place.line == words[index].place.line


def _lines(
    text: str, words: Sequence[Word], above: dict[int, list[str]], beside: dict[int, str]
) -> list[str]:
    lines: list[str] = []
    margin = ""
    indent: str | None
    for index, word in enumerate(words):
        if index == 0 or not _one_line(words, index - 1):
            margin = indent = " " * (word.place.column - 1)
        elif index in above or index - 1 in beside:
            indent = margin + INDENT
        else:
            lines[-1] += text[span(words[index - 1])[1] : span(word)[1]]
            indent = None
        if indent is not None:
            deeper = INDENT if word == "]" and indent == margin else ""
            lines += [indent + deeper + comment for comment in above.get(index, ())]
            lines.append(indent + word)
        if index in beside:
            lines[-1] += "  " + beside[index]
    return lines


def _refill(lines: Sequence[str]) -> list[str]:
    """Join the words of a list again, but for those that have a comment beside them."""
    filled: list[str] = []
    run: list[str] = []
    for line in lines:
        kinds = [word.type for word in tokenize(line)] if "#" in line else []
        if line.lstrip().startswith('"') and "COMMENT" not in kinds:
            run.append(line.strip())
        else:
            filled += [*fill(run, INDENT), line]
            run = []
    return filled
