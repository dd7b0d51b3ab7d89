"""What to call an entity: its best name, its type and its aliases."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rcm_rules.core.document import Document, Entity, Mention, Record, Span
from rcm_rules.core.entity_types import category
from rcm_rules.core.heads import head_token, token_range
from rcm_rules.engine.known import KnownEntities
from rcm_rules.engine.names import abbreviates, name_parts

_MOST_NAMES = 30  # compared with each other; an entity with more has merged many by mistake
_LONGEST = 60  # characters of a nominal that still serves as a name
_CLITIC = re.compile(r"\s*['’][sS]$|(?<=s)\s*['’]$")
_EDGES = " \t\r\n,;:，、。"
_PAIRS = ('""', "“”", "''", "‘’", "()", "[]", "「」", "『』", "《》")
_ASIDE = re.compile(r"\s*([,;:(，、（—]|\s[-–]+\s)|\s(who|whom|whose|which|that|where)\s")
_IN_NAMES = ("PROPN", "NOUN", "ADJ")
_CLAUSE = re.compile(r",\s(who|whom|whose|which|where)\s")
_AND = re.compile(r"(\s*,\s*[A-Z][^,]*)*,?\s+(and|or|&)\s|[和与及とや、]")


class Wording(NamedTuple):
    """The words that stand for an entity, and where they were found."""

    text: str
    mention: Mention
    span: Span
    proper: bool


def describe(
    document: Document, entity: dict[str, str], known: KnownEntities | None = None
) -> list[Entity]:
    """The entities in order of first mention. Aliases are the proper names besides the best."""
    described = []
    for entity_id, mentions in group(document, entity).items():
        names = _names(document, mentions)
        best = _fullest(names) if names else _best_description(document, mentions)
        others = dict.fromkeys(name.text for name in names if name.text != best.text)
        entity_type = _type(mentions)
        known_id = None
        if known and (best.proper or best.mention.kind != "pronoun"):
            known_id = known.identify([best.text, *others], entity_type, proper=best.proper)
        described.append(Entity(entity_id, best.text, entity_type, tuple(others), known_id))
    return described


def entities_of(record: Record) -> dict[str, Entity]:
    """By id: the entities that the record lists, and descriptions of any that it does not."""
    listed = {entity.id: entity for entity in record.chains.entities}
    if listed.keys() >= set(record.chains.entity.values()):
        return listed
    return {e.id: e for e in describe(record.document, record.chains.entity)} | listed


def group(document: Document, entity: dict[str, str]) -> dict[str, list[Mention]]:
    """Each entity's mentions in text order. A mention of no known entity is left out."""
    groups: dict[str, list[Mention]] = {}
    for mention in sorted(document.mentions or (), key=lambda m: (m.start, -m.end)):
        if mention.id in entity:
            groups.setdefault(entity[mention.id], []).append(mention)
    return groups


def best_wording(document: Document, mentions: Sequence[Mention]) -> Wording:
    """The fullest proper name; else the first clean nominal; else the first pronoun."""
    names = _names(document, mentions)
    return _fullest(names) if names else _best_description(document, mentions)


def words(document: Document, span: Span) -> str:
    """The text of a span on one line."""
    return " ".join(document.text[span[0] : span[1]].split())


def is_coordination(document: Document, mention: Mention) -> bool:
    """Whether the mention is like "Ina and Olle", whose head names only a part of it."""
    head, tokens = mention.head, document.tokens
    if head is None or head[1] >= mention.end:
        return False
    if not (tokens and tokens.parent and tokens.deprel):
        return bool(_AND.match(document.text, head[1], mention.end))
    top = head_token(tokens, *head)
    rest = range(*token_range(tokens, head[1], mention.end))
    return any(tokens.parent[i] == top and tokens.deprel[i] == "conj" for i in rest)


def whole_name(document: Document, mention: Mention, head: Span) -> Span:
    """The head with the mention's capitalised words that the parser left out: "Lumen" Dental."""
    tokens, (start, end) = document.tokens, head
    if head == (mention.start, mention.end) or not (tokens and tokens.upos and tokens.deprel):
        return head
    upos, deprel = tokens.upos, tokens.deprel
    (first, last), inside = (
        token_range(tokens, *head),
        token_range(tokens, mention.start, mention.end),
    )
    person = category(mention.type) == "person"

    def belongs(i: int) -> bool:
        return inside[0] <= i < inside[1] and tokens.word[i][:1].isupper() and upos[i] in _IN_NAMES

    def is_title(i: int) -> bool:
        opens = i == 0 or tokens.sentence[i - 1] != tokens.sentence[i]  # as in "Poor Tom"
        return (
            " " in document.text[start:end]
            or deprel[i] == "nmod:desc"
            or (opens and upos[i] != "PROPN")
        )

    while belongs(first - 1) and not (person and is_title(first - 1)):
        start = tokens.start[first := first - 1]
    while belongs(last):
        end, last = tokens.end[last], last + 1
    return start, end


