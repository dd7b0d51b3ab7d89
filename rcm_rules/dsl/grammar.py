"""The Lark grammar, and the tokens that it cuts a text into."""

from functools import cache

import regex
from lark import Lark

from rcm_rules.core.resources import GRAMMAR
from rcm_rules.dsl.building import Builder, Word
from rcm_rules.dsl.syntax import Place

MODIFIERS = ("pinned", "heuristic")
OPENERS = ("rule", "template", "test", "words", "import", "disable", *MODIFIERS)
STAGES = ("mention", "relation", "group")  # before `rule`


@cache
def grammar() -> Lark:
    return Lark(
        (GRAMMAR / "rcm.lark").read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=["statement", "condition"],
        transformer=Builder(),
        regex=True,  # its \w takes in combining marks, which names in many scripts need
    )


@cache
def spellings() -> dict[str, str]:
    """The keywords and punctuation, by token type."""
    return {t.name: t.pattern.value for t in grammar().terminals if t.pattern.type == "str"}


@cache
def soft_keywords() -> dict[str, str]:
    """The token type of each word that is a keyword only where one can stand."""
    return {word: kind for kind, word in spellings().items() if kind.startswith("SOFT")}


def keywords() -> list[str]:
    """Those that cannot be names."""
    words = set(spellings().values()) - soft_keywords().keys()
    return sorted(word for word in words if word.isidentifier())


def normalize(text: str) -> str:
    """The text without a byte order mark, and with every line end as a line feed."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@cache
def _scanner() -> regex.Pattern[str]:
    """The grammar's terminals as one pattern, which is faster than Lark's lexer."""
    terminals = [t for t in grammar().terminals if not t.pattern.value.isidentifier()]
    terminals.sort(key=lambda terminal: -terminal.priority)
    return regex.compile("|".join(f"(?P<{t.name}>{t.pattern.to_regexp()})" for t in terminals))


def tokenize(text: str, path: str = "") -> list[Word]:
    """The tokens and comments. A character that starts no token has the type STRAY."""
    types = {spelling: kind for kind, spelling in spellings().items() if kind[:4] != "SOFT"}
    words = []
    line, line_start = 1, 0
    for found in _scanner().finditer(text):
        kind, value, start = found.lastgroup or "STRAY", found[0], found.start()
        if kind != "SPACE":
            word = Word(value)
            word.type, word.start = types.get(value, kind), start
            word.place = Place(path, line, start - line_start + 1)
            words.append(word)
        elif "\n" in value:
            line, line_start = line + value.count("\n"), start + value.rindex("\n") + 1
    return words


def span(word: Word) -> tuple[int, int]:
    return word.start, word.start + len(word)
