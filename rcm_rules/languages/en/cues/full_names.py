"""Which of a document's names are forms of one another: "Mr. Thorne" of "Barnaby Thorne"."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rcm_rules.core.heads import token_range
from rcm_rules.languages.en.cues.passage import Passage
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.names import NameParts, name_parts

_MOST_BEARERS = 50  # of one surname or first word, to keep the time linear


class PersonalName(NamedTuple):
    given: str
    middle: tuple[str, ...]
    surname: str
    mark: str  # what tells namesakes apart: "jr", "iii", "miss"
    sex: str  # that a title states

    @property
    def likely_sex(self) -> str:
        return self.sex or knowledge().given_names.get(self.given, "").replace("either", "")


@dataclass
class Bearer:
    """Someone or something, with the forms of its name."""

    name: str
    first: int  # its first mention
    forms: set[PersonalName] = field(default_factory=set)
    same_as: "Bearer | None" = None


def full_names(passage: Passage) -> None:
    parts = {
        i: _parts(passage, i)
        for i, row in enumerate(passage.rows)
        if row.kind == "name" and row.referring and row.category != "time"
    }
    people = {i: _personal(p) for i, p in parts.items() if _is_person(passage, i, p)}
    firms = {
        p.words[0]
        for i, p in parts.items()
        if i not in people and (_is_firm(p) or passage["alias_of"][i])
    }
    firms -= {word for i in people if len(parts[i].words) > 1 for word in parts[i].words}
    people = {
        i: name for i, name in people.items() if parts[i].titles or parts[i].words[0] not in firms
    }
    for i in parts:
        passage["namesake"][i] = i in people and _is_namesake(passage, i)
    bearers = _people(passage, people)
    others = (i for i in parts if i not in people and not _is_restricted(passage, i))
    bearers |= _others(
        passage, {i: parts[i] for i in others if "of" in parts[i].words or not _is_office(parts[i])}
    )
    for i, named in bearers.items():
        other = bearers.get(i + passage["alias_of"][i])
        if other and _first_of(other) is not _first_of(named):
            _first_of(named).same_as = _first_of(other)
    for i, its in parts.items():
        bearer = bearers.get(i)
        passage["full_name"][i] = _first_of(bearer).name if bearer else ""
        passage["nature"][i] = its.sort
        if i in people and not (bearer and bearer.same_as):
            _describe_person(passage, i, people[i], bearer.forms if bearer else set())


def _first_of(bearer: Bearer) -> Bearer:
    while bearer.same_as:
        bearer = bearer.same_as
    return bearer


def _parts(passage: Passage, i: int) -> NameParts:
    """Of the name that heads the mention, with any title before it and "Jr." after it."""
    row, mention, spelled = passage.rows[i], passage.mentions[i], passage.tokens.word
    first, stop = token_range(passage.tokens, *(mention.head or (mention.start, mention.end)))
    first += passage.word[first] == "the" and stop - first > 1
    stop -= passage.word[stop - 1] in ("'s", "’s", "'", "’") and stop - first > 1
    following = stop + (passage.at(stop) == ",")
    if passage.at(following) in ("jr.", "jr", "sr.", "sr"):
        stop = following + 1
    if first > row.first and spelled[first - 1][0].isupper():
        titled = name_parts(tuple(passage.word[first - 1 : stop]))
        if titled.titles:
            return titled
    return name_parts(tuple(passage.word[first:stop]))


def _is_person(passage: Passage, i: int, parts: NameParts) -> bool:
    """Whether it is a person's own name, as "the Minority Leader" and "a Christian" are not."""
    row, known = passage.rows[i], passage.known
    if row.number == "plural" or any(map(str.isdigit, parts.words[-1])) or _is_office(parts):
        return False
    if parts.sort == "person":
        return (
            row.determiner != "definite"
            or bool(parts.titles)
            or not row.head.startswith(row.text[4:8])
        )
    bare = row.determiner == "none" or (
        len(parts.words) > 1 and not known.is_common(parts.words[-1])
    )
    return row.category == "person" and not parts.sort and bare


@lru_cache(maxsize=20_000)
def _is_office(parts: NameParts) -> bool:
    known, words = (
        knowledge(),
        " ".join(parts.words).partition(" of ")[0].partition(" for ")[0].split(),
    )
    last = words[-1]
    if len(words) == 1:  # Baker and Judge Baker, but not the President, Madam Chair or Daddy
        office = last in known["titles"] or bool(known.sex_of(last))
        return office and (not parts.titles or last not in known["personal"] or last == "chair")
    plain = last in known["titles"] or (known.is_person_noun(last) and known.is_common(words[-2]))
    named = words[0] in known.given_names and words[0] not in known["titles"]
    return (plain or last in ("leader", "manager")) and not named


