"""Relations inside noun phrases: "the Syrian leader", "a spokesman for the board"."""

from collections.abc import Iterator

from rcm_rules.relations.en.lexicon import Classes, lexicon, phrase_label
from rcm_rules.relations.en.parse import Argument, Found, Parse
from rcm_rules.relations.mapping import Target

_BEFORE_NOUN = frozenset({"NOUN", "PROPN", "ADJ", "NUM"})
_POSSESSIVE_MARKS = frozenset({"'s", "’s", "'", "’"})
_POSSESSIVES = frozenset({"my", "your", "his", "her", "its", "our", "their", "whose"})
_OF_A_ROLE = ("of", "for", "at")
_REACH = 6  # words between a noun and its farthest premodifier

Link = tuple[Target, Argument]


def phrase_relations(parse: Parse) -> Iterator[Found]:
    for head, classes in heads(parse).items():
        links = list(_after(parse, head, classes))
        if before := link_before(parse, head, classes):
            links.append(before)
        if not links:
            continue
        for bearer in _bearers(parse, head, classes):
            for (label, swap), partner in links:
                yield (label, partner, bearer) if swap else (label, bearer, partner)
        if classes[0] == "seat":
            yield from _based_in(links)


def heads(parse: Parse) -> dict[int, Classes]:
    """The heads of mentions, and the words for roles, which may be mere titles."""
    nouns, upos = lexicon().nouns, parse.upos
    found = {
        token: nouns[lemma]
        for token, lemma in enumerate(parse.lemma)
        if lemma in nouns
        and (nouns[lemma][1] == "person" or nouns[lemma][0] == "seat")
        and upos[token] in ("NOUN", "PROPN")
    }
    for token, argument in parse.at.items():
        if upos[token] != "PRON" and not (token in found and "name" in argument.classes):
            found[token] = argument.classes
    return found


def link_before(parse: Parse, head: int, classes: Classes) -> Link | None:
    """The nearest premodifier or possessor that makes a pattern.

    This goes by word order, since parsers attach the parts of a long title in every way.
    """
    word, upos, ending = parse.word, parse.upos, parse.ending
    named, known = "name" in classes, lexicon()
    place_name = "place" in classes and upos[head] == "PROPN"  # "Tampa Bay" is not part of Tampa
    token = head - 1
    while token >= max(head - _REACH, 0) and parse.sentence[token] == parse.sentence[head]:
        if word[token] in _POSSESSIVE_MARKS:
            return _link(classes, "poss", ending.get(token) or ending.get(token - 1))
        if word[token].lower() in _POSSESSIVES:
            return _link(classes, "poss", ending.get(token))
        if upos[token] not in _BEFORE_NOUN and parse.deprel[token] != "amod" and word[token] != "-":
            break
        partner = ending.get(token)
        modifies = partner and not place_name and _may_modify(parse, partner, head)
        if modifies and (link := _link(classes, "pre", partner)):
            return link
        if named and known.nouns.get(parse.lemma[token], ("",))[-1] == "person":
            break  # the title speaks for the name
        token -= 1
    return None


def _may_modify(parse: Parse, partner: Argument, head: int) -> bool:
    if parse.word[partner.last].lower() in lexicon().words["portfolio"]:
        return False
    # "In Lyon officials met": Lyon has a part of its own in the clause.
    apart = parse.deprel[partner.head] in ("obl", "nmod", "obj", "nsubj")
    return not apart or parse.parent[head] == partner.head


def _is_role(classes: Classes) -> bool:
    return classes[-1] == "person" and classes[0] != "person"


def _link(classes: Classes, link: str, partner: Argument | None) -> Link | None:
    if partner is None:
        return None
    target = phrase_label(classes, link, partner.classes)
    return (target, partner) if target else None


