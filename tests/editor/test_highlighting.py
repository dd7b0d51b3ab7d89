import re
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
from pygments.token import Token

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.resources import RULES
from rcm_rules.dsl.grammar import keywords
from rcm_rules.editor.highlighting import RcmLexer, textmate_grammar
from rcm_rules.editor.reference import generated

ROOT = Path(__file__).parents[2]


def tokens(text):
    return [(kind, word) for kind, word in RcmLexer().get_tokens(text) if word.strip()]


def test_the_package_declares_the_lexer_to_pygments():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert resolve_name(project["entry-points"]["pygments.lexers"]["rcm"]) is RcmLexer


def test_tokens():
    assert tokens('test t = anaphor.words == "# x" # y') == [
        (Token.Keyword, "test"),
        (Token.Name.Function, "t"),
        (Token.Operator, "="),
        (Token.Name.Builtin, "anaphor"),
        (Token.Name.Attribute, ".words"),
        (Token.Operator, "=="),
        (Token.String.Double, '"# x"'),
        (Token.Comment.Single, "# y"),
    ]


def test_every_keyword_of_the_grammar_is_highlighted():
    for word in keywords():
        ((kind, _),) = tokens(word)
        assert kind in Token.Keyword or kind in Token.Operator


def test_the_shipped_rules_and_the_attributes_have_no_error_token():
    text = "\n".join([*(path.read_text("utf-8") for path in RULES.rglob("*.rcm")), *ATTRIBUTES])
    assert Token.Error not in dict(tokens(text))


def test_textmate_scopes_name_groups_of_their_patterns():
    for pattern in textmate_grammar()["patterns"]:
        assert max(map(int, pattern["captures"])) <= re.compile(pattern["match"]).groups


@pytest.mark.parametrize("path", generated())
def test_a_generated_file_is_current(path):
    advice = "run python -m rcm_rules.editor.reference"
    assert (ROOT / path).read_text("utf-8") == generated()[path], advice
