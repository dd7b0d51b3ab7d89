"""Documents, and the chains that a key or a response lays over them.

Offsets count characters of the text, end exclusive. A `Document` holds no coreference. What a
file says beyond that is kept for writers on the `Record` and in `extra`; the engine sees neither.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Span = tuple[int, int]
KINDS = ("name", "nominal", "pronoun")
# What a text may be written in. With "text" that is told from its look; "plain" is read as it is.
MARKUPS = ("text", "plain", "markdown", "html", "email", "transcript", "vtt")


@dataclass(slots=True)
class Tokens:
    """The words of a document, as parallel columns. A column that is not known is None."""

    word: list[str]
    start: list[int]
    end: list[int]
    sentence: list[int]  # counts from 0 and never falls
    lemma: list[str] | None = None
    upos: list[str] | None = None
    xpos: list[str] | None = None
    feats: list[str] | None = None  # as in CoNLL-U, "" for none
    parent: list[int] | None = None  # the governor's index in these columns, -1 for a root
    deprel: list[str] | None = None  # Universal Dependencies
    speaker: list[str] | None = None  # "" for none
    addressee: list[str] | None = None  # likewise
    # An array with a row for each word in its context, from an analyser that has an encoder.
    states: Any = field(default=None, compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.word)


@dataclass(slots=True)
class Mention:
    id: str
    start: int
    end: int
    head: Span | None = None  # of a name, the whole name
    kind: str | None = None  # one of KINDS
    type: str | None = None
    # Set on a modifier that only serves as a relation's argument: "Syria" for "Syrian".
    stands_for: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Relation:
    type: str
    arg1: str  # a mention's id
    arg2: str
    subtype: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.type}/{self.subtype}" if self.subtype else self.type


class Turn(NamedTuple):
    """A stretch of text with one speaker or writer. Where turns overlap, the later one holds."""

    start: int
    end: int
    speaker: str
    addressee: str = ""
    labels: tuple[Span, ...] = ()  # where the text names them, as in "Ina:"


@dataclass(slots=True)
class Original:
    """The text of which a document is the prose, and where each character lies in it."""

    text: str
    starts: Sequence[int] = field(repr=False)
    ends: Sequence[int] = field(repr=False)


@dataclass(slots=True)
class Document:
    """A text and what is known of it. None means not given; an empty list means there are none."""

    id: str
    text: str
    tokens: Tokens | None = None
    mentions: list[Mention] | None = None
    relations: list[Relation] | None = None
    zeros: list[Span] | None = None  # predicates whose subject is omitted
    extra: dict[str, Any] = field(default_factory=dict)  # unknown JSON keys, passed through
    own_tokens: bool = False  # its tokens are the user's, and so belong in JSON output
    markup: str | None = None  # one of MARKUPS; see formats/prose
    turns: list[Turn] | None = None
    original: Original | None = None
    path: str | None = None  # where it was read, for messages
    line: int | None = None
    found: bool = field(default=False, compare=False)  # its mentions are rcm's, not the user's


class Reason(NamedTuple):
    """A rule that fired on a pair, and what it added to the log-odds if it is evidence."""

    rule: str
    verdict: str
    weight: float | None = None


class Link(NamedTuple):
    """A candidate antecedent with its scores, from 0 to 1, before and after rescoring."""

    antecedent: str
    first_pass_score: float | None = None
    score: float | None = None
    rules: tuple[Reason, ...] = ()
    because: tuple[str, ...] = ()  # in words, what weighed most where no rule dictated the link


class GlobalLink(NamedTuple):
    """Why an entity was joined to one of another document."""

    document: str
    entity: str
    score: float
    because: tuple[str, ...] = ()  # the first pass's weightiest evidence, in words
    rules: tuple[Reason, ...] = ()


class Entity(NamedTuple):
    id: str
    name: str
    type: str | None
    aliases: tuple[str, ...] = ()
    known_id: str | None = None  # from the user's list of known entities
    global_id: str | None = None  # holds across a collection
    global_links: tuple[GlobalLink, ...] = ()
    members: tuple[str, ...] = ()  # of a group: the ids of its split antecedents' entities


class EmptyNode(NamedTuple):
    """A node of CoNLL-U that has no letters in the text, such as a dropped pronoun, as a head."""

    mention: str  # the id of the mention that it heads, which the document lists if it has words
    entity: str
    offset: int
    sentence: int
    id: str  # as in "5.1"
    dependencies: frozenset[tuple[str, str]]  # each a parent's id and a relation


@dataclass(slots=True)
class Chains:
    """Coreference over a document's mentions: a key, or a system's response."""

    entity: dict[str, str] = field(default_factory=dict)  # by mention id; absent means unknown
    links: dict[str, Link] = field(default_factory=dict)  # by the anaphor's id
    # The best candidate that the rules turned down, for a mention that they left unlinked.
    rejected: dict[str, Link] = field(default_factory=dict)
    # What else joined two entities at a mention, beside its one link.
    merges: dict[str, list[Link]] = field(default_factory=dict)
    entities: list[Entity] = field(default_factory=list)
    zeros: dict[Span, str | None] = field(default_factory=dict)  # None: outside the text
    partial: bool = False  # of a key: mentions that it lacks may corefer too
    empty_nodes: list[EmptyNode] = field(default_factory=list)
    # From the engine, the other antecedents that it weighed. Rewriting reads them.
    alternatives: Any = field(default=None, compare=False, repr=False)


@dataclass(slots=True)
class Record:
    """What a reader yields and a writer takes."""

    document: Document
    chains: Chains = field(default_factory=Chains)
    # What a reader keeps for its own writer, such as the file's lines. It may hold the key.
    layout: Any = field(default=None, kw_only=True, compare=False, repr=False)
