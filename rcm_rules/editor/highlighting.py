"""One table of token patterns, from which the Pygments lexer and the TextMate grammar both come."""

from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups
from pygments.token import string_to_tokentype

_NAME = r"[^\W\d]\w*"


def _any(words: str) -> str:
    # Not `\b`: a keyword may be part of an attribute, as in `anaphor.words`.
    return rf"(?<![\w.])({'|'.join(words.split())})(?![\w.])"


_CLAUSES = "import disable pinned heuristic from when then weight evidence of digest example"
_CLAUSES += " find unless without threshold"
_DEFINES = _any("rule template test words")
_KEYWORD = ("Keyword", "keyword.control")
_SPACE = ("Text.Whitespace", None)
# A pattern, and for each of its groups the Pygments token and the TextMate scope.
PATTERNS: list[tuple[str, list[tuple[str, str | None]]]] = [
    (r"(#.*)", [("Comment.Single", "comment.line.number-sign")]),
    (
        r'("(?:\\.|[^"\\\n])*"?|[“”„](?:\\.|[^"“”\\\n])*["“”]?)',
        [("String.Double", "string.quoted.double")],
    ),
    (r"(?<![\w.])(mention|relation|group)(?=[ \t]+rule(?![\w.]))", [_KEYWORD]),
    (rf"(?<![\w.])(path)(?=[ \t]+{_NAME}[ \t]*=)", [_KEYWORD]),
    (r"(?:(?<=then )|(?<=, ))(drop|add|trim|set)(?![\w.])", [_KEYWORD]),
    (
        rf"{_DEFINES}([ \t]+)({_NAME}(?:\.\w+)*)",
        [_KEYWORD, _SPACE, ("Name.Function", "entity.name.function")],
    ),
    (r"(?<![\w.])(for[ \t]+each[ \t]+relation)(?![\w.])", [_KEYWORD]),
    (_DEFINES, [_KEYWORD]),
    (_any(f"{_CLAUSES} known_gap refine with any for each"), [_KEYWORD]),
    (
        _any("and or not in has contains alias_of matches is as"),
        [("Operator.Word", "keyword.operator.word")],
    ),
    (
        _any("more_likely less_likely always never fires silent links apart arg1 arg2 true false"),
        [("Keyword.Constant", "constant.language")],
    ),
    (_any("antecedent anaphor relation mention members"), [("Name.Builtin", "variable.language")]),
    (
        rf"({_NAME})((?:\.\w+)+)",
        [("Name.Builtin", "variable.language"), ("Name.Attribute", "variable.other.property")],
    ),
    (rf"({_NAME})", [("Name", "variable.other")]),
    (
        r"([-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)",
        [("Number", "constant.numeric")],
    ),
    (r"([=!<>+]=|[<>=?*+])", [("Operator", "keyword.operator")]),
    (r"([:,()\[\]])", [("Punctuation", "punctuation.separator")]),
    (r"(\s+)", [_SPACE]),
]


class RcmLexer(RegexLexer):
    """Rule files of rcm, a rule engine for coreference."""

    name = "RCM"
    aliases: ClassVar = ["rcm"]
    filenames: ClassVar = ["*.rcm"]
    tokens: ClassVar = {
        "root": [
            (pattern, bygroups(*(string_to_tokentype(token) for token, _ in groups)))
            for pattern, groups in PATTERNS
        ]
    }


def textmate_grammar() -> dict[str, Any]:
    patterns = []
    for pattern, groups in PATTERNS:
        scopes = enumerate((scope for _, scope in groups), 1)
        if captures := {str(n): {"name": f"{scope}.rcm"} for n, scope in scopes if scope}:
            patterns.append({"match": pattern, "captures": captures})
    return {"name": "RCM", "scopeName": "source.rcm", "fileTypes": ["rcm"], "patterns": patterns}
