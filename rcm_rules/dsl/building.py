"""Syntax nodes from the grammar's reductions: one method for each of its rules."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from lark import Transformer, v_args

from rcm_rules.core.errors import RcmError, did_you_mean
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.strings import unquote, unquote_words

_OWNERS = ("antecedent", "anaphor", "mention", "token", "relation")
SETTABLE = ("type", "kind", "category", "gender", "number", "animacy", "speaker")
_FORMS = {
    "drop": "drop",
    "add": "add",
    "trim": 'trim to head, trim "regular expression" or trim WORD_LIST',
    "set": 'set type "DRUG"',
}


class Word(str):
    """A token. Lark's own compares in Python, which is slow, and does not know its file."""

    __slots__ = ("place", "start", "type")
    place: s.Place
    start: int  # its offset in the text
    type: str  # the grammar's terminal


class _Clause(NamedTuple):
    word: Word
    value: Any


def _refuse(word: Word, message: str, hint: str | None = None) -> RcmError:
    return RcmError(error(word.place, "syntax", message, hint))


def _choice(word: Word, what: str, choices: Sequence[str]) -> Any:
    if word not in choices:
        hint = did_you_mean(word.lower(), choices) or "write " + " or ".join(choices)
        raise _refuse(word, f'"{word}" is not {what}', hint)
    return str(word)


def _plain(word: Word) -> str:
    if "." in word:
        raise _refuse(word, "only an attribute has a dot in its name", "use an underscore")
    return str(word)


def _unclaimed(word: Word) -> str:
    """A test or list may have a dotted name such as `is.person`, but none like an attribute's."""
    if "." in word and word.partition(".")[0] in _OWNERS:
        raise _refuse(word, "only an attribute has this dot in its name", "use an underscore")
    return str(word)


def _number(word: Word) -> float:
    if not math.isfinite(float(word)):
        raise _refuse(word, "this number is too large")
    return float(word)


def _count(word: Word) -> int:
    if not word.isdigit() or len(word) > 18:
        raise _refuse(word, "evidence counts pairs, so it takes whole numbers")
    return int(word)


def _single(clauses: Sequence[_Clause], keyword: str) -> Any:
    found = [clause for clause in clauses if clause.word == keyword]
    if len(found) > 1:
        raise _refuse(found[1].word, f'"{keyword}" is given twice', "keep one")
    return found[0].value if found else None


def _examples(clauses: Sequence[_Clause]) -> tuple[s.Example, ...]:
    return tuple(clause.value for clause in clauses if clause.word == "example")


