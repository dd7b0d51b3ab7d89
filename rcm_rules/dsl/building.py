"""Syntax nodes from the grammar's reductions: one method for each of its rules."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from lark import Transformer, v_args

from rcm_rules.core.errors import RcmError, did_you_mean
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.strings import unquote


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
        return s.Test(_plain(name), condition, place=name.place)

    def words(self, _: Word, name: Word, words: s.WordList) -> s.Words:
        return s.Words(_plain(name), words, place=name.place)

    def import_file(self, _: Word, path: Word) -> s.Import:
        return s.Import(unquote(path), place=path.place)

    def disable(self, _: Word, name: Word) -> s.Disable:
        return s.Disable(_plain(name), place=name.place)

    def weight(self, word: Word, number: Word) -> _Clause:
        return _Clause(word, _number(number))

    def evidence(self, word: Word, correct: Word, applicable: Word, digest: Word | None) -> _Clause:
        measured = unquote(digest) if digest else None
        counts = _count(correct), _count(applicable)
        return _Clause(word, s.Evidence(*counts, measured, place=word.place))

    def example(self, word: Word, expectation: Word, text: Word, gap: Word | None) -> _Clause:
        expected = _choice(expectation, "what an example expects", get_args(s.Expectation))
        return _Clause(word, s.Example(expected, unquote(text), bool(gap), place=word.place))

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

    def matches(self, value: s.Name, pattern: Word) -> s.Matches:
        return s.Matches(value, unquote(pattern), place=value.place)

    def relation_is(self, relation: s.Name, label: Word, role: Word | None) -> s.RelationIs:
        argument = role and _choice(role, "an argument", ["arg1", "arg2"])
        return s.RelationIs(relation, unquote(label), argument, place=relation.place)

    def word_list(self, bracket: Word, *words: Word) -> s.WordList:
        return s.WordList(tuple(map(unquote, words)), place=bracket.place)

    def string(self, word: Word) -> s.Constant:
        return s.Constant(unquote(word), place=word.place)

    def number(self, word: Word) -> s.Constant:
        return s.Constant(_number(word), place=word.place)

    def boolean(self, word: Word) -> s.Constant:
        return s.Constant(word == "true", place=word.place)

    def name(self, word: Word) -> s.Name:
        return s.Name(str(word), place=word.place)
