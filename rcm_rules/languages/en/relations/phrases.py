"""Relations inside noun phrases: "the Syrian leader", "a spokesman for the board"."""

from collections.abc import Iterator

from rcm_rules.languages.en.relations.bearers import bearers
from rcm_rules.languages.en.relations.lexicon import Classes, is_role, lexicon, phrase_label
from rcm_rules.languages.en.relations.parse import Argument, Found, IndexedParse
from rcm_rules.languages.en.relations.places import after_comma, is_named_by
from rcm_rules.relations.mapping import Target

_BEFORE_NOUN = frozenset({"NOUN", "PROPN", "ADJ", "NUM"})
_POSSESSIVE_MARKS = frozenset({"'s", "’s", "'", "’"})
_POSSESSIVES = frozenset({"my", "your", "his", "her", "its", "our", "their", "whose"})
_OF_A_ROLE = ("of", "for", "at", "with")
_REACH = 6  # words between a noun and its farthest premodifier

Link = tuple[Target, Argument]


def phrase_relations(parse: IndexedParse) -> Iterator[Found]:
    for head, classes in heads(parse).items():
        links = list(_after(parse, head, classes))
        if before := link_before(parse, head, classes):
            links.append(before)
            # An adjective leaves room for a possessor: "his Turkish counterpart".
            adjective = before[1]
            if parse.upos[adjective.last] == "ADJ" and (
                owner := _possessor(parse, adjective.first - 1, classes)
            ):
                links.append(owner)
        if not links:
            continue
        for bearer in bearers(parse, head, classes):
            for (label, swap), partner in links:
                if partner.head in bearer.name and not _relates_within_name(classes, partner):
                    continue
                yield (label, partner, bearer) if swap else (label, bearer, partner)
        if classes[0] == "seat":
            yield from _based_in(links)


def _relates_within_name(classes: Classes, partner: Argument) -> bool:
    """Whether a part of a name is related to it, as in "Syrian Army" but not "Washington Post"."""
    return _is_role(classes) or (
        classes[0] in ("unit", "state_body") and "polity" in partner.classes
    )


def heads(parse: IndexedParse) -> dict[int, Classes]:
    """The heads of mentions, and the words for roles and parts, which may only describe one."""
    nouns, upos = lexicon().nouns, parse.upos
    found = {
        token: parse.refined(token, nouns[lemma])
        for token, lemma in enumerate(parse.lemma)
        if lemma in nouns
        and (nouns[lemma][1] == "person" or nouns[lemma][0] in ("seat", "unit"))
        and (upos[token] in ("NOUN", "PROPN") or _taken_for_adjective(parse, token))
    }
    for token, argument in parse.at.items():
        title = token in found and argument.name and "organization" not in argument.classes
        if upos[token] not in ("PRON", "VERB", "ADJ") and not title:
            found[token] = argument.classes
    return found


def _taken_for_adjective(parse: IndexedParse, token: int) -> bool:
    """As "executive" is in "chief executive Ina Voss"."""
    title = parse.upos[token : token + 2] == ["ADJ", "PROPN"] and parse.word[token].islower()
    return title and parse.lemma[token] in lexicon().words["corporate"]


def link_before(parse: IndexedParse, head: int, classes: Classes) -> Link | None:
    """The nearest premodifier or possessor that makes a pattern.

    This goes by word order, since parsers attach the parts of a long title in every way.
    """
    word, upos, ending = parse.word, parse.upos, parse.ending
    named = head in parse.at and parse.at[head].name and not _is_role(classes)
    place_name = "place" in classes and upos[head] == "PROPN"  # "Tampa Bay" is not part of Tampa
    # In "her Lyon office" it is not Lyon that is hers.
    owned = parse.deprel[head] != "compound" or _is_role(classes)
    token = head - 1
    while token >= max(head - _REACH, 0) and parse.sentence[token] == parse.sentence[head]:
        if word[token] in _POSSESSIVE_MARKS or word[token].lower() in _POSSESSIVES:
            return _possessor(parse, token, classes) if owned else None
        if upos[token] not in _BEFORE_NOUN and parse.deprel[token] != "amod" and word[token] != "-":
            break
        partner = ending.get(token)
        modifies = partner and not place_name and _may_modify(parse, partner, head)
        if modifies and (link := _link(classes, "pre", partner)):
            return link
        if named and is_role(parse.lemma[token]):
            break  # the title speaks for the name
        token -= 1
    return None


