"""The type checker: every name is known, and every operator has what it needs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from math import prod

import regex

from rcm_rules.attributes import ATTRIBUTES, Attribute, Type
from rcm_rules.core.errors import Diagnostic, did_you_mean
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.strings import quote

Faults = Iterator[Diagnostic]
MAX_REPEATS = 100_000
MAX_WEIGHT = 1000
_TYPES = {str: Type.STRING, bool: Type.BOOLEAN, float: Type.NUMBER, int: Type.NUMBER}
_USES = {
    Type.STRING: '{} == "..."',
    Type.NUMBER: "{} > 0",
    Type.MENTION: '{} has ["..."]',
    Type.RELATION: '{} is "..."',
    Type.BOOLEAN: "{}",
}


@dataclass(frozen=True)
class Checker:
    tests: Collection[str]
    words: Collection[str]
    excused: frozenset[str] = frozenset()  # names whose fault has been reported elsewhere

    def statement(self, node: s.Statement) -> Faults:
        if condition := s.condition_of(node):
            yield from self.condition(condition)
        if isinstance(node, s.Rule):
            yield from _clauses(node)
        if isinstance(node, s.Rule | s.MentionRule):
            yield from _evidence(node)
        if isinstance(node, s.Template):
            for test in node.refinements:
                yield from self.condition(test)
        if isinstance(node, s.AnyRule):
            yield from _examples(node)
        if isinstance(node, s.Words) and node.source is None:
            yield from _blanks(node.words)
        # Files that are older than mention rules may have a test named "mention".
        if (
            isinstance(node, s.Test)
            and node.name != "mention"
            and (node.name in ATTRIBUTES or node.name == s.ANY)
        ):
            message = f'"{node.name}" is a built-in name'
            yield error(node.place, "duplicate-name", message, "give the test another name")

    def condition(self, condition: s.Condition) -> Faults:
        for node, _ in s.walk(condition):
            match node:
                case s.Name(name) if name not in self.tests:
                    yield from self._expect(node, Type.BOOLEAN, "a condition")
                case s.Compare():
                    yield from self._comparison(node)
                case s.In(value, words):
                    yield from self._expect(value, Type.STRING, 'a string before "in"')
                    yield from self.word_list(words, ATTRIBUTES.get(value.name))
                case s.Has(mention, words):
                    if _type(mention) is not Type.STRING:
                        yield from self._expect(mention, Type.MENTION, 'a mention before "has"')
                    yield from self.word_list(words, None)
                case s.Contains(whole, part):
                    yield from self._strings("contains", whole, part)
                case s.AliasOf(left, right, words):
                    yield from self._strings("alias_of", left, right)
                    yield from self.word_list(words, None)
                case s.Matches(value, _):
                    yield from self._expect(value, Type.STRING, 'a string before "matches"')
                    yield from pattern_faults(node.pattern, node.place)
                case s.RelationIs(relation, label, _):
                    yield from self._expect(relation, Type.RELATION, 'a relation before "is"')
                    if not label.strip():
                        yield error(node.place, "value", "the relation's type is empty")

    def _strings(self, word: str, *sides: s.Name | s.Constant) -> Faults:
        role = f'a string beside "{word}"'
        for side in sides:
            if isinstance(side, s.Name):
                yield from self._expect(side, Type.STRING, role)
            elif _type(side) is not Type.STRING:
                yield error(side.place, "type", f"expected {role}")

    def _expect(self, node: s.Name, wanted: Type, role: str) -> Faults:
        attribute = ATTRIBUTES.get(node.name)
        if attribute is None:
            yield from self._unknown(node, wanted, role)
        elif attribute.type is not wanted:
            message = f"expected {role}, but {node.name} is a {attribute.type.value}"
            yield error(
                node.place, "type", message, "try " + _USES[attribute.type].format(node.name)
            )

    def _unknown(self, node: s.Name, wanted: Type | None, role: str) -> Faults:
        name = node.name
        if name in self.tests or name in self.words:
            kind = "test" if name in self.tests else "word list"
            yield error(node.place, "type", f"expected {role}, but {name} is a {kind}")
        elif name not in self.excused:
            fitting = [a.name for a in ATTRIBUTES.values() if wanted in (None, a.type)]
            fitting += [*self.tests, "true", "false"] if wanted is Type.BOOLEAN else []
            kind = (
                "test or attribute" if wanted is Type.BOOLEAN and "." not in name else "attribute"
            )
            hint = _nearest(name, fitting) or _nearest(name, list(ATTRIBUTES))
            yield error(node.place, "unknown-name", f'there is no {kind} "{name}"', hint)

    def word_list(self, node: s.WordList | s.Name, attribute: Attribute | None) -> Faults:
        if isinstance(node, s.WordList):
            yield from _blanks(node)
            if attribute and attribute.values:
                known = {value.lower() for value in attribute.values}
                strangers = [word for word in node.words if word.lower() not in known]
                yield from (_outside(node, word, attribute) for word in strangers)
        elif node.name not in self.words and node.name not in self.excused:
            message = f'there is no word list "{node.name}"'
            yield error(node.place, "unknown-name", message, did_you_mean(node.name, self.words))

    def _comparison(self, node: s.Compare) -> Faults:
        left, right = _type(node.left), _type(node.right)
        for side, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(side, s.Name) and side.name not in ATTRIBUTES:
                yield from self._unknown_operand(side, other)
        if left is None or right is None:
            return
        if left is not right:
            message = f"{show(node.left)} is a {left.value}, but {show(node.right)} is a"
            yield error(node.place, "type", f"{message} {right.value}", _mend(node))
        elif left in (Type.MENTION, Type.RELATION):
            yield error(node.place, "type", f"{left.value}s cannot be compared", _mend(node))
        elif node.operator not in ("==", "!=") and left is not Type.NUMBER:
            message = f'"{node.operator}" compares numbers, not {left.value}s'
            yield error(node.place, "type", message, "use == or !=")
        elif isinstance(node.left, s.Constant) and isinstance(node.right, s.Constant):
            hint = "an attribute takes no quotes"
            yield error(node.place, "type", "both sides of this comparison are constants", hint)
        else:
            yield from _string(node.left, node.right)
            yield from _string(node.right, node.left)

    def _unknown_operand(self, node: s.Name, other: s.Name | s.Constant) -> Faults:
        forgot_quotes = isinstance(other, s.Name) and _type(other) is Type.STRING
        if forgot_quotes and "." not in node.name and node.name not in self.words:
            message = f'there is no attribute "{node.name}"'
            yield error(
                node.place, "unknown-name", message, f'did you mean "{node.name}", in quotes?'
            )
        else:
            yield from self._unknown(node, _type(other), "an attribute or a value")


def _nearest(name: str, known: list[str]) -> str | None:
    """A hint that does not let a long shared prefix make every attribute seem near."""
    owner, dot, part = name.rpartition(".")
    siblings = [other.removeprefix(owner + dot) for other in known if other.startswith(owner + dot)]
    if dot and (hint := did_you_mean(part, siblings)):
        return hint.replace('"', f'"{owner}.', 1)
    if f"anaphor.{name}" in known:
        return f'did you mean "anaphor.{name}"?'
    return did_you_mean(name, known)


def _type(node: s.Name | s.Constant) -> Type | None:
    if isinstance(node, s.Constant):
        return _TYPES[type(node.value)]
    return ATTRIBUTES[node.name].type if node.name in ATTRIBUTES else None


def _mend(node: s.Compare) -> str | None:
    if _type(node.left) is Type.MENTION:
        return f'did you mean "{show(node.left)}.text"?'
    if _type(node.left) is Type.RELATION:
        return f'try {show(node.left)} is "...", or same_relation'
    return None


def _string(name: s.Name | s.Constant, constant: s.Name | s.Constant) -> Faults:
    if not (isinstance(name, s.Name) and isinstance(constant, s.Constant)):
        return
    attribute, value = ATTRIBUTES[name.name], constant.value
    if not isinstance(value, str):
        return
    if attribute.values and value not in attribute.values:
        yield _outside(constant, value, attribute)
    elif attribute.lower_case and value != value.lower():
        message = f"{name.name} is in lower case, so it is never {quote(value)}"
        yield error(constant.place, "value", message, f"did you mean {quote(value.lower())}?")


def _outside(node: s.Node, value: str, attribute: Attribute) -> Diagnostic:
    hint = did_you_mean(value.lower(), attribute.values) or did_you_mean(
        value.upper(), attribute.values
    )
    hint = hint or "it is one of " + ", ".join(map(quote, attribute.values))
    return error(node.place, "value", f"{attribute.name} is never {quote(value)}", hint)


def _blanks(node: s.WordList) -> Faults:
    if not all(word.strip() for word in node.words):
        yield error(node.place, "value", "this list holds an empty word", "remove it")


def pattern_faults(pattern: str, place: s.Place | None) -> Faults:
    # The regex module unrolls counted repeats, so a short pattern can ask for gigabytes.
    counts = regex.findall(r"\{([0-9]+)(?:,[0-9]*)?\}", "".join(pattern.split()))
    if prod(max(int(count.lstrip("0")[:9] or 0), 1) for count in counts) > MAX_REPEATS:
        message = f"this pattern's counted repeats multiply to more than {MAX_REPEATS:,}"
        yield error(place, "limit", message, "use + or *")
        return
    try:
        regex.compile(pattern)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as fault:
        yield error(place, "pattern", f"this is not a regular expression: {fault}")


def _clauses(rule: s.Rule) -> Faults:
    decides = rule.verdict in ("always", "never")
    if rule.heuristic and not decides:
        message = f"a heuristic sets the first pass's score, so it cannot be {rule.verdict}"
        yield error(rule.place, "verdict", message, "write always or never")
    if rule.weight is not None and decides:
        message = f'"{rule.verdict}" decides, so it takes no weight'
        yield error(rule.place, "weight", message, "remove the weight")
    elif rule.weight is not None and rule.weight < 0 and rule.positive:
        message = "a negative weight contradicts more_likely"
        yield error(rule.place, "weight", message, 'did you mean "less_likely"?')
    elif rule.weight is not None and abs(rule.weight) > MAX_WEIGHT:
        message = f"a weight is in log-odds, and at most {MAX_WEIGHT}"
        yield error(rule.place, "weight", message, "to decide outright, write always or never")


def _evidence(rule: s.Rule | s.MentionRule) -> Faults:
    if rule.evidence and rule.evidence.correct > rule.evidence.applicable:
        message = "a rule cannot be correct more often than it applies"
        yield error(rule.evidence.place, "evidence", message, "write CORRECT of APPLICABLE")


def _examples(rule: s.AnyRule) -> Faults:
    for example in rule.examples:
        alone = isinstance(rule, s.MentionRule) and example.expectation in ("fires", "silent")
        if min(example.text.count("["), example.text.count("]")) < 2 - alone:
            hint = 'as in "[Ina] left."' if alone else 'as in "[Ina] left. [She] ran."'
            marked = "a mention" if alone else "two mentions"
            message = f"an example marks {marked} with square brackets"
            yield error(example.place, "example", message, hint)
        for stated in example.stated:
            yield from value_faults(stated, stated.target, stated.value)


def value_faults(node: s.Node, target: str, value: str) -> Faults:
    """Of a value that a mention is given."""
    attribute = ATTRIBUTES.get(f"mention.{target}")
    if attribute and attribute.values and value not in attribute.values:
        yield _outside(node, value, attribute)
    elif not value.strip():
        yield error(node.place, "value", f"the {target} is empty")
    elif value == "zero" and target == "kind":
        yield error(node.place, "value", "only an omitted subject is a zero")
