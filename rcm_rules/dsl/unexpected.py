"""What to say when the parser meets a token that it cannot take."""

from collections.abc import Sequence

from rcm_rules.core.errors import Diagnostic, did_you_mean
from rcm_rules.dsl.building import Word
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.grammar import OPENERS, keywords, spellings

_KINDS = {"NAME": "a name", "STRING": "a quoted string", "NUMBER": "a number"}
_KINDS |= {"REPEAT": "a repeat (?, * or +)"}
_PREDICATES = {
    "OPERATOR",
    "_IN",
    "NOT",
    "_HAS",
    "_MATCHES",
    "_IS",
    "SOFT_CONTAINS",
    "SOFT_ALIAS_OF",
}
_STEPS = {"OPEN", "_LEFT", "_WITH", "SOFT_WITHOUT", "NAME"}
# What other languages, and other keyboards, have in place of ours.
_HABITS = {"&": "and", "|": "or", "!": "not", "if": "when", "~": "matches"}
_HABITS |= {"：": ":", "，": ",", "、": ",", "（": "(", "）": ")", "≤": "<=", "≥": ">=", "≠": "!="}


def unexpected(words: Sequence[Word], index: int, accepted: set[str]) -> Diagnostic:
    word = words[index]
    if word.type == "UNCLOSED":
        return error(word.place, "syntax", "this string is not closed", 'end it with " on its line')
    found = word if word.type == "STRING" else f'"{word}"'
    if not word.isprintable():
        found = ascii(str(word))
    message = f"expected {_listing(accepted)}, found {found[:60]}"
    return error(word.place, "syntax", message, _hint(word, words[max(index - 1, 0)], accepted))


def unfinished(last: Word, accepted: set[str]) -> Diagnostic:
    place = last.place._replace(column=last.place.column + len(last))
    return error(place, "syntax", f"expected {_listing(accepted)} after this")


def _listing(accepted: set[str]) -> str:
    if "RULE" in accepted and "TEST" in accepted:
        return "rule, mention rule, relation rule, template, test, words, path, import or disable"
    if {"NOT", "_LEFT"} <= accepted:
        return "a condition"
    if {"NAME", "NUMBER"} <= accepted:
        return "an attribute or a value"
    choices, unlisted = [], {"$END"}
    for name, sign, kinds in (
        ("a comparison", "OPERATOR", _PREDICATES),
        ("a pattern", "SOFT_WITHOUT", _STEPS),
    ):
        if sign in accepted:
            choices.append(name)
            unlisted |= kinds
    rest = sorted(accepted - unlisted, key=lambda kind: kind.removeprefix("SOFT").lstrip("_"))
    choices += [_KINDS.get(kind) or f'"{spellings()[kind]}"' for kind in rest]
    choices += ["the next statement"] if "$END" in accepted else []
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _hint(word: Word, before: Word, accepted: set[str]) -> str | None:
    if word in ("'", "‘", "’"):
        return "strings take double quotes"
    if word == "=" and "OPERATOR" in accepted:
        return 'did you mean "=="?'
    if word in ("==", ":") and "_EQUALS" in accepted:
        return 'did you mean "="?'
    if word in _HABITS:
        return f'did you mean "{_HABITS[word]}"?'
    if word in ("/", ";") and word.place.column == 1:
        return "a comment starts with #"
    if word == "-" and before.type == "NAME":
        return "a name holds only letters, digits and underscores"
    if word == "not" and before == "is":
        return 'put "not" first: not relation is "..."'
    if accepted == {"_IN"}:
        return 'if this "not" starts a condition, put "and" or "or" before it'
    if word in keywords() and accepted == {"NAME"}:
        return f'"{word}" is a keyword, and cannot be a name'
    if word.type == "STRING" and "_COMMA" in accepted:
        return "put a comma between the words"
    if word.type == "NAME":
        fitting = [spellings()[kind] for kind in accepted if kind in spellings()]
        fitting += OPENERS if "$END" in accepted else ()
        quoted = f'did you mean "{word}", in quotes?' if "STRING" in accepted else None
        return quoted or did_you_mean(word.lower(), fitting)
    return None