def _is_firm(parts: NameParts) -> bool:
    return parts.sort == "organization" and parts.words[-1] not in knowledge()["body_endings"]


def _is_restricted(passage: Passage, i: int) -> bool:
    """As "central Mexico" and "a Picasso" are: they name a part or a sort."""
    row = passage.rows[i]
    modified = row.modifiers and row.text.removeprefix("the ")[:3] != row.head[:3]
    return bool(modified) or row.determiner in ("indefinite", "quantifier")


def _is_namesake(passage: Passage, i: int) -> bool:
    """Whether the text says that this is somebody else of the name."""
    head = passage.mentions[i].head or (passage.mentions[i].start, passage.mentions[i].end)
    first, stop = token_range(passage.tokens, *head)
    before = [word for word in passage.word[max(first - 7, 0) : first] if word.isalpha()]
    if before and before[-1] in passage.known["namesake_words"] and passage.at(first - 1) != ".":
        return passage.at(first - 1) != "," or before[-1] in ("namesake", "unrelated")
    if {"another", "different", "namesake"} & set(before[:-1]) and before[-1] in (
        "named",
        "called",
    ):
        return True
    around = " ".join(before[-2:]), " ".join(passage.word[stop + 1 : stop + 3])
    stated = ("confused with", "also named", "name with", "same name")
    return around[0] in stated or around[1] in ("no relation", "his namesake", "her namesake")


@lru_cache(maxsize=20_000)
def _personal(parts: NameParts) -> PersonalName:
    known = knowledge()
    words = " ".join(parts.words).replace(" - ", "-").partition(" of ")[0].split()
    words = [word.rstrip(".") for word in words]
    title = parts.titles[-1].rstrip(".") if parts.titles else ""
    mark = parts.generation or (title if title in ("miss", "mrs") else "")
    sex = parts.sex
    if (len(words) > 1 and words[0] not in known["particles"]) or len(words) > 2:
        middle = tuple(word for word in words[1:-1] if word not in known["particles"])
        return PersonalName(words[0], middle, words[-1], mark, sex)
    word = words[-1]
    given = word in known.given_names and (
        title in known["familiar_titles"] or (not title and len(words) == 1)
    )
    return PersonalName(word if given else "", (), "" if given else word, mark, sex)


