"""The canonical layout of a whole file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.comments import restate
from rcm_rules.dsl.parser import parse
from rcm_rules.dsl.printing import INDENT

_CLOSING_COMMENT = re.compile(r"(?:[^\S\n]|[\ufeff\u200b])*#.*")


class _Block(NamedTuple):
    text: str
    apart: bool  # the author left a blank line above it
    statement: s.Statement | None = None  # None for a line of comment
    indented: bool = False

    @property
    def is_rule(self) -> bool:
        return isinstance(self.statement, s.AnyRule)


def format_text(text: str, path: str | Path = "<rules>") -> str:
    """The same statements and comments in the canonical layout. RcmError if it does not parse."""
    lines: list[str] = []
    blocks = list(_blocks(parse(text, path)))
    in_rule = False
    for index, block in enumerate(blocks):
        # A clause that was commented out stays with its rule.
        tail = in_rule and block.indented and not block.apart
        if lines and not tail and (block.apart or in_rule or _opens_rule(blocks, index)):
            lines.append("")
        lines.append(INDENT * tail + block.text)
        in_rule = block.is_rule or tail
    return "".join(line + "\n" for line in lines)


def statement_end(file: s.RuleFile, index: int) -> int:
    """Where a statement's text ends, with the comment that may close its last line."""
    end = file.spans[index][1]
    comment = _CLOSING_COMMENT.match(file.text, end)
    return comment.end() if comment else end


def _opens_rule(blocks: list[_Block], index: int) -> bool:
    """Whether a rule, or the comment on one, starts here after another statement."""
    if blocks[index - 1].statement is None:
        return False
    while blocks[index].statement is None:
        index += 1
        if index == len(blocks) or blocks[index].apart:
            return False
    return blocks[index].is_rule


def _blocks(file: s.RuleFile) -> Iterator[_Block]:
    position = 0
    for index, statement in enumerate(file.statements):
        start = file.spans[index][0]
        *comments, last = _gap(file.text[position:start])
        yield from comments
        position = statement_end(file, index)
        yield _Block(restate(file.text[start:position], statement), last.apart, statement)
    yield from _gap(file.text[position:] + "\n")[:-1]


def _gap(text: str) -> list[_Block]:
    """The comments between two statements, and an empty block for the second statement."""
    blocks = []
    apart = False
    lines = text.split("\n")
    for number, line in enumerate(lines[:-1]):
        margin, mark, comment = line.partition("#")
        if mark:
            blocks.append(_Block((mark + comment).rstrip(), apart, indented=bool(margin)))
        # The first line of the gap is the rest of the line before.
        apart = not mark and number > 0
    return [*blocks, _Block("", apart)]