def _names(document: Document, mentions: Iterable[Mention]) -> list[Wording]:
    names = []
    for mention in mentions:
        span = mention.start, mention.end
        if mention.stands_for:
            names.append(Wording(mention.stands_for, mention, span, True))
        elif mention.kind == "name":
            if mention.head and not is_coordination(document, mention):
                span = whole_name(document, mention, mention.head)
            elif clause := _CLAUSE.search(document.text, *span):
                span = mention.start, clause.start()
            names.append(_wording(document, mention, span, proper=True))
    return names


def _fullest(names: list[Wording]) -> Wording:
    """The name that accounts for most mentions, so that one wrong link cannot rename an entity."""
    if len(names) == 1:
        return names[0]
    times = Counter(name.text for name in names)
    parts = {text: name_parts(text) for text, _ in times.most_common(_MOST_NAMES)}

    def rank(text: str) -> tuple[int, int, bool, int]:
        covered = sum(
            times[other]
            for other in parts
            if parts[other] <= parts[text] or abbreviates(other, text)
        )
        return covered, len(parts[text]), not (text.isupper() or text.islower()), times[text]

    best = max(parts, key=rank)
    # A mention of the name itself shows how it is used; "Syrian" does not.
    return min((n for n in names if n.text == best), key=lambda n: bool(n.mention.stands_for))


def _best_description(document: Document, mentions: Sequence[Mention]) -> Wording:
    tokens = document.tokens

    def flaws(mention: Mention) -> tuple[bool, bool]:
        if mention.kind == "pronoun":
            return True, True
        if not (tokens and tokens.upos):
            return False, False
        # A clause ("they left") names an event badly, and "her boat" needs its context.
        head = head_token(tokens, *(mention.head or (mention.start, mention.end)))
        before = tokens.upos[token_range(tokens, mention.start, mention.end)[0] : head]
        return False, tokens.upos[head] not in ("NOUN", "PROPN") or "PRON" in before

    best = mentions[0] if len(mentions) == 1 else min(mentions, key=flaws)
    end = best.end
    if best.head and best.head[1] < end and not is_coordination(document, best):
        if aside := _ASIDE.search(document.text, best.head[1], end):
            end = aside.start()
        if end - best.start > _LONGEST:
            end = best.head[1]
    return _wording(document, best, (best.start, end), proper=False)


def _wording(document: Document, mention: Mention, span: Span, *, proper: bool) -> Wording:
    raw = document.text[span[0] : span[1]]
    clean = raw.strip(_EDGES)
    if len(clean) > 2 and clean[0] + clean[-1] in _PAIRS and clean[-1] not in clean[1:-1]:
        clean = clean[1:-1].strip(_EDGES)
    clitic = ("'" in clean or "’" in clean) and _CLITIC.search(clean)
    if clitic and not _in_name(document, mention, span[1]):
        clean = clean[: clitic.start()]
    clean = clean or raw
    start = span[0] + raw.find(clean)
    return Wording(" ".join(clean.split()), mention, (start, start + len(clean)), proper)


def _in_name(document: Document, mention: Mention, end: int) -> bool:
    """Whether the 's that stops at `end` is part of one word, as in "McDonald's"."""
    tokens = document.tokens
    if not tokens or mention.kind != "name":
        return False
    return len(tokens.word[token_range(tokens, end - 1, end)[0]]) > 2


def _type(mentions: Sequence[Mention]) -> str | None:
    """The commonest type; a name's counts most and a pronoun's only where there is no other."""
    if len(mentions) == 1:
        return mentions[0].type
    votes: dict[str, float] = {}
    for mention in mentions:
        if mention.type:
            weight = {"name": 2, "pronoun": 1e-6}.get(mention.kind or "", 1)
            votes[mention.type] = votes.get(mention.type, 0) + weight
    return max(votes, key=votes.__getitem__, default=None)
