"""What a rule means: its sentence, what its author wrote beside it, and each of its terms."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.plurals import counted
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.imports import read
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.sentences import clause, sentence

_MINERS = "#:"  # opens a comment that only repeats what the page says
_LISTED = 12  # words of a list


class Meaning(NamedTuple):
    sentence: str
    comments: list[str]
    terms: dict[str, str]  # words between backticks are code


class Interpreter:
    """`relations` has an example of each label's two arguments."""

    def __init__(self, ruleset: RuleSet, relations: Mapping[str, tuple[str, str]]) -> None:
        self._ruleset, self._relations = ruleset, relations
        self._files: dict[str, s.RuleFile] = {}

    def __call__(self, rule: s.AnyRule) -> Meaning:
        terms = {} if isinstance(rule, s.RelationRule) else dict(self._terms(rule.when, set()))
        return Meaning(sentence(rule, self._ruleset), self.comments(rule), terms)

    def comments(self, node: s.Node) -> list[str]:
        """Those right above the statement that holds the node, and those within it."""
        if node.place is None:
            return []
        path = node.place.path
        file = self._files.get(path) or self._files.setdefault(path, read(Path(path)))
        lines = [[file.text.count("\n", 0, at) + 1 for at in span] for span in file.spans]
        first, last = next(((a, b) for a, b in lines if a <= node.place.line <= b), (0, -1))
        said = {comment.place.line: comment.text for comment in file.comments}
        top = first
        while top - 1 in said and not any(end == top - 1 for _, end in lines):
            top -= 1
        blocks = [range(top, first), *([line] for line in range(first, last + 1))]
        texts = ([said.get(line, "") for line in block] for block in blocks)
        kept = (" ".join(t.lstrip("# ") for t in its if not t.startswith(_MINERS)) for its in texts)
        return [text.strip() for text in kept if text.strip()]

    def _terms(self, condition: s.Condition, seen: set[str]) -> Iterator[tuple[str, str]]:
        for name in (found.name for found in s.names(condition)):
            if name in seen:
                continue
            seen.add(name)
            if test := self._ruleset.tests.get(name):
                said = f"A named test: {clause(test, self._ruleset)}."
                yield name, " ".join([said, *self.comments(test)])
                yield from self._terms(test, seen)
            elif name in self._ruleset.words:
                yield name, _words(self._ruleset.words[name])
            elif name in ATTRIBUTES:
                yield from _attribute(name)
        for node, _ in s.walk(condition):
            if isinstance(node, s.RelationIs):
                yield node.label, self._relation(node.label)

    def _relation(self, label: str) -> str:
        said = "A relation, which holds from its first argument, `arg1`, to its second, `arg2`."
        for known, (arg1, arg2) in self._relations.items():
            if label in (known, known.partition("/")[0]):
                return f"{said} In this corpus, for one, from “{arg1}” to “{arg2}”."
        return f"{said} None was found in this corpus."


def _attribute(name: str) -> Iterator[tuple[str, str]]:
    """With those that its wording names. One of a mention goes by its last part."""
    attribute = ATTRIBUTES[name]
    yield name.removeprefix(f"{attribute.owner}."), attribute.doc
    for word in re.findall(r"`(\w+)`", attribute.doc):
        if other := ATTRIBUTES.get(word) or ATTRIBUTES.get(f"anaphor.{word}"):
            yield word, other.doc


def _words(listed: s.WordList | tuple[str, ...]) -> str:
    words = listed.words if isinstance(listed, s.WordList) else listed
    shown = ", ".join(words[:_LISTED]) + " …" * (len(words) > _LISTED)
    return f"A list of {counted(len(words), 'word')}{': ' * bool(words)}{shown}"
