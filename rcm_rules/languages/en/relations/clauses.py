"""Relations that a verb or a clause states: "she runs Orrin", "a firm based in Lyon"."""

from collections.abc import Iterator

from rcm_rules.languages.en.relations.bearers import bearers
from rcm_rules.languages.en.relations.lexicon import lexicon, phrase_label
from rcm_rules.languages.en.relations.parse import Argument, Found, IndexedParse


def clause_relations(parse: IndexedParse) -> Iterator[Found]:
    known = lexicon()
    frames, appearances, degrees = known.frames, known.words["appearance"], known.words["degree"]
    for token, lemma in enumerate(parse.lemma):
        if lemma in frames and parse.upos[token] == "VERB":
            yield from _verb(parse, token)
        elif lemma == "be" and parse.deprel[token] == "cop":
            yield from _copula(parse, parse.parent[token])
        elif lemma in appearances:
            yield from _appearance(parse, token)
        elif lemma in degrees:
            yield from _degree(parse, token)


def _verb(parse: IndexedParse, verb: int) -> Iterator[Found]:
    roles = _roles(parse, verb)
    if len(roles) < 2 or parse.negated(verb):
        return
    for frame in lexicon().frames[parse.lemma[verb]]:
        for first in roles.get(frame.role1, ()):
            if not frame.classes1.isdisjoint(first.classes):
                for second in roles.get(frame.role2, ()):
                    if not frame.classes2.isdisjoint(second.classes):
                        yield frame.label, first, second


def _roles(parse: IndexedParse, verb: int) -> dict[str, list[Argument]]:
    """The verb's arguments by role, with the passive undone."""
    roles: dict[str, list[Argument]] = {}
    passive = _is_passive(parse, verb)
    for child in _dependents(parse, verb):
        deprel, role = parse.deprel[child], None
        if deprel == "obj":
            role = "obj"
        elif deprel in ("obl", "obl:agent") and (case := parse.child(child, "case")) is not None:
            role = "subj" if passive and parse.lemma[case] == "by" else parse.lemma[case]
        elif deprel in ("compound", "obl:unmarked") and parse.word[verb] == "based":
            role = "in"  # "a Lyon-based firm"
        elif parse.lemma[child] == "where" and child > 1 and parse.word[child - 1] == ",":
            # "Yale, where he studied", whatever the parser hung the clause from
            roles.setdefault("at", []).extend(_name_ending(parse, child - 2))
        if role and (arguments := _arguments(parse, parse.antecedent(child, verb))):
            roles.setdefault(role, []).extend(arguments)
    subject = parse.parent[verb] if parse.deprel[verb] == "amod" else parse.subject(verb)
    if subject is not None and (arguments := _arguments(parse, subject)):
        roles.setdefault("obj" if passive else "subj", []).extend(arguments)
    return roles


def _dependents(parse: IndexedParse, verb: int) -> list[int]:
    """With those that it shares with the next verb, as in "lives and works in Lyon"."""
    own, other = parse.children(verb), verb + 2
    shares = other in own and parse.deprel[other] == "conj" and parse.upos[other] == "VERB"
    return own + parse.children(other) if shares else own


def _name_ending(parse: IndexedParse, last: int) -> list[Argument]:
    near = (parse.at.get(token) for token in range(last, last - 6, -1))
    return [one for one in near if one and one.name and one.name[-1] == last][:1]


def _arguments(parse: IndexedParse, token: int) -> list[Argument]:
    # "Orrin is a firm based in Lyon", where the given mentions are only the names
    if token not in parse.at and (classes := lexicon().nouns.get(parse.lemma[token])):
        return bearers(parse, token, classes) + parse.conjuncts(token)
    return [
        one for noun in parse.conjuncts(token) for one in bearers(parse, noun.head, noun.classes)
    ]


def _is_passive(parse: IndexedParse, verb: int) -> bool:
    if parse.child(verb, "aux:pass", "nsubj:pass", "obl:agent") is not None:
        return True
    participle = parse.tokens.xpos is not None and parse.tokens.xpos[verb] == "VBN"
    return participle and parse.child(verb, "aux", "obj") is None


def _copula(parse: IndexedParse, predicate: int) -> Iterator[Found]:
    """The clause "she is from Lyon" says what the phrase "the woman from Lyon" does."""
    place = parse.at.get(predicate)
    case = parse.child(predicate, "case") if place else None
    if place is None or case is None or parse.negated(predicate):
        return
    subject = parse.subject(predicate)
    for argument in () if subject is None else parse.conjuncts(subject):
        target = phrase_label(argument.classes, parse.lemma[case], place.classes)
        if target and not target.swap:
            yield target.label, argument, place


def _degree(parse: IndexedParse, noun: int) -> Iterator[Found]:
    """Where someone studied, in "she holds a doctorate from Lyon University"."""
    verb = parse.parent[noun]
    if parse.deprel[noun] != "obj" or verb < 0 or parse.negated(verb):
        return
    subject = parse.subject(verb)
    people = [] if subject is None else _arguments(parse, subject)
    case = noun + 1
    while case < min(noun + 8, len(parse.lemma)) and parse.lemma[case] not in ("from", "at", "."):
        case += 1
    if parse.lemma[case : case + 1] in (["from"], ["at"]):
        school = parse.at.get(parse.parent[case])
        for person in people if school and school.name else ():
            if school and "person" in person.classes:
                yield "EMP-ORG/Member-of-Group", person, school


def _appearance(parse: IndexedParse, noun: int) -> Iterator[Found]:
    """Whom someone serves in "her debut for Chile"."""
    if parse.lemma[noun + 1 : noun + 2] != ["for"]:
        return
    body = parse.at.get(parse.parent[noun + 1])
    owner = parse.child(noun, "nmod:poss")
    if body is None or owner is None or {"polity", "organization"}.isdisjoint(body.classes):
        return
    leads = not lexicon().words["statecraft"].isdisjoint(parse.lemma[owner:noun])
    people = [owner]
    if parse.upos[owner] == "PRON" and parse.deprel[noun] == "obl" and parse.parent[noun] > noun:
        # A pronoun in a fronted phrase looks ahead to the subject.
        subject = parse.subject(parse.parent[noun])
        people += [] if subject is None else [subject]
    for token in people:
        if token in parse.at and "person" in parse.at[token].classes:
            yield f"EMP-ORG/Employ-{'Executive' if leads else 'Staff'}", parse.at[token], body