def _same_given(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if long.startswith(short) and (len(short) == 1 or len(long) - len(short) > 2 or short == long):
        return True
    return other in knowledge().formal_names(one) or one in knowledge().formal_names(other)


def _fits(name: PersonalName, other: PersonalName) -> bool:
    """Whether two names with one surname may be one person's."""
    if name.sex and other.likely_sex not in ("", name.sex):
        return False
    if other.sex and name.likely_sex not in ("", other.sex):
        return False
    if name.mark and other.mark and name.mark != other.mark:
        return False
    if not name.given or not other.given:
        return True
    if name.middle and other.middle and not _same_given(name.middle[0], other.middle[0]):
        return False
    within = name.given in other.middle or other.given in name.middle
    return within or _same_given(name.given, other.given)


def _people(passage: Passage, people: dict[int, PersonalName]) -> dict[int, Bearer]:
    """Full names first, then titled surnames, then single words. The ambiguous are left out."""
    by_surname: dict[str, list[Bearer]] = defaultdict(list)
    by_given: dict[str, list[Bearer]] = defaultdict(list)
    bearers: dict[int, Bearer] = {}

    def fullness(i: int) -> int:
        name = people[i]
        return 0 if name.given and name.surname else 1 if name.sex or name.mark else 2

    for i in sorted(people, key=fullness):
        name = people[i]
        found = _bearers_of(name, fullness(i), by_surname, by_given)
        if passage["namesake"][i] or (name.mark[:1] in ("j", "i") and _unmarked(found)):
            found = []
        earlier = [bearer for bearer in found if bearer.first < i]
        if found and not earlier and fullness(i) == 2:
            continue  # "Larson ... her father, John Larson"
        found = earlier or found
        if not found:
            words = (name.given, *name.middle, name.surname, name.mark)
            spelled = " ".join(filter(None, words))
            others = by_surname[name.surname] if name.surname else by_given[name.given]
            number = sum(bearer.name.partition(" #")[0] == spelled for bearer in others)
            found = [Bearer(f"{spelled} #{number + 1}" if number else spelled, i)]
            by_surname[name.surname].append(found[0])
            by_given[name.given].append(found[0])
        if len(found) == 1:
            bearers[i] = found[0]
            if fullness(i) < 2 or not found[0].forms:
                found[0].forms.add(name)
    return bearers


def _unmarked(bearers: list[Bearer]) -> bool:
    """A "Jr." who comes after the plain name is that man's son."""
    return not any(form.mark for bearer in bearers for form in bearer.forms)


def _bearers_of(
    name: PersonalName,
    fullness: int,
    by_surname: dict[str, list[Bearer]],
    by_given: dict[str, list[Bearer]],
) -> list[Bearer]:
    word = name.surname or name.given
    pool = by_surname.get(word, []) if name.surname or fullness == 2 else []
    if not name.surname or fullness == 2:
        pool = [*pool, *(bearer for bearer in by_given.get(word, ()) if bearer not in pool)]
    if fullness < 2:
        return [b for b in pool[-_MOST_BEARERS:] if all(_fits(name, form) for form in b.forms)]
    formal = knowledge().formal_names(word) if not pool else ()
    return pool or [b for full in sorted(formal) for b in by_given.get(full, ()) if " " in b.name]


def _describe_person(
    passage: Passage, i: int, name: PersonalName, forms: set[PersonalName]
) -> None:
    known = passage.known
    fullest = min(forms or {name}, key=lambda form: (-len(form.given) - len(form.surname), form))
    if forms or (name.given and name.surname):  # else it may be either part of several names
        passage["given_name"][i], passage["surname"][i] = fullest.given, fullest.surname
    stated = name.sex or max(form.sex for form in forms or {name})
    sure = next((s for s in ("male", "female") if fullest.given in known[f"surely {s}"]), "")
    # Alone, a man's given name is often a surname: Gordon, Howard.
    whole = bool(forms and (fullest.surname or fullest.likely_sex == "female"))
    passage["sex"][i] = stated or (sure if whole else "")
    if likely := stated or (fullest.likely_sex if whole else ""):
        passage.genders[i] = likely
    elif known.given_names.get(fullest.given) == "either":
        passage.genders[i] = "unknown"
    if mark := name.mark or max(form.mark for form in forms or {name}):
        passage["code"][i], passage["series"][i] = mark, fullest.surname or fullest.given
    if stated or (sure and fullest.surname and passage.rows[i].category == "person"):
        passage["nature"][i] = "person"


def _others(passage: Passage, parts: dict[int, NameParts]) -> dict[int, Bearer]:
    """A firm may go by its first words, and any long name by its initials."""
    known, spelled = passage.known, passage.tokens.word
    bearers: dict[tuple[str, ...], Bearer] = {}
    short: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
    keys = {
        i: (*p.titles, *p.words, p.generation)[: -1 if not p.generation else None]
        for i, p in parts.items()
    }
    for i, words in keys.items():
        if words not in bearers:
            bearers[words] = Bearer(" ".join(words), i)
            size = len(words)
            while size > 1 and words[size - 1] in known["firm_endings"]:
                size -= 1
                short[words[:size]].add(words)
            coined = passage.rows[i].category == "organization" and not known.is_common(words[0])
            if len(words) > 1 and (passage["alias_of"][i] or (coined and not parts[i].sort)):
                for size in range(1, len(words)):
                    short[words[:size]].add(words)
            for each in (words, [word for word in words if word not in known["function_words"]]):
                short["", "".join(word[0] for word in each if word[0].isalpha())].add(words)
    found = {}
    for i, words in keys.items():
        row = passage.rows[i]
        letters = spelled[row.head_token].replace(".", "")
        if len(words) == 1 and letters.isupper() and len(letters) > 2 - (row.word_before == "("):
            longer = short.get(("", letters.lower())) or short.get(words, set())
        else:
            place = parts[i].sort == "place" or row.marker == "in" or row.role == "modifier"
            incorporated = parts[i].sort == "organization" and len(words) == 1  # "Orrin Corp."
            longer = set() if place or incorporated else short.get(words, set())
        found[i] = bearers[next(iter(longer)) if len(longer) == 1 else words]
        if passage["alias_of"][i] == 0 and row.word_before == "(" and len(longer) == 1:
            bearers[words].same_as = found[i] if found[i] is not bearers[words] else None
    return found