def _after(parse: Parse, head: int, classes: Classes) -> Iterator[Link]:
    """The partners in prepositional phrases, and the state in "Reno, Nevada"."""
    deprel, phrases = parse.deprel, []
    # "founder and chief of Orrin"
    shares = _is_role(classes) and parse.child(head, "nmod", "nmod:poss") is None
    for child in parse.children(head):
        if child < head:
            continue
        if deprel[child] in ("nmod", "appos", "nmod:unmarked"):
            phrases.append(child)
        elif shares and deprel[child] == "conj" and child - head <= 3:
            phrases += [c for c in parse.children(child) if deprel[c] == "nmod"]
    # A role takes the phrase right after it, wherever the parser hung that.
    following = head + 1
    takes = _is_role(classes) and following < len(deprel) and parse.lemma[following] in _OF_A_ROLE
    if takes and parse.parent[following] > following:
        phrases.append(parse.parent[following])
    for noun in phrases:
        case = parse.child(noun, "case")
        if case is not None:
            link = parse.lemma[case]
        elif "name" in classes and noun in parse.at and "name" in parse.at[noun].classes:
            link = "comma"
        else:
            continue
        if link == "of" and parse.lemma[noun] in lexicon().words["portfolio"]:
            continue  # "Minister of Education"
        for partner in parse.conjuncts(noun):
            if found := _link(classes, link, partner):
                yield found


def _bearers(parse: Parse, head: int, classes: Classes) -> list[Argument]:
    """The mention at a noun, and those that it describes as title, apposition or predicate."""
    at = parse.at
    found = [at[head]] if head in at else []
    if "name" in classes or classes[0] == "quantifier":
        return found
    noun = parse.parent[head] if parse.deprel[head] == "conj" else head
    if noun < 0 or (noun != head and not _shares_referent(parse, head, noun)):
        noun = head
    tokens = [_described(parse, noun), None if "place" in classes else parse.child(head, "appos")]
    described = [at.get(token) for token in tokens if token is not None]
    if classes[-1] == "person":
        described.append(_titled(parse, head))
    return found + [one for one in described if one and {classes[-1], "name"} & {*one.classes}]


def _shares_referent(parse: Parse, conjunct: int, first: int) -> bool:
    """Whether two coordinated nouns describe one thing, as "writer and editor" after "is"."""
    own = parse.child(conjunct, "nsubj", "cop", "appos")
    return own is None and parse.upos[conjunct] != "PRON" and parse.upos[first] != "VERB"


def _titled(parse: Parse, title: int) -> Argument | None:
    """The name that a title stands before."""
    above, following = parse.parent[title], title + 1

    def is_name(token: int) -> bool:
        return parse.upos[token] == "PROPN" and parse.lemma[token] not in lexicon().nouns

    modifies = parse.deprel[title] in ("nmod:desc", "compound") and above > title
    if modifies and above in parse.at and is_name(above):
        return parse.at[above]
    if following < len(parse.upos) and is_name(following):
        for name in (parse.at.get(following), *map(parse.ending.get, range(following, title + 4))):
            if name and name.first <= following:
                return name
    return None


def _described(parse: Parse, noun: int) -> int | None:
    deprel, above = parse.deprel[noun], parse.parent[noun]
    if deprel == "appos":
        return above
    if parse.child(noun, "cop") is not None:
        plain = not parse.negated(noun) and parse.child(noun, "case") is None
        return parse.subject(noun) if plain else None
    if above < 0 or parse.lemma[above] not in lexicon().words["linking"] or parse.negated(above):
        return None
    case = parse.child(noun, "case")
    if deprel == "xcomp" or (case is not None and parse.lemma[case] == "as"):
        target = parse.child(above, "obj") if parse.lemma[above] != "join" else None
        return parse.subject(above) if target is None else target
    return None


def _based_in(links: list[Link]) -> Iterator[Found]:
    """From "its headquarters in Lyon", that it is based in Lyon."""
    for (_, is_owner), owner in links:
        for (label, _), place in links:
            if is_owner and label == "PHYS/Part-Whole":
                yield "GPE-AFF/Based-In", owner, place