def _possessor(parse: IndexedParse, token: int, classes: Classes) -> Link | None:
    """The link to a possessor that ends at this token."""
    word, owner = parse.word[token].lower(), parse.ending.get(token)
    if word in _POSSESSIVE_MARKS:
        return _link(classes, "poss", owner or parse.ending.get(token - 1))
    return _link(classes, "poss", owner) if word in _POSSESSIVES else None


def _may_modify(parse: IndexedParse, partner: Argument, head: int) -> bool:
    if parse.word[partner.last].lower() in lexicon().words["portfolio"]:
        return False
    if is_named_by(parse, head, partner):
        return False
    if parse.upos[head] == "PROPN" and not partner.name and not is_role(parse.lemma[head]):
        return False  # "the airline Orrin" is one thing
    # "In Lyon officials met": Lyon has a part of its own in the clause.
    apart = parse.deprel[partner.head] in ("obl", "nmod", "obj", "nsubj")
    inside = head in parse.at and parse.at[head].first <= partner.first
    return not apart or inside or parse.parent[head] == partner.head


def _is_role(classes: Classes) -> bool:
    return classes[-1] == "person" and classes[0] != "person"


def _link(classes: Classes, link: str, partner: Argument | None) -> Link | None:
    if partner is None:
        return None
    target = phrase_label(classes, link, partner.classes)
    return (target, partner) if target else None


def _after(parse: IndexedParse, head: int, classes: Classes) -> Iterator[Link]:
    """The partners in prepositional phrases, and the state in "Reno, Nevada"."""
    if "place" in classes and (found := _link(classes, "comma", after_comma(parse, head))):
        yield found
    deprel, phrases = parse.deprel, []
    # "founder and chief of Orrin"
    shares = _is_role(classes) and parse.child(head, "nmod", "nmod:poss") is None
    for child in parse.children(head):
        if child < head:
            continue
        if deprel[child] == "nmod":
            phrases.append(child)
        elif shares and deprel[child] == "conj" and child - head <= 3:
            phrases += [c for c in parse.children(child) if deprel[c] == "nmod"]
    if (taken := _taken(parse, head, classes)) is not None and taken not in phrases:
        phrases.append(taken)
    for noun in phrases:
        case = parse.child(noun, "case")
        if case is None:
            continue
        link = parse.lemma[case]
        if link == "of" and parse.lemma[noun] in lexicon().words["portfolio"]:
            continue  # "Minister of Education"
        for partner in parse.conjuncts(noun):
            same = link == "of" and is_named_by(parse, head, partner)
            if not same and (found := _link(classes, link, partner)):
                yield found


def _taken(parse: IndexedParse, head: int, classes: Classes) -> int | None:
    """The noun of the next phrase, if it belongs to the head wherever the parser hung it."""
    case = head + 1
    if case == len(parse.upos) or parse.upos[case] != "ADP" or parse.parent[case] < case:
        return None
    noun, word = parse.parent[case], parse.lemma[case]
    inside = head in parse.at and noun <= parse.at[head].last
    expected = word in _OF_A_ROLE if _is_role(classes) else classes[0] == "seat" and word == "in"
    return noun if inside or expected else None


def _based_in(links: list[Link]) -> Iterator[Found]:
    """From "its headquarters in Lyon", that it is based in Lyon."""
    for (_, is_owner), owner in links:
        for (label, _), place in links:
            if is_owner and label == "PHYS/Part-Whole":
                yield "GPE-AFF/Based-In", owner, place
