"""The Lark grammar, and the tokens that it cuts a text into."""

from functools import cache

from lark import Lark

from rcm_rules.dsl.building import Builder, Word
from rcm_rules.dsl.syntax import Place
from rcm_rules.resources import GRAMMAR

MODIFIERS = ("pinned", "heuristic")
OPENERS = ("rule", "template", "test", "words", "import", "disable", *MODIFIERS)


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


def keywords() -> list[str]:
    return sorted(word for word in spellings().values() if word.isidentifier())


def normalize(text: str) -> str:
    """The text without a byte order mark, and with every line end as a line feed."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def tokenize(text: str, path: str = "") -> list[Word]:
    """The tokens and comments. A character that starts no token has the type STRAY."""
    words = []
    for token in grammar().lex(text, dont_ignore=True):
        if token.type != "SPACE":
            word = Word(token.type, token.value, token.start_pos)
            word.place = Place(path, token.line or 1, token.column or 1)
            words.append(word)
    return words


def span(word: Word) -> tuple[int, int]:
    start = word.start_pos or 0
    return start, start + len(word)
