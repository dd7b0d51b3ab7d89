"""The words that an English mention lends to another: whole names, and plain descriptions."""

import re
from collections import defaultdict

from rcm_rules.core.document import Document, Mention
from rcm_rules.core.entity_types import category
from rcm_rules.core.heads import head_token, token_range
from rcm_rules.engine.naming import Wording, is_coordination, whole_name, words
from rcm_rules.languages.en import rewriting_words as lexicon

WINDOW = 60  # characters of context that the patterns look at
_ARTICLE = re.compile(r"(?i)\bthe\s+(\d+\s+)?$")
_CAPITAL_BEFORE = re.compile(r"\b(?!The )[A-Z]\w+ (& )?$")
_CAPITAL_AFTER = re.compile(r" (?:& )?([A-Z]\w+)")
_RELATIVE = re.compile(r"\s+(who|whose|which)\s")
_BREAK = re.compile(r"\n\s*\n")
_MOST_WORDS = 8


class TaggedText:
    """A document by its offsets. It may have no tokens, or tokens without tags."""

    def __init__(self, document: Document) -> None:
        self.document, self.text, self.tokens = document, document.text, document.tokens
        self.starting: dict[int, list[Mention]] = defaultdict(list)
        for mention in document.mentions or ():
            self.starting[mention.start].append(mention)

    def before(self, place: int) -> str:
        return self.text[max(place - WINDOW, 0) : place]

    def tag(self, column: str, place: int) -> str | None:
        values = getattr(self.tokens, column, None)
        if not (values and self.tokens):
            return None
        return str(values[token_range(self.tokens, place, place + 1)[0]])

    def is_plural_noun(self, end: int) -> bool:
        if xpos := self.tag("xpos", end - 1):
            return xpos in ("NNS", "NNPS")
        return bool(lexicon.PLURAL.search(self.before(end)))


def phrase_of(tagged: TaggedText, source: Wording) -> str | None:
    """The wording as it stands inside a sentence, or None if it cannot stand for a pronoun."""
    if not source.mention.stands_for and _is_torn(tagged.text, *source.span):
        return None
    phrase = _name(tagged, source) if source.proper else _description(tagged, source)
    return phrase if phrase and _is_whole(phrase) else None


def is_plural(tagged: TaggedText, source: Wording) -> bool:
    mention = source.mention
    if source.proper and "&" in source.text:
        return False  # a firm
    if is_coordination(tagged.document, mention):
        return " and " in source.text
    if source.proper:
        # "the Vosses" are several; "the United States" and "General Motors" are one.
        people = category(mention.type) == "person"
        return people and tagged.tag("xpos", source.span[1] - 1) == "NNPS"
    return tagged.is_plural_noun(min((mention.head or source.span)[1], source.span[1]))


def _name(tagged: TaggedText, source: Wording) -> str | None:
    name, mention, start = source.text, source.mention, source.span[0]
    if mention.stands_for:
        return f"the {name}" if lexicon.TAKES_ARTICLE.search(name) else name
    if (more := _rest_of_name(tagged, source)) is None:
        return None
    name += more
    title = lexicon.TITLE.search(tagged.before(start))
    if title and (" " not in name or title[1] in ("Mrs", "King", "Queen", "Saint", "St", "Pope")):
        name, start = f"{title[0].strip()} {name}", start - len(title[0])
    article = _ARTICLE.search(tagged.text, max(mention.start, start - WINDOW), start)
    if article or lexicon.TAKES_ARTICLE.search(name):
        return f"the {name.removeprefix('The ')}"
    return re.sub(r"^The(?= )", "the", name)


def _rest_of_name(tagged: TaggedText, source: Wording) -> str | None:
    """The capitalised words after it that its mention missed. None if that is in doubt."""
    text, (start, end) = tagged.text, source.span
    person = category(source.mention.type) == "person"
    before = _CAPITAL_BEFORE.search(tagged.before(start))
    if before and not person and _may_be_in_name(tagged, start - len(before[0])):
        return None
    done = end
    while (after := _CAPITAL_AFTER.match(text, done)) and _may_be_in_name(tagged, after.start(1)):
        if lexicon.LEGAL_FORM.match(text, done):
            break
        if tagged.starting.get(after.start(1)) or _is_inside_another(tagged, source):
            return "" if person and " " in source.text else None
        done = after.end()
    form = lexicon.LEGAL_FORM.match(text, done)
    return text[end : form.end() if form else done]


