"""What an editor asks about a place in a rule file. Offsets count characters of the file's text."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, get_args

from rcm_rules.attributes import ATTRIBUTES, Type
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.building import SETTABLE, Word
from rcm_rules.dsl.digest import is_stale
from rcm_rules.dsl.grammar import OPENERS, STAGES, span, spellings, tokenize
from rcm_rules.dsl.loading import Stack
from rcm_rules.dsl.parser import expected_after, last_statement
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.strings import quote
from rcm_rules.editor.reference import describe
from rcm_rules.tables.tokens import MOVES

Kind = Literal["keyword", "attribute", "definition", "value"]
_LONGEST_HOVER = 30  # lines
_VERDICTS = {
    "more_likely": "Evidence for the link: the rule's weight is added to the pair's log-odds.",
    "less_likely": "Evidence against the link: the rule's weight is taken from the log-odds.",
    "always": "Decides for the link. In a heuristic, sets the first pass's score to 1.",
    "never": "Keeps the two entities apart. In a heuristic, sets the first pass's score to 0.",
}
_ACTIONS = {
    "drop": "Removes the mention, unless it was given.",
    "add": "Makes a mention of each match of `find`, or in a relation rule adds the relation.",
    "trim": "Cuts the mention `to head`, or cuts matches or listed words off its ends.",
    "set": f"Sets the mention's {', '.join(SETTABLE[:-1])} or {SETTABLE[-1]}.",
}
# What kind of definition a name refers to, by the token before it.
_REFERS: dict[str, tuple[type, ...]] = {
    "rule": (s.Rule, s.MentionRule, s.RelationRule, s.GroupRule),
    "template": (s.Template,),
    "from": (s.Template,),
    "words": (s.Words,),
    "in": (s.Words,),
    "has": (s.Words,),
    "trim": (s.Words,),
    "path": (s.NamedPath,),
    "disable": get_args(s.Definition),
}
_CHOICES = {
    "then": get_args(s.Verdict),
    "example": get_args(s.Expectation),
    "as": ("arg1", "arg2"),
    "each": ("relation",),
    "set": SETTABLE,
}


class Suggestion(NamedTuple):
    text: str
    kind: Kind
    detail: str = ""
    doc: str = ""


class Assistant:
    def __init__(self, file: s.RuleFile, stack: Stack, labels: Sequence[str] = ()) -> None:
        self.file, self.stack, self.labels = file, stack, labels
        self.words = tokenize(file.text, file.path)

    def complete(self, offset: int) -> tuple[tuple[int, int], list[Suggestion]]:
        """The stretch of text to replace, and what may stand there."""
        before = [word for word in self.words if span(word)[0] < offset]
        if before and before[-1].type == "COMMENT" and offset <= span(before[-1])[1]:
            return (offset, offset), []
        start, end = self._begun(before, offset)
        before = [word for word in before if span(word)[1] <= start and word.type != "COMMENT"]
        suggestions = self._suggest(before)
        if self.file.text.startswith('"', start) and start < offset:
            suggestions = [item for item in suggestions if item.text.startswith('"')]
        return (start, end), suggestions

    def _begun(self, before: Sequence[Word], offset: int) -> tuple[int, int]:
        """The name or string that is being typed."""
        text = self.file.text
        if before and before[-1].type == "STRING" and offset < span(before[-1])[1]:
            return span(before[-1])
        if before and before[-1].type == "UNCLOSED" and offset <= span(before[-1])[1]:
            return before[-1].start, offset
        start = offset
        while start and (text[start - 1] == "." or f"a{text[start - 1]}".isidentifier()):
            start -= 1
        return start, offset

    def _suggest(self, before: Sequence[Word]) -> list[Suggestion]:
        last = str(before[-1]) if before else ""
        statement = [word for word in last_statement(before) if word != "pinned"]
        opener = str(statement[0]) if statement else ""
        if opener == "group" and last == "then":
            return [Suggestion("members", "keyword")]
        if (
            opener in ("mention", "relation")
            and "then" in statement
            and last in ("then", ",", "and")
        ):
            verbs = _ACTIONS if opener == "mention" else ["add"]
            return [Suggestion(verb, "keyword", doc=_ACTIONS[verb]) for verb in verbs]
        if last in SETTABLE and before[-2:-1] == ["set"]:
            return [Suggestion(quote(v), "value") for v in ATTRIBUTES[f"mention.{last}"].values]
        if last in _CHOICES:
            return [Suggestion(w, "keyword", doc=_VERDICTS.get(w, "")) for w in _CHOICES[last]]
        if last in _REFERS:
            return self._defined(_REFERS[last])
        if last == "is":
            return [Suggestion(quote(label), "value") for label in self._labels()]
        compared = ATTRIBUTES.get(before[-2]) if len(before) > 1 and last in ("==", "!=") else None
        values = (
            [Suggestion(quote(value), "value") for value in compared.values] if compared else []
        )
        accepted = expected_after(before)
        words = {spellings().get(kind, "") for kind in accepted}
        words.update((*OPENERS, *STAGES, "path", "threshold") if "$END" in accepted else ())
        keywords = [Suggestion(word, "keyword") for word in sorted(words) if word.isidentifier()]
        if "NAME" not in accepted or last == "test":
            return keywords
        if "SOFT_WITHOUT" in accepted:
            moves = [Suggestion(name, "keyword", doc=doc) for name, doc in MOVES.items()]
            named = (
                self._defined((s.Words,))
                if last == "find"
                else moves + self._defined((s.NamedPath,))
            )
            return named + keywords
        subjects = _subjects(statement)
        if compared:
            return values + _attributes([compared.type], subjects)
        if "STRING" not in accepted:
            everything = [Suggestion(s.ANY, "keyword")] * (last == "with")
            return everything + self._defined((s.Test,)) + _attributes([Type.BOOLEAN], subjects)
        return self._defined((s.Test,)) + _attributes(Type, subjects) + keywords

    def _defined(self, kinds: tuple[type, ...]) -> list[Suggestion]:
        return [
            Suggestion(definition.name, "definition", s.keyword(definition), _source(definition))
            for definition, _ in self.stack.latest.values()
            if isinstance(definition, kinds)
        ]

    def _labels(self) -> list[str]:
        conditions = filter(None, map(s.condition_of, self.stack.statements()))
        nodes = (node for condition in conditions for node, _ in s.walk(condition))
        added = (
            rule.label
            for rule in self.stack.defined(s.RelationRule).values()
            if s.LEMMA not in rule.label
        )
        return sorted(
            {*self.labels, *added, *(n.label for n in nodes if isinstance(n, s.RelationIs))}
        )

    def word_at(self, offset: int) -> tuple[str, Word] | None:
        """The name or string at an offset, or ending there, with the token before it."""
        before = ""
        for word in self.words:
            if word.type in ("NAME", "STRING") and span(word)[0] <= offset <= span(word)[1]:
                return before, word
            before = before if word.type == "COMMENT" else str(word)
        return None

    def definition(self, offset: int) -> s.Definition | s.Import | None:
        before, word = self.word_at(offset) or ("", None)
        if word is None:
            return None
        for statement in self.file.statements:
            if statement.place == word.place and not isinstance(statement, s.Disable | s.Threshold):
                return statement
        kinds = _REFERS.get(before, (s.Test, s.NamedPath, s.Words))
        found = (self.stack.latest.get((kind, word)) for kind in kinds)
        return next((entry[0] for entry in found if entry), None)

    def hover(self, offset: int) -> str | None:
        """Markdown about the name at an offset."""
        before, word = self.word_at(offset) or ("", "")
        definition = self.definition(offset)
        if definition and not isinstance(definition, s.Import):
            parts = [self._comment(definition), _source(definition)]
            if isinstance(definition, s.Rule):
                parts.append(self._evidence(definition))
            return "\n\n".join(filter(None, parts))
        if attribute := ATTRIBUTES.get(word):
            late = "\n\nKnown only after the first pass." * attribute.after_first_pass
            return f"`{word}`: {attribute.type.value}\n\n{describe(attribute)}{late}"
        if before in ("then", ",") and word in _VERDICTS | _ACTIONS:
            return (_VERDICTS | _ACTIONS)[word]
        return MOVES.get(word)

    def _comment(self, definition: s.Definition) -> str:
        """The lines of comment directly above a definition, fenced so that they stay text."""
        path, line, _ = definition.place or ("", 1, 1)
        above: list[str] = []
        for file in self.stack.files:
            if file.path == path:
                above = []
                for text in reversed(file.text.split("\n")[: line - 1]):
                    if not text.startswith("#"):
                        break
                    above.insert(0, text)
        return _fenced(above) if above else ""

    def _evidence(self, rule: s.Rule) -> str:
        text = "No evidence."
        if rule.evidence and rule.evidence.applicable:
            correct, applicable = rule.evidence.correct, rule.evidence.applicable
            text = f"Right on {correct:,} of {applicable:,} pairs ({correct / applicable:.0%})."
        in_force = not self.stack.faults and self.stack.in_force(s.Rule).get(rule.name) is rule
        if in_force and is_stale(rule, self.stack.ruleset()):
            text += " **Stale**: the rule has changed since."
        if rule.verdict in ("more_likely", "less_likely"):
            prior = ", the prior," * (rule.weight is None)
            text += f" Adds {rule.effect:+g}{prior} to the log-odds."
        return text


def _subjects(statement: Sequence[Word]) -> tuple[str, ...]:
    """What a condition can be about, after the start of a statement."""
    if statement[:1] == ["mention"] and "when" in statement:
        return ("mention",)
    if statement and statement[0] in ("mention", "relation", "path"):
        return ("mention", "token")
    return ("pair", "mention", "token") if statement[:1] == ["test"] else ("pair",)


def _attributes(types: Iterable[Type], subjects: Sequence[str]) -> list[Suggestion]:
    wanted = set(types)
    return [
        Suggestion(attribute.name, "attribute", attribute.type.value, describe(attribute))
        for attribute in ATTRIBUTES.values()
        if attribute.type in wanted and attribute.subject in subjects
    ]


def _source(definition: s.Definition) -> str:
    return _fenced(show(definition).split("\n"))


def _fenced(lines: Sequence[str]) -> str:
    shown = [*lines[:_LONGEST_HOVER], *["    ..."] * (len(lines) > _LONGEST_HOVER)]
    return "\n".join(["```rcm", *shown, "```"])