@v_args(inline=True)
class Builder(Transformer):
    """A definition's place is that of its name; any other node's is where it starts."""

    def rule(self, pinned: Word | None, heuristic: Word | None, _: Word, *parts: Any) -> s.Rule:
        name, origin, when, verdict, *clauses = parts
        return s.Rule(
            _plain(name),
            when,
            _choice(verdict, "a verdict", get_args(s.Verdict)),
            weight=_single(clauses, "weight"),
            evidence=_single(clauses, "evidence"),
            origin=origin and _plain(origin),
            pinned=bool(pinned),
            heuristic=bool(heuristic),
            examples=_examples(clauses),
            place=name.place,
        )

    def mention_rule(self, pinned: Word | None, *parts: Any) -> s.MentionRule:
        _, _, name, origin, find, when, *rest = parts
        if find is None and when is None:
            raise _refuse(name, f'the rule "{name}" has neither "find" nor "when"')
        actions = tuple(part for part in rest if isinstance(part, s.Action))
        when = when or s.Constant(True, place=name.place)
        clauses = rest[len(actions) :]
        mined = _single(clauses, "evidence"), origin and _plain(origin), bool(pinned)
        return s.MentionRule(
            _plain(name), find, when, actions, _examples(clauses), *mined, place=name.place
        )

    def relation_rule(self, _: Word, __: Word, name: Word, *parts: Any) -> s.RelationRule:
        find, (arg1, arg2, unless), action, *rest = parts
        more = rest and isinstance(rest[0], s.Action)
        if more or action.verb != "add" or not (action.value or "").strip():
            message = "a relation rule adds one relation"
            raise RcmError(error(action.place, "syntax", message, 'write add "LABEL"'))
        clauses = find, arg1, arg2, unless, action.value, _examples(rest)
        return s.RelationRule(_plain(name), *clauses, place=name.place)

    def group_rule(self, _: Word, __: Word, name: Word, *parts: Any) -> s.GroupRule:
        when, word, most, *clauses = parts
        _choice(word, "what a group rule gives", ["members"])
        if not most.isdigit() or not 2 <= float(most) <= 99:
            raise _refuse(most, "a group has at most this many members, from 2 to 99")
        return s.GroupRule(_plain(name), when, int(most), _examples(clauses), place=name.place)

    def template(self, _: Word, name: Word, each: Word | None, *parts: Any) -> s.Template:
        when, verdict, *clauses = parts
        refinements = _single(clauses, "refine") or ()
        tests = tuple(test for test in refinements if test.name != s.ANY)
        if when is None and tests == refinements:
            hint = 'only a template with "refine with any" may leave it out'
            raise _refuse(name, f'the template "{name}" has no "when"', hint)
        return s.Template(
            _plain(name),
            when or s.Constant(True, place=name.place),
            _choice(verdict, "a verdict", get_args(s.Verdict)),
            for_each_relation=bool(each and _choice(each, "what a template spans", ["relation"])),
            refinements=tests,
            examples=_examples(clauses),
            open=tests != refinements,
            place=name.place,
        )

    def test(self, _: Word, name: Word, condition: s.Condition) -> s.Test:
        return s.Test(_unclaimed(name), condition, place=name.place)

    def words(self, _: Word, name: Word, words: s.WordList) -> s.Words:
        return s.Words(_unclaimed(name), words, place=name.place)

    def more_words(self, _: Word, name: Word, words: s.WordList) -> s.Words:
        return s.Words(_unclaimed(name), words, extends=True, place=name.place)

    def words_file(self, _: Word, name: Word, path: Word) -> s.Words:
        unread = s.WordList((), place=path.place)
        return s.Words(_unclaimed(name), unread, source=unquote(path), place=name.place)

    def path(self, _: Word, name: Word, pattern: s.Pattern) -> s.NamedPath:
        return s.NamedPath(_plain(name), pattern, place=name.place)

    def threshold(self, _: Word, number: Word) -> s.Threshold:
        if not 0 < _number(number) < 1:
            raise _refuse(number, "the threshold is a score between 0 and 1")
        return s.Threshold(float(number), place=number.place)

    def import_file(self, _: Word, path: Word) -> s.Import:
        return s.Import(unquote(path), place=path.place)

    def disable(self, _: Word, name: Word) -> s.Disable:
        return s.Disable(_unclaimed(name), place=name.place)

    def weight(self, word: Word, number: Word) -> _Clause:
        return _Clause(word, _number(number))

    def evidence(self, word: Word, correct: Word, applicable: Word, digest: Word | None) -> _Clause:
        measured = unquote(digest) if digest else None
        counts = _count(correct), _count(applicable)
        return _Clause(word, s.Evidence(*counts, measured, place=word.place))

    def example(self, word: Word, expectation: Word, text: Word, *rest: Any) -> _Clause:
        expected = _choice(expectation, "what an example expects", get_args(s.Expectation))
        stated = tuple(part for part in rest if isinstance(part, s.Stated))
        gap = len(stated) < len(rest)
        return _Clause(word, s.Example(expected, unquote(text), gap, stated, place=word.place))

    def stated(self, phrase: Word, target: Word, value: Word, partner: Word | None) -> s.Stated:
        _choice(target, "what an example can state", [*SETTABLE, "relation"])
        if (target == "relation") != bool(partner):
            hint = 'as in: with "Ina" relation "WORKS_FOR" "Orrin"'
            raise _refuse(partner or value, "a relation, and nothing else, has a partner", hint)
        other = unquote(partner) if partner else None
        return s.Stated(unquote(phrase), str(target), unquote(value), other, place=phrase.place)

    def find(self, _: Word, sought: Word | s.Pattern) -> s.Pattern | s.TextPattern:
        if isinstance(sought, Word):
            return s.TextPattern(unquote_words(sought), place=sought.place)
        return sought

    def arguments(self, *parts: Any) -> tuple[Any, ...]:
        return parts[1::2]

    def action(self, verb: Word, *parts: Any) -> s.Action:
        *names, value = parts
        value = unquote(value) if isinstance(value, Word) else value
        match _choice(verb, "an action", list(_FORMS)), names, value:
            case (
                ("drop", [], None) | ("add", [], None | str()) | ("trim", [], str() | s.WordList())
            ):
                return s.Action(str(verb), None, value, place=verb.place)
            case "trim", ["to", "head"], None:
                return s.Action("trim", "head", place=verb.place)
            case "trim", [name], None:
                return s.Action("trim", None, self.name(name), place=verb.place)
            case "set", [target], str():
                chosen = _choice(target, "what a rule can set", SETTABLE)
                return s.Action("set", chosen, value, place=verb.place)
        raise _refuse(verb, f'this is not how "{verb}" is written', f"write {_FORMS[verb]}")

    def pattern(self, *parts: s.Pattern) -> s.Either:
        return s.Either(parts, place=parts[0].place)

    def steps(self, *parts: s.Pattern) -> s.Steps:
        return s.Steps(parts, place=parts[0].place)

    def repeat(self, part: s.Pattern, times: Word) -> s.Repeat:
        return s.Repeat(part, str(times), place=part.place)

    def look(self, part: s.Pattern) -> s.Look:
        return s.Look(part, True, place=part.place)

    def look_in_vain(self, word: Word, part: s.Pattern) -> s.Look:
        return s.Look(part, False, place=word.place)

    def token_test(self, bracket: Word, condition: s.Condition) -> s.TokenTest:
        return s.TokenTest(condition, place=bracket.place)

    def move(self, name: Word, labels: Word | None) -> s.Move:
        return s.Move(str(name), unquote(labels) if labels else None, place=name.place)

    def refine(self, word: Word, *tests: s.Name) -> _Clause:
        return _Clause(word, tests)

    def condition(self, *operands: s.Condition) -> s.Or:
        return s.Or(operands, place=operands[0].place)

    def conjunction(self, *operands: s.Condition) -> s.And:
        return s.And(operands, place=operands[0].place)

    def negation(self, word: Word, operand: s.Condition) -> s.Not:
        return s.Not(operand, place=word.place)

    def group(self, condition: s.Condition) -> s.Condition:
        return condition

    def compare(self, left: s.Name | s.Constant, sign: Word, right: s.Name) -> s.Compare:
        return s.Compare(left, str(sign), right, place=left.place)

    def is_in(self, value: s.Name, words: s.WordList | s.Name) -> s.In:
        return s.In(value, words, place=value.place)

    def not_in(self, value: s.Name, _: Word, words: s.WordList | s.Name) -> s.Not:
        return s.Not(self.is_in(value, words), place=value.place)

    def has(self, mention: s.Name, words: s.WordList | s.Name) -> s.Has:
        return s.Has(mention, words, place=mention.place)

    def contains(self, whole: s.Name, _: Word, part: s.Name | s.Constant) -> s.Contains:
        return s.Contains(whole, part, place=whole.place)

    def alias_of(self, left: s.Name, _: Word, right: s.Name, table: s.Name) -> s.AliasOf:
        return s.AliasOf(left, right, table, place=left.place)

    def matches(self, value: s.Name, pattern: Word) -> s.Matches:
        return s.Matches(value, unquote_words(pattern), place=value.place)

    def relation_is(self, relation: s.Name, label: Word, role: Word | None) -> s.RelationIs:
        argument = role and _choice(role, "an argument", ["arg1", "arg2"])
        return s.RelationIs(relation, unquote(label), argument, place=relation.place)

    def word_list(self, bracket: Word, *words: Word) -> s.WordList:
        return s.WordList(tuple(map(unquote_words, words)), place=bracket.place)

    def string(self, word: Word) -> s.Constant:
        return s.Constant(unquote_words(word), place=word.place)

    def number(self, word: Word) -> s.Constant:
        return s.Constant(_number(word), place=word.place)

    def boolean(self, word: Word) -> s.Constant:
        return s.Constant(word == "true", place=word.place)

    def name(self, word: Word) -> s.Name:
        return s.Name(str(word), place=word.place)
