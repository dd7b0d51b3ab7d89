"""What an English mention does where it stands, and whether other words could stand there."""

import re
from collections.abc import Mapping

from rcm_rules.core.document import Mention
from rcm_rules.core.heads import token_range
from rcm_rules.engine.naming import is_coordination
from rcm_rules.languages.en import rewriting_words as lexicon
from rcm_rules.languages.en.rewriting_phrases import WINDOW, TaggedText

_NEXT_WORD = re.compile(rf"(?i)\s+(?:(?:{lexicon.ADVERBS})\s+)*([\w$£€]+)")
_LAST_WORD = re.compile(r"(\w+)\s+$")
_LINKING = rf"(?:\b(?:{lexicon.COPULAS})|['’]s)(?:\s+(?:{lexicon.ADVERBS}))*\s+"
_BEFORE_PREDICATE = re.compile(rf"(?i){_LINKING}$")
_EQUATING = re.compile(rf"(?i)\s*(?:(?:\w+\s+)?{_LINKING})+")
_APPOSING = re.compile(r"[\s,:(—–-]*")
# "isn't she?", "he or she", "s/he", "he who"
_FIXED_BEFORE = re.compile(
    rf"(?i)(,\s*({lexicon.AUXILIARIES})\s*(n['’]t)?\s+|\b(he|she|him|his|her) or |/)$"
)
_FIXED_AFTER = re.compile(r"(?i)/| or (he|she|him|his|hers?)\b|\s+who\b|-\w")


def is_fixed(tagged: TaggedText, start: int, end: int) -> bool:
    """Whether a pronoun is part of a set phrase."""
    if lexicon.EMPTY_IT.match(tagged.text, start):
        return True
    before = _FIXED_BEFORE.search(tagged.before(start))
    if before and before[0].startswith(","):
        return tagged.text[end : end + 2].strip().startswith("?")
    return bool(before or _FIXED_AFTER.match(tagged.text, end))


def introduces(tagged: TaggedText, mention: Mention, other: Mention, source: Mention) -> bool:
    """Whether the two are as in "She is Ina" or "Ina, the mayor", where both must stay."""
    if other is mention or other.kind == "pronoun":
        return False
    text, (left, right) = tagged.text, sorted((mention, other), key=lambda m: m.start)
    if mention.kind != "pronoun":
        if left.end >= right.start or _APPOSING.fullmatch(text, left.end, right.start):
            return True
    elif other.kind != "name" and other is not source:
        return False
    elif text[right.start : right.end].lower() in lexicon.POSSESSIVES:
        return False  # "Ina's dog is hers" equates nothing with Ina
    return right.start - left.end < WINDOW and bool(
        _EQUATING.fullmatch(text, left.end, max(left.end, right.start))
    )


def describes(tagged: TaggedText, start: int, end: int) -> bool:
    """Whether a noun phrase that ends in its head is an apposition or a predicate."""
    if _BEFORE_PREDICATE.search(tagged.before(start)):
        return True
    tokens = tagged.tokens
    if not (tokens and tokens.parent and tokens.deprel):
        return False
    head = token_range(tokens, end - 1, end)[0]
    around = range(max(head - 12, 0), min(head + 12, len(tokens)))
    roles = {tokens.deprel[i] for i in around if tokens.parent[i] == head}
    return (
        tokens.deprel[head] in ("appos", "xcomp")
        or "appos" in roles
        or ("cop" in roles and "case" not in roles)
    )


def owns(tagged: TaggedText, her: Mention, entity: Mapping[str, str]) -> bool | None:
    """Whether "her" is an owner or an object. None if it could be either, as in "drove her home".

    The tagger nearly always takes it for an owner before a noun, so the words around it must agree.
    """
    text, xpos = tagged.text, tagged.tag("xpos", her.start)
    following, last = _NEXT_WORD.match(text, her.end), _LAST_WORD.search(tagged.before(her.start))
    if not following:
        return None if re.match(r"\s+[\"“'‘(\[]", text[her.end : her.end + 3]) else False
    if not last:
        return xpos != "PRP" or None
    if lexicon.AFTER_OBJECT.fullmatch(following[1]):
        return None if xpos == "PRP$" and tagged.tag("upos", following.start(1)) == "ADJ" else False
    next_tag = tagged.tag("upos", following.start(1))
    if xpos == "PRP":
        return None if next_tag in ("NOUN", "PROPN", "NUM") else False
    before_tag = tagged.tag("upos", her.start - len(last[0]))
    if lexicon.ADVERBIAL.fullmatch(following[1]) and before_tag in ("VERB", None):
        return None
    if lexicon.TWO_OBJECTS.fullmatch(last[1]):
        return _is_subjects_own(tagged, her, entity) or None
    if xpos:
        return next_tag not in ("VERB", "ADV", "DET", "PRON") or _heads_mention(tagged, her) or None
    return _heads_mention(tagged, her) or following.start(1) not in tagged.starting or None


def _heads_mention(tagged: TaggedText, her: Mention) -> bool:
    longer = (mention for mention in tagged.starting[her.start] if mention.end > her.end)
    return any(not is_coordination(tagged.document, mention) for mention in longer)


def _is_subjects_own(tagged: TaggedText, her: Mention, entity: Mapping[str, str]) -> bool:
    """As an object of her own verb she would be "herself": "Ina sold her boat"."""
    verb = _LAST_WORD.search(tagged.text, max(her.start - WINDOW, 0), her.start)
    tokens = tagged.tokens
    if not verb:
        return False
    if not (tokens and tokens.parent and tokens.deprel):
        places = range(max(verb.start() - WINDOW, 0), verb.start())
        before = [m for at in places for m in tagged.starting.get(at, ()) if m.end < verb.start()]
        return bool(before) and entity.get(before[-1].id) == entity[her.id]
    head = token_range(tokens, *verb.span(1))[0]
    if tokens.deprel[head] == "conj" and "nsubj" not in _labels(tokens.parent, tokens.deprel, head):
        head = tokens.parent[head]
    subject = _labels(tokens.parent, tokens.deprel, head).get("nsubj")
    if subject is None:
        return False
    place = tokens.start[subject]
    return any(
        entity.get(m.id) == entity[her.id] and (m.head or (m.start, m.end))[1] > place
        for at in range(max(place - WINDOW, 0), place + 1)
        for m in tagged.starting.get(at, ())
    )


def _labels(parent: list[int], deprel: list[str], head: int) -> dict[str, int]:
    """The dependents before a word, by their relation."""
    return {deprel[i]: i for i in range(max(head - 30, 0), head) if parent[i] == head}


def expanded(tagged: TaggedText, clitic: re.Match[str]) -> str | None:
    """The verb that a contraction stands for. None for an 's that could be "is" or "has"."""
    form = clitic[1].lower()
    if form in lexicon.CONTRACTIONS:
        return lexicon.CONTRACTIONS[form]
    following = _NEXT_WORD.match(tagged.text, clitic.end())
    word = following[1].lower() if following else ""
    xpos = tagged.tag("xpos", following.start(1)) if following else None
    participle = xpos in ("VBN", "VBD") if xpos else bool(lexicon.PARTICIPLE.fullmatch(word))
    if form == "d":
        return "had" if participle or word == "better" else "would"
    if word in ("been", "got", "had"):
        return "has"
    if not participle:
        return "is"
    deprel = tagged.tag("deprel", clitic.end() - 1)
    return {"aux": "has", "aux:pass": "is", "cop": "is"}.get(deprel or "")
