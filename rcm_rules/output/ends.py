"""Whether two entities are fit to be the ends of a fact that a shipped rule found.

Most false triples have a right pattern and a wrong name: a title, a list or half a name.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from rcm_rules.core.document import Document, Entity, Mention, Span
from rcm_rules.core.entity_types import category
from rcm_rules.engine.names import name_parts, spelling
from rcm_rules.languages.en.word_knowledge import EnglishWordKnowledge

_LIST = re.compile(r",(?! (Inc|Ltd|LLC|Jr|Sr)\b)| and | & | nee ")
_BEFORE = re.compile(r"\b([A-Z]\w*) \Z|\w-\Z")
_WITHIN = re.compile(r"\b([A-Z]\w+) of \Z")  # "University of"
_MORE = re.compile(r",? (and|or) [A-Z]")
_FAR = 120  # characters between two ends, beyond which a parse is seldom right
_AFTER = re.compile(r" ([A-Z][a-z]+)\b(?! \d)| on the [A-Z]|-(?!based|owned|born|led|backed)\w")


class End(NamedTuple):
    entity: Entity
    mention: Mention  # the relation's argument
    mentions: Sequence[Mention]  # all of the entity's


@cache
def _words() -> EnglishWordKnowledge:
    """The checks concern capitals and titles, so a name in another script passes them."""
    from rcm_rules.analysis.lexicon import load_lexicon

    return EnglishWordKnowledge(load_lexicon("en"))


def are_fit(document: Document, subject: End, object: End, sorts: Sequence[str]) -> bool:
    """`sorts` says what each end must be: person, body, place, seat (either of those), or any."""
    ends = subject, object
    if not all(_is_a(sort, end.entity) for sort, end in zip(sorts, ends, strict=True)):
        return False
    first, second = sorted(_span(end.mention) for end in ends)
    if second[0] - first[1] > _FAR:
        return False
    if sorts[0] == sorts[1] == "place" and not _may_lie_in(document, subject, object):
        return False
    family = sorts[0] == sorts[1] == "person"
    if not family and (_names_itself(document, *ends) or _names_itself(document, object, subject)):
        return False
    return all(_is_whole(document, end) for end in ends)


def _is_a(sort: str, entity: Entity) -> bool:
    words, broad, parts = _words(), category(entity.type), _parts(entity.name)
    is_place, is_list = words.is_place(parts), bool(_LIST.search(entity.name))
    if broad == "time" or entity.name.islower() or not parts or words.is_demonym(parts):
        return False
    if sort == "person":
        is_one = not (is_list or "of" in parts or (is_place and len(parts) > 1))
        return broad == "person" and is_one and 0 < len(words.bare_name(parts, True)) < 6
    # The analyser often takes a firm for a place or a person, so only sure ones are ruled out.
    if broad == "person" and len(parts) > 1:
        return sort == "any" and _is_a("person", entity)
    if words.is_title(parts[-1]) and not is_place:
        return False
    if sort == "place":
        return (is_place or broad == "place") and not is_list
    return sort != "body" or not (is_place or words.is_field(parts))


def _may_lie_in(document: Document, inner: End, outer: End) -> bool:
    """A country lies in no town, nor a well-known city in an unknown one."""
    words, one, other = _words(), _parts(inner.entity.name), _parts(outer.entity.name)
    if _MORE.match(document.text, _span(outer.mention)[1]):  # "Chile, Peru and Bolivia"
        return False
    if words.is_country(one):
        return words.is_country(other)
    return words.is_place(other) or not words.is_place(one)


def _parts(name: str) -> tuple[str, ...]:
    return spelling(name.casefold())


def _span(mention: Mention) -> Span:
    return mention.head or (mention.start, mention.end)


def _names_itself(document: Document, whole: End, part: End) -> bool:
    """That the Chilean Navy is Chile's is no news, and the Port of Spain is not in Spain."""
    names = [part.entity.name]
    names += [document.text[slice(*_span(part.mention))]] * (part.mention.kind == "name")
    return any(name_parts(name) <= name_parts(whole.entity.name) for name in names)


def _is_whole(document: Document, end: End) -> bool:
    """Whether the name is on its own somewhere in the text, and not only within a longer one."""
    text, words, (entity, mention, mentions) = document.text, _words(), end
    start, stop = _span(mention)
    if words.is_place(_parts(mention.stands_for or text[start:stop])):
        # The "Canada" of "Orrin Canada" is a well-known name, and still only half of one.
        is_it = words.is_place(_parts(entity.name)) or category(entity.type) == "person"
        return is_it and _opens(text, start, person=False) and _closes(text, stop)
    person, name = category(entity.type) == "person", entity.name
    if mention.kind == "name" and not person and not _is_short_for(text[start:stop], name):
        return False
    found = [
        at for m in mentions if m.kind == "name" and (at := text.find(name, m.start, m.end)) >= 0
    ]
    return not found or any(
        _opens(text, at, person) and _closes(text, at + len(name)) for at in found
    )


def _is_short_for(short: str, full: str) -> bool:
    """The name "Orrin" may stand for Orrin Foods, but was linked to "Orrin Congress" by mistake."""
    ours, theirs = name_parts(short), name_parts(full)
    return not ours < theirs or all(map(_words().ends_a_body, theirs - ours))


def _opens(text: str, start: int, person: bool) -> bool:
    within = _WITHIN.search(text, max(start - 30, 0), start)
    if within and _words().ends_a_body(within[1].lower()):
        return False
    before = _BEFORE.search(text, max(start - 30, 0), start)
    return not before or bool(
        before[1] and (person or _words().may_precede_name(before[1].lower()))
    )


def _closes(text: str, end: int) -> bool:
    after = _AFTER.match(text, end)
    return not after or bool(after[1] and _words().may_follow_name(after[1].lower()))
