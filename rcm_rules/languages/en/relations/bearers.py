"""Whom a noun describes. What holds of "chief" in "Orrin's chief, Ina Voss" holds of Ina Voss."""

from rcm_rules.languages.en.relations.lexicon import Classes, lexicon
from rcm_rules.languages.en.relations.parse import Argument, IndexedParse


def bearers(parse: IndexedParse, head: int, classes: Classes) -> list[Argument]:
    """The mention at a noun, and those that it describes as title, apposition or predicate."""
    at = parse.at
    found = [at[head]] if head in at else []
    if (found and found[0].name and parse.lemma[head] not in lexicon().nouns) or classes[
        0
    ] == "quantifier":
        return found
    noun = parse.parent[head] if parse.deprel[head] == "conj" else head
    if noun < 0 or (noun != head and not _shares_referent(parse, head, noun)):
        noun = head
    tokens = [_described(parse, noun), None if "place" in classes else parse.child(head, "appos")]
    described = [at.get(token) for token in tokens if token is not None]
    if classes[-1] == "person":
        described.append(_titled(parse, head))
    named = bool(found and found[0].name)
    return found + [one for one in described if one and _may_bear(one, classes[-1], named)]


def _may_bear(argument: Argument, category: str, named: bool) -> bool:
    """A description outweighs a name's type, but the place in "Orrin Mine, Utah" is no alias."""
    if category in argument.classes:
        return True
    if named and "place" in argument.classes:
        return False
    return bool(argument.name) or "name" in argument.classes


def _shares_referent(parse: IndexedParse, conjunct: int, first: int) -> bool:
    """Whether two coordinated nouns describe one thing, as "writer and editor" after "is"."""
    own = parse.child(conjunct, "nsubj", "cop", "appos")
    return own is None and parse.upos[conjunct] != "PRON" and parse.upos[first] != "VERB"


def _titled(parse: IndexedParse, title: int) -> Argument | None:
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


def _described(parse: IndexedParse, noun: int) -> int | None:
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