def _may_be_in_name(tagged: TaggedText, place: int) -> bool:
    timely = any(category(m.type) == "time" for m in tagged.starting.get(place, ()))
    return tagged.tag("upos", place) in ("PROPN", "NOUN", "ADJ", None) and not timely


def _is_inside_another(tagged: TaggedText, source: Wording) -> bool:
    """As "Boston" is in "the Boston Globe"."""
    start, end = source.span
    earlier = (m for at in range(start - WINDOW, start + 1) for m in tagged.starting.get(at, ()))
    return any(m.head and m.head[0] <= end < m.head[1] for m in earlier)


def _description(tagged: TaggedText, source: Wording) -> str | None:
    end = _description_end(tagged, source)
    phrase = words(tagged.document, (source.span[0], end))
    if not _is_noun_phrase(tagged, source, phrase):
        return None
    first, _, rest = phrase.partition(" ")
    if first.lower() in lexicon.DETERMINERS and rest:
        return f"the {rest}"
    if lexicon.NUMBER.fullmatch(first) and rest:
        return f"the {first.lower()} {rest}"
    named = rest.istitle() and not lexicon.SPEAKERS_OWN.match(first)  # whatever its tags say
    if not any(map(str.isupper, first[1:])) and not named and _is_common(tagged, source.span[0]):
        phrase = first.lower() + phrase[len(first) :]
    # Without its clause, "men who cry out" would become men at large.
    narrowed = end < source.span[1] or _RELATIVE.match(tagged.text, end)
    bare = phrase.islower() and not re.search(r"^(my|our|your) |['’]s? ", phrase)
    return f"the {phrase}" if narrowed and bare and tagged.is_plural_noun(end) else phrase


def _description_end(tagged: TaggedText, source: Wording) -> int:
    """A nominal runs up to its head, and on through a short phrase that tells which it is."""
    head, (start, end) = source.mention.head, source.span
    if not (head and start < head[1] < end) or is_coordination(tagged.document, source.mention):
        return end
    tail = tagged.text[head[1] : end].split()
    named = tail[0] in lexicon.AFFILIATING and tail[-1][0].isupper()
    if (named or tail[0] == "of") and len(tail) <= 4:
        return end
    capital = tagged.text[head[0]].isupper()
    return whole_name(tagged.document, source.mention, head)[1] if capital else head[1]


def _is_noun_phrase(tagged: TaggedText, source: Wording, phrase: str) -> bool:
    if lexicon.NOT_A_NAME.search(phrase) or len(phrase.split()) > _MOST_WORDS:
        return False
    tokens = tagged.tokens
    if not (tokens and tokens.upos):
        return True
    head = head_token(tokens, *(source.mention.head or source.span))
    if re.match(r"([Ll]ast|[Nn]ext|[Tt]his) (year|month|week) [A-Z]", phrase):
        return False  # "Last year Halden" was misread as one phrase
    return tokens.upos[head] in ("NOUN", "PROPN")


def _is_common(tagged: TaggedText, place: int) -> bool:
    """Whether a capital is only there because the word starts a sentence."""
    if not re.search(r"(^|[.!?:\n“\"])\W*$", tagged.before(place)):
        return False
    upos = tagged.tag("upos", place)
    if upos in ("PROPN", "NOUN"):
        return upos == "NOUN"
    if lemma := tagged.tag("lemma", place):
        if lemma.istitle():
            return False
        if upos != "ADJ":
            return True
    return not any(m.kind == "name" or m.stands_for for m in tagged.starting[place])


def _is_torn(text: str, start: int, end: int) -> bool:
    """Whether a span starts or ends inside a hyphenated word, or runs over a blank line."""
    edges = text[max(start - 2, 0) : start], text[end : end + 2][::-1]
    return any(re.fullmatch(r"\w-", edge) for edge in edges) or bool(
        _BREAK.search(text, start, end)
    )


def _is_whole(phrase: str) -> bool:
    """Whether it has no half of a pair of brackets or quotation marks, and no stray markup."""
    halves = any(phrase.count(left) != phrase.count(right) for left, right in ("()", "[]", "“”"))
    return not (halves or phrase.count('"') % 2 or re.search(r"[*`<>|]|\w- \w", phrase))
