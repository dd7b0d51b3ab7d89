"""Telling a place and its name from a place and the one around it."""

from rcm_rules.languages.en.relations.lexicon import lexicon
from rcm_rules.languages.en.relations.parse import Argument, IndexedParse


def is_named_by(parse: IndexedParse, noun: int, partner: Argument) -> bool:
    """Whether the two are one place, as in "the city of Lyon" and "Kivu province"."""
    known = lexicon()
    if partner.name and parse.lemma[noun] in known.words["sovereign"]:
        return parse.word[partner.last] not in known.demonyms
    if not partner.name or parse.lemma[noun] not in known.words["named_place"]:
        return False
    return not _is_country(parse, partner)


def _is_country(parse: IndexedParse, place: Argument) -> bool:
    known, name = lexicon(), " ".join(parse.word[place.name.start : place.name.stop])
    return name in known.demonyms or name in known.countries


def after_comma(parse: IndexedParse, head: int) -> Argument | None:
    """The second name in "Reno, Nevada", but not in "Chile, Peru" or in a list."""
    part = parse.at.get(head)
    if not part or not part.name or parse.word[part.name.stop : part.name.stop + 1] != [","]:
        return None
    start = part.name.stop + 1
    for whole in filter(None, map(parse.at.get, range(start, start + 3))):
        if whole.name and whole.name.start == start and not _is_country(parse, part):
            apart = parse.deprel[whole.head].startswith(("conj", "nsubj", "compound", "nmod:poss"))
            return None if apart or parse.child(whole.head, "conj") is not None else whole
    return None
