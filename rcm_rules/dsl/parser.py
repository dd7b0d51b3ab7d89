"""Text to syntax trees. Statements are parsed one by one, so that one run finds every fault."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from lark import UnexpectedToken

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.dsl.building import Word
from rcm_rules.dsl.faults import error, with_excerpts
from rcm_rules.dsl.grammar import (
    MODIFIERS,
    OPENERS,
    STAGES,
    grammar,
    normalize,
    soft_keywords,
    span,
    tokenize,
)
from rcm_rules.dsl.patterns import nodes_of
from rcm_rules.dsl.syntax import Comment, Condition, Node, RuleFile, walk
from rcm_rules.dsl.unexpected import unexpected, unfinished

MAX_NESTING = 50
_BEFORE_NAMES = ("_WHEN", "_AND", "_OR", "NOT", "_IN", "_HAS", "OPERATOR", "DISABLE", "_FROM")


def parse(text: str, path: str | Path = "<rules>") -> RuleFile:
    """The statements and comments of a file. RcmError holds every syntax fault."""
    file = parse_leniently(text, path)
    if file.faults:
        raise RcmError(*file.faults)
    return file


@lru_cache(maxsize=32)  # an editor lays the same files again at every keystroke
def parse_leniently(text: str, path: str | Path) -> RuleFile:
    """What parses of a file, with a fault for each statement that does not."""
    text = normalize(text)
    words = tokenize(text, str(path))
    comments = tuple(Comment(w.rstrip(), w.place) for w in words if w.type == "COMMENT")
    statements, spans = [], []
    faults: list[Diagnostic] = []
    broken: set[str] = set()
    for part in _statements([word for word in words if word.type != "COMMENT"]):
        try:
            statement = _reduce(part, "statement")
            _limit_nesting(nodes_of(statement))
        except RcmError as refusal:
            faults += refusal.diagnostics
            broken |= _defined(part)
        else:
            statements.append(statement)
            spans.append((span(part[0])[0], span(part[-1])[1]))
    file = RuleFile(str(path), tuple(statements), comments, text, tuple(spans))
    return replace(file, faults=tuple(with_excerpts(faults, [file])), broken=frozenset(broken))


def parse_condition(text: str, path: str = "<condition>") -> Condition:
    text = normalize(text)
    words = [word for word in tokenize(text, path) if word.type != "COMMENT"]
    if not words:
        raise RcmError("the condition is empty")
    try:
        condition: Condition = _reduce(words, "condition")
        _limit_nesting(walk(condition))
    except RcmError as refusal:
        raise RcmError(*with_excerpts(refusal.diagnostics, [RuleFile(path, text=text)])) from None
    return condition


def expected_after(words: Sequence[Word]) -> set[str]:
    """The types of token that may follow the start of a file. $END ends a statement."""
    try:
        return _accepted(last_statement(words), "statement")
    except UnexpectedToken:
        return {"$END"}


def last_statement(words: Sequence[Word]) -> Sequence[Word]:
    return [(), *_statements(words)][-1]


def _statements(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = 0
    for i in range(1, len(words)):
        if _opens_softly(words, i):
            yield words[start:i]
            start = i
        if words[i] not in OPENERS or words[i - 1] in MODIFIERS:
            continue
        if (
            words[i] == "rule"
            and words[i - 1] in STAGES
            and set(words[start : i - 1]) <= {*MODIFIERS}
        ):
            continue
        # In `rule test:` a keyword is misused as a name, and opens nothing.
        follows = words[i + 1].type if i + 1 < len(words) else None
        if follows not in ("_COLON", "_EQUALS", "_FROM", "_FOR") and not (
            words[i - 1].type in _BEFORE_NAMES and words[i].place.line == words[i - 1].place.line
        ):
            yield words[start:i]
            start = i
    if words:
        yield words[start:]


def _opens_softly(words: Sequence[Word], i: int) -> bool:
    """In `disable mention` the word is a name, even if `rule` comes next."""
    if words[i] == "path":
        return [word.type for word in words[i + 1 : i + 3]] == ["NAME", "_EQUALS"]
    if words[i] == "threshold":
        return [word.type for word in words[i + 1 : i + 2]] == ["NUMBER"]
    if words[i] not in STAGES or words[i + 1 : i + 2] != ["rule"]:
        return False
    return words[i - 1].type not in (*_BEFORE_NAMES, "_EQUALS", "_WITH", "_COMMA", "PINNED")


def _defined(words: Sequence[Word]) -> set[str]:
    """The names that faulty text seems to define. Their uses are not faults of their own."""
    names = {str(w) for w, after in pairwise(words) if after in ("=", ":")}
    return names.union([str(word) for word in words[1:] if word.type == "NAME"][:1])


def _reduce(words: Sequence[Word], start: str) -> Any:
    parser = grammar().parse_interactive(start=start)
    for i, word in enumerate(words):
        try:
            _feed(parser, word)
        except UnexpectedToken:
            raise RcmError(unexpected(words, i, _accepted(words[:i], start))) from None
    try:
        return parser.feed_eof()
    except UnexpectedToken:
        raise RcmError(unfinished(words[-1], _accepted(words, start))) from None


def _feed(parser: Any, word: Word) -> None:
    state = parser.parser_state
    if (kind := soft_keywords().get(word)) and kind in state.parse_conf.states[state.position]:
        word.type = kind
    state.feed_token(word)  # it reads only the type


def _accepted(words: Sequence[Word], start: str) -> set[str]:
    # A failed parser has already reduced, and has forgotten some of what it could have taken.
    parser = grammar().parse_interactive(start=start)
    parser.parser_state.parse_conf.callbacks = {}
    for word in words:
        _feed(parser, word)
    return set(parser.accepts())


def _limit_nesting(nodes: Iterable[tuple[Node, int]]) -> None:
    for node, depth in nodes:
        if depth > MAX_NESTING:
            message = f"this condition is nested more than {MAX_NESTING} deep"
            raise RcmError(error(node.place, "limit", message, "flatten it"))
