"""The heads and types of mentions, where the words leave no doubt."""

from bisect import bisect_right
from collections.abc import Sequence

from rcm_rules.core.document import Mention, Tokens
from rcm_rules.core.heads import head_token
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.names import NameParts
from rcm_rules.languages.en.repairs.capitals import NameSpan

_PERSONAL = frozenset({"he", "him", "his", "she", "her"})
_PLACES = ("GPE", "LOC", "FAC")
_SURNAMES = frozenset({"park", "hill", "lane", "lake", "church", "mills", "forest", "street"})
_IMPERSONAL = {"group": "ORG", "place": "LOC", "artifact": "OBJECT"}
_AGENTS = ("er", "or", "ant", "ent", "ist", "ian", "ee", "man")
_UNITS = frozenset({"subsidiary", "unit", "division", "affiliate", "arm"})
_REACH = 30  # words after a name in which its pronoun is looked for


def mend_types(
    tokens: Tokens, mentions: Sequence[Mention], names: Sequence[NameSpan], found: bool
) -> None:
    """Changes the mentions in place. Only those that were `found` get a new head."""
    name_at = {i: name for name in names for i in range(name.first, name.stop)}
    named = []
    for mention in mentions:
        head = head_token(tokens, *(mention.head or (mention.start, mention.end)))
        if mention.kind == "name" and (name := name_at.get(head)):
            if found:
                _cover(mention, tokens.start[name.first], tokens.end[name.stop - 1])
            mention.type = _type(tokens, name, head, mention.type) or mention.type
            named.append((mention, name.parts))
        elif mention.kind == "nominal":
            mention.type = _type_of_noun(tokens, head, mention.type) or mention.type
    _share(named)


def _type_of_noun(tokens: Tokens, head: int, guess: str | None) -> str | None:
    assert tokens.lemma and tokens.deprel and tokens.upos and tokens.xpos
    known, noun = knowledge(), tokens.lemma[head]
    if noun in known["leader_nouns"]:  # "the Orrin head", "the head of Orrin"
        of, name = [*tokens.word[head + 1 : head + 3], "", ""][:2]
        if tokens.upos[head - 1] == "PROPN" or (of == "of" and name.istitle()):
            return "PER"
    firm = known.is_firm_noun(noun)
    if noun in known["personal"] and known.is_person_noun(noun) and not firm:
        return "PER"
    if guess == "PER" and noun in known["impersonal"] and noun not in known["maybe person"]:
        return (
            _IMPERSONAL.get(known.noun_classes.get(noun, "")) if tokens.xpos[head] == "NN" else None
        )
    if tokens.deprel[head] == "nsubj" and tokens.xpos[head] == "NN":  # "The cleaner came. She ..."
        agent = noun in known["maybe person"] and noun.endswith(_AGENTS)
        if _is_taken_up(tokens, head) and (agent or not known.is_common(noun)):
            return "PER"
    return (
        "ORG"
        if firm and noun.endswith("maker") and tokens.word[head - 1] not in ("a", "A")
        else None
    )


def _is_taken_up(tokens: Tokens, token: int) -> bool:
    """Whether the next sentence opens with "He" or "She"."""
    opening = bisect_right(tokens.sentence, tokens.sentence[token])
    return tokens.word[opening : opening + 1] in (["He"], ["She"])


def _cover(mention: Mention, start: int, end: int) -> None:
    if mention.head and mention.start <= start and end <= mention.end:
        mention.head = start, max(end, mention.head[1])


def _type(tokens: Tokens, name: NameSpan, head: int, guess: str | None) -> str | None:
    assert tokens.deprel and tokens.upos
    known, parts = knowledge(), name.parts
    first, subject = parts.words[0], tokens.deprel[head].startswith("nsubj")
    bare = not name.first or tokens.word[name.first - 1].lower() != "the"
    after = tokens.word[name.stop : name.stop + 4]
    if after[:1] == [","] and after[3:] == ["of"] and after[2] in _UNITS:
        return "ORG"
    if parts.sort == "person":
        return "PER" if bare or name.titled else None
    if parts.sort == "place":
        return "GPE" if guess not in (*_PLACES, "ORG") and len(parts.words) > 1 else None
    if parts.sort == "organization":
        # "Public Health" and "the Olympic Games" end as firms do.
        firm = parts.words[-1] in known["firm_endings"] and bare
        incorporated = len(parts.words) < name.stop - name.first
        coined = subject or not known.is_common(first)
        return "ORG" if incorporated or guess == "PER" or (firm and coined) else None
    sure = first in known["surely male"] or first in known["surely female"]
    if len(parts.words) == 1 and sure and bare and first not in known["places"]:
        return "PER" if guess != "TIME" and not known.is_common(first) else None
    if sure and subject and len(parts.words) == 2 and bare and parts.words[1] in _SURNAMES:
        return "PER"
    if (
        subject
        and bare
        and len(parts.words) == 2
        and first in known.given_names
        and _is_taken_up(tokens, head)
    ):
        return "PER"
    if ((sure or first in known["places"]) and subject) or guess == "TIME":
        return None
    surname = parts.words[-1] in known["personal"] and (
        len(parts.words) == 1 or first in known.given_names
    )
    if subject and not surname and _acts_as_a_firm(tokens, head):
        return "ORG"
    coined = first not in known["personal"] or known.is_common(first) or first in known["places"]
    return (
        _as_described(tokens, name.stop, subject)
        if coined and guess not in ("ORG", *_PLACES)
        else None
    )


def _as_described(tokens: Tokens, start: int, subject: bool) -> str | None:
    """What the next sentence calls an unknown name: "Vexo raised money. The startup ..."."""
    known, word, sentence = knowledge(), tokens.word, tokens.sentence
    for i in range(start, min(start + _REACH, len(word) - 1)):
        if (subject and word[i].lower() in _PERSONAL) or sentence[i] > sentence[start - 1] + 1:
            break
        if word[i] == "The":
            if subject and any(map(known.is_firm_noun, word[i + 1 : i + 3])):
                return "ORG"
            return "GPE" if word[i + 1] in known["place_nouns"] and not subject else None
        if word[i].istitle() and sentence[i] == sentence[start - 1] and not subject:
            break
    return None


def _acts_as_a_firm(tokens: Tokens, head: int) -> bool:
    """Whether "its" follows the subject before anything else that it could stand for."""
    assert tokens.deprel
    for i in range(head + 1, min(head + _REACH, len(tokens))):
        word = tokens.word[i].lower()
        if tokens.sentence[i] != tokens.sentence[head] or word in _PERSONAL:
            break
        if word == "its":
            return True
        if tokens.deprel[i].startswith("nsubj"):
            break
    return False


def _share(named: Sequence[tuple[Mention, NameParts]]) -> None:
    """A short form has the type of its full name: "Halden" that of "Halden Media"."""
    full: dict[str, set[str]] = {}
    for mention, parts in named:
        if len(parts.words) > 1 or parts.sort:
            if mention.type == "PER":
                full.setdefault(parts.words[-1], set()).add("PER")
            if mention.type in ("PER", "ORG"):
                full.setdefault(parts.words[0], set()).add(mention.type)
    for mention, parts in named:
        if len(parts.words) == 1 and not parts.sort and len(full.get(parts.words[0], ())) == 1:
            (label,) = full[parts.words[0]]
            if label == "PER" or mention.type not in _PLACES:
                mention.type = label
