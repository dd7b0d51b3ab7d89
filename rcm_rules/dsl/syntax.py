"""The syntax tree of a rule file. Nodes compare by meaning, not by where they stand."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from rcm_rules.core.errors import Diagnostic
from rcm_rules.core.phrases import PhraseIndex

Verdict = Literal["more_likely", "less_likely", "always", "never"]
Expectation = Literal["fires", "silent", "links", "apart"]
PRIOR_WEIGHT = 2.0
ANY = "any"  # after `refine with`, it stands for every attribute
UNASSERTED = "unasserted"  # the path that stops a relation rule with no `unless` of its own
LEMMA = "{lemma}"  # in a relation's label, it stands for that of the word found


class Place(NamedTuple):
    path: str
    line: int
    column: int


@dataclass(frozen=True)
class Node:
    place: Place | None = field(default=None, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Name(Node):
    """A dotted attribute of the registry, a named test or a word list."""

    name: str


@dataclass(frozen=True)
class Constant(Node):
    value: str | float | bool


@dataclass(frozen=True)
class WordList(Node):
    words: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = ()  # of an alias table: the words of each line

    @cached_property
    def folded(self) -> frozenset[str]:
        return frozenset(" ".join(word.lower().split()) for word in self.words)

    @cached_property
    def phrases(self) -> PhraseIndex:
        return PhraseIndex.of(self.words)

    @cached_property
    def lines(self) -> dict[str, list[int]]:
        """By word, the rows that hold it."""
        lines: dict[str, list[int]] = {}
        for number, row in enumerate(self.rows):
            for word in row:
                lines.setdefault(" ".join(word.lower().split()), []).append(number)
        return lines


@dataclass(frozen=True)
class Compare(Node):
    left: "Name | Constant"
    operator: str  # == != < <= > >=
    right: "Name | Constant"


@dataclass(frozen=True)
class In(Node):
    """`anaphor.head in titles`: a string is one of the words."""

    value: Name
    words: WordList | Name


@dataclass(frozen=True)
class Has(Node):
    """`anaphor has temporal`: one of the words or phrases occurs in a mention."""

    mention: Name
    words: WordList | Name


@dataclass(frozen=True)
class Contains(Node):
    """`anaphor.text contains antecedent.head`: each word of the part occurs in the whole."""

    whole: Name
    part: "Name | Constant"


@dataclass(frozen=True)
class AliasOf(Node):
    """`anaphor.head alias_of antecedent.head in firms`: one line of the table holds both."""

    left: Name
    right: Name
    words: WordList | Name


@dataclass(frozen=True)
class Matches(Node):
    """`anaphor.text matches "^the "`: a regular expression is found in a string."""

    value: Name
    pattern: str


@dataclass(frozen=True)
class RelationIs(Node):
    """`relation is "EMP-ORG/Employ-Executive" as arg1`. A bare type covers its subtypes."""

    relation: Name  # antecedent.relation, anaphor.relation, or relation for both
    label: str
    role: str | None = None  # arg1 or arg2: which argument the mention is


@dataclass(frozen=True)
class Not(Node):
    operand: "Condition"


@dataclass(frozen=True)
class And(Node):
    operands: tuple["Condition", ...]


@dataclass(frozen=True)
class Or(Node):
    operands: tuple["Condition", ...]


Lookup = In | Has | AliasOf
Condition = Name | Constant | Compare | Lookup | Contains | Matches | RelationIs | Not | And | Or


@dataclass(frozen=True)
class TokenTest(Node):
    """`[token.pos == "NOUN"]`. After `find` it takes one word; in a path it stays on the word."""

    condition: Condition


@dataclass(frozen=True)
class Move(Node):
    """`child "nsubj|obj"`, `next` or a named path. After `find`, a word list."""

    name: str
    labels: str | None = None


@dataclass(frozen=True)
class Steps(Node):
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Either(Node):
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat(Node):
    part: "Pattern"
    times: str  # ? * +


@dataclass(frozen=True)
class Look(Node):
    """`with PATH` or `without PATH`: whether the path leads anywhere from the word."""

    part: "Pattern"
    wanted: bool


@dataclass(frozen=True)
class TextPattern(Node):
    """A regular expression over the text as written."""

    pattern: str


Pattern = TokenTest | WordList | Move | Steps | Either | Repeat | Look


@dataclass(frozen=True)
class Action(Node):
    """`drop`, `add`, `trim to head`, `trim titles` or `set type "DRUG"`."""

    verb: str
    target: str | None = None  # what is set; "head" after `trim to`
    value: str | WordList | Name | None = None


@dataclass(frozen=True)
class Stated(Node):
    """`with "Orrin" type "ORG"`: what an example takes as given."""

    phrase: str
    target: str
    value: str
    partner: str | None = None  # of a relation


@dataclass(frozen=True)
class Evidence(Node):
    correct: int
    applicable: int
    digest: str | None = None  # of the rule as it was measured, to tell when this is stale


@dataclass(frozen=True)
class Example(Node):
    """`example fires "[Ina] left. [She] ran."`, with the pair in square brackets."""

    expectation: Expectation
    text: str
    known_gap: bool = False
    stated: tuple[Stated, ...] = ()


@dataclass(frozen=True)
class Rule(Node):
    name: str
    when: Condition
    verdict: Verdict
    weight: float | None = None
    evidence: Evidence | None = None
    origin: str | None = None  # `from TEMPLATE`: the miner wrote it
    pinned: bool = False
    heuristic: bool = False  # of the first pass: `always` sets its score to 1, `never` to 0
    examples: tuple[Example, ...] = ()

    @property
    def positive(self) -> bool:
        return self.verdict in ("more_likely", "always")

    @property
    def decides(self) -> bool:
        return self.verdict in ("always", "never") and not self.heuristic

    @property
    def effect(self) -> float:
        """What the rule adds to a pair's log-odds. The verdict gives the sign."""
        if self.verdict in ("always", "never"):
            return 0.0
        size = PRIOR_WEIGHT if self.weight is None else abs(self.weight)
        return size if self.positive else -size


@dataclass(frozen=True)
class MentionRule(Node):
    name: str
    find: Pattern | TextPattern | None
    when: Condition  # Constant(True) if it has none
    actions: tuple[Action, ...]
    examples: tuple[Example, ...] = ()
    evidence: Evidence | None = None
    origin: str | None = None  # `from NAME`: the miner wrote it
    pinned: bool = False

    @property
    def adds(self) -> bool:
        return any(action.verb == "add" for action in self.actions)


@dataclass(frozen=True)
class RelationRule(Node):
    name: str
    find: Pattern | TextPattern
    arg1: Pattern
    arg2: Pattern
    unless: Pattern | None  # None stands for the path named UNASSERTED
    label: str
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True)
class GroupRule(Node):
    """Makes the antecedents' entities the members of an anaphor that has no antecedent."""

    name: str
    when: Condition
    most: int  # with more candidates than this, there is no group
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True)
class NamedPath(Node):
    name: str
    pattern: Pattern


@dataclass(frozen=True)
class Template(Node):
    """A pattern for the miner. It never fires itself."""

    name: str
    when: Condition  # Constant(True) if an open template has none
    verdict: Verdict
    for_each_relation: bool = False
    refinements: tuple[Name, ...] = ()
    examples: tuple[Example, ...] = ()
    open: bool = False  # `refine with any`: the miner may also conjoin any attribute


@dataclass(frozen=True)
class Test(Node):
    name: str
    condition: Condition


@dataclass(frozen=True)
class Words(Node):
    name: str
    words: WordList
    extends: bool = False  # `+=`
    source: str | None = None  # the file that holds the words, which are empty until it is read


@dataclass(frozen=True)
class Import(Node):
    path: str


@dataclass(frozen=True)
class Threshold(Node):
    """The score that a link must pass, in place of the model's."""

    score: float


@dataclass(frozen=True)
class Disable(Node):
    name: str


StageRule = MentionRule | RelationRule
AnyRule = Rule | Template | StageRule | GroupRule
Part = Test | Words | NamedPath
Definition = AnyRule | Part
Statement = Definition | Threshold | Import | Disable


class Comment(NamedTuple):
    text: str  # from the # to the end of the line
    place: Place


@dataclass(frozen=True)
class RuleFile:
    path: str
    statements: tuple[Statement, ...] = ()
    comments: tuple[Comment, ...] = ()
    text: str = ""  # with every line end as "\n"
    spans: tuple[tuple[int, int], ...] = ()  # where each statement stands in the text
    faults: tuple[Diagnostic, ...] = ()  # only `parse_leniently` leaves any
    broken: frozenset[str] = frozenset()  # the names of the statements that did not parse


def children(condition: Condition) -> tuple[Condition, ...]:
    if isinstance(condition, Not):
        return (condition.operand,)
    return condition.operands if isinstance(condition, And | Or) else ()


def walk(condition: Condition) -> Iterator[tuple[Condition, int]]:
    """A condition and those inside it, in reading order, each with its depth from 1."""
    stack = [(condition, 1)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        stack.extend((child, depth + 1) for child in reversed(children(node)))


def names(condition: Condition) -> Iterator[Name]:
    """Every attribute, test and word list that a condition names itself."""
    for node, _ in walk(condition):
        yield from (part for part in (node, *vars(node).values()) if isinstance(part, Name))


def condition_of(statement: Statement) -> Condition | None:
    if isinstance(statement, Rule | Template | MentionRule | GroupRule):
        return statement.when
    return statement.condition if isinstance(statement, Test) else None


def keyword(statement: Statement) -> str:
    """The word that opens a statement of this kind."""
    special = {MentionRule: "mention rule", RelationRule: "relation rule", NamedPath: "path"}
    special[GroupRule] = "group rule"
    return special.get(type(statement), type(statement).__name__.lower())
