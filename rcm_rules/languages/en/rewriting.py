"""Replacing references in English: articles, possessives, contractions and agreement."""

import re
from collections import defaultdict

from rcm_rules.core.document import Document, Mention
from rcm_rules.core.entity_types import category
from rcm_rules.core.heads import head_token, token_range
from rcm_rules.core.marking import Mark
from rcm_rules.engine.naming import Wording, is_coordination, words
from rcm_rules.languages.en import rewriting_words as lexicon

_WINDOW = 60  # characters of context that the patterns look at
_PRONOUN = re.compile(r"(?i)(she|he|it|they|him|them|his|hers?|its|theirs?)\b")
_CLITIC = re.compile(r"(?i) ?['’](s|d|ll|re|ve)\b")
_NEXT_WORD = re.compile(rf"(?i)\s+(?:(?:{lexicon.ADVERBS})\s+)*([\w$£€]+)")
_DEFINITE = re.compile(r"(?i)(the|this|that)(\s+[\w-]+){1,2}")
_COMPLEMENT = re.compile(r"\s+of\b")
_ARTICLE = re.compile(r"(?i)\bthe\s+$")
_LINKING = rf"(?:\b(?:{lexicon.COPULAS})|['’]s)(?:\s+(?:{lexicon.ADVERBS}))*\s+"
_BEFORE_PREDICATE = re.compile(rf"(?i){_LINKING}$")
_EQUATING = re.compile(rf"(?i)\s*(?:(?:\w+\s+)?{_LINKING})+")
_APPOSING = re.compile(r"[\s,:(—–-]*")
# "isn't she?", "he or she", "s/he", "he who", "all of them"
_FIXED_BEFORE = re.compile(
    rf"(?i)(,\s*({lexicon.AUXILIARIES})\s*(n['’]t)?\s+|\b(he|she|him|his|her) or |/)$"
)
_FIXED_AFTER = re.compile(r"(?i)/| or (he|she|him|his|hers?)\b|\s+who\b|-\w")
_PARTITIVE = re.compile(r"(?i)\b(all|both|each|one|two|none|some|most|many|either|neither) of\s+$")


class EnglishRewriter:
    def __init__(self, document: Document) -> None:
        self._document, self._text, self._tokens = document, document.text, document.tokens
        self._apostrophe = "’" if self._text.count("’") > self._text.count("'") else "'"
        self._starting: dict[int, list[Mention]] = defaultdict(list)
        for mention in document.mentions or ():
            self._starting[mention.start].append(mention)

    def replace(self, mention: Mention, best: Wording, near: list[Mention]) -> Mark[str] | None:
        phrase = self._phrase(best)
        if not phrase or any(self._introduces(mention, other, best) for other in near):
            return None
        if mention.kind == "pronoun":
            edit = self._pronoun(mention, best, phrase)
        else:
            edit = self._nominal(mention, best, phrase)
        return edit and edit._replace(
            value=_cased_like(self._text[edit.start : edit.end], edit.value)
        )

    def subject(self, best: Wording) -> str:
        return f"[{self._phrase(best) or best.text}] "

    def _pronoun(self, mention: Mention, best: Wording, phrase: str) -> Mark[str] | None:
        found = _PRONOUN.match(self._text, mention.start)
        if not found:
            return None
        (start, end), word = found.span(), found[0].lower()
        clitic = _CLITIC.match(self._text, end)
        if mention.end > (clitic.end() if clitic else end) or self._is_fixed(start, end):
            return None
        plural = self._is_plural(best)
        if plural != word.startswith("the"):
            # "Orrin cut their prices" can change, but "they are" cannot become "Orrin are".
            collective = category(best.mention.type) == "organization"
            if not collective or word in ("they", "it", "he", "she"):
                return None
        if (
            word == "them"
            and _PARTITIVE.search(self._before(start))
            and (best.proper or not plural)
        ):
            return None
        if word in lexicon.POSSESSIVES or (word == "her" and self._owns(mention)):
            bare = phrase.endswith("s") and (
                plural or self._tag("xpos", best.span[1] - 1) == "NNPS"
            )
            if re.search(r"['’]s$", phrase):
                return Mark(start, end, phrase)
            return Mark(start, end, phrase + self._apostrophe + "s" * (not bare))
        if clitic and (verb := self._expanded(clitic)):
            return Mark(start, clitic.end(), f"{phrase} {verb}")
        return Mark(start, end, phrase)

    def _nominal(self, mention: Mention, best: Wording, phrase: str) -> Mark[str] | None:
        """Only a short definite phrase, as "the mayor", says nothing that its name would lose."""
        start, end = mention.start, mention.head[1] if mention.head else mention.end
        rest = self._text[end : mention.end]
        if not best.proper or not _DEFINITE.fullmatch(self._text, start, end):
            return None
        if (rest and not _CLITIC.fullmatch(rest)) or self._is_plural(best):
            return None
        if _COMPLEMENT.match(self._text, end):  # a chunker's "the chief" of "the chief of Orrin"
            return None
        if self._is_plural_noun(end) or _BEFORE_PREDICATE.search(self._before(start)):
            return None
        if any(self._text[i].isupper() for i in range(start + 1, end)) or self._is_attached(end):
            return None
        return Mark(start, end, phrase)

    def _introduces(self, mention: Mention, other: Mention, best: Wording) -> bool:
        """Whether the two are as in "She is Ina" or "Ina, the mayor", where both must stay."""
        if other is mention or other.kind == "pronoun":
            return False
        left, right = sorted((mention, other), key=lambda m: m.start)
        if mention.kind != "pronoun":
            gap = left.end, right.start
            if gap[0] >= gap[1] or _APPOSING.fullmatch(self._text, *gap):
                return True
        elif other.kind != "name" and other is not best.mention:
            return False
        elif self._text[right.start : right.end].lower() in lexicon.POSSESSIVES:
            return False  # "Ina's dog is hers" equates nothing with Ina
        return right.start - left.end < _WINDOW and bool(
            _EQUATING.fullmatch(self._text, left.end, max(left.end, right.start))
        )

    def _phrase(self, best: Wording) -> str | None:
        """The wording as it stands inside a sentence, or None if it cannot stand for a pronoun."""
        if best.proper:
            if best.mention.stands_for:
                return f"the {best.text}" if lexicon.TAKES_ARTICLE.search(best.text) else best.text
            start = max(best.mention.start, best.span[0] - _WINDOW)
            article = _ARTICLE.search(self._text, start, best.span[0])
            return f"the {best.text}" if article else re.sub(r"^The(?= )", "the", best.text)
        phrase = self._description(best)
        first, _, rest = phrase.partition(" ")
        if not self._is_noun_phrase(best, phrase):
            return None
        if first.lower() in lexicon.DETERMINERS and rest:
            return f"the {rest}"
        if lexicon.NUMBER.fullmatch(first) and rest:
            return f"the {first.lower()} {rest}"
        if first.istitle() and self._is_common(best.span[0], first):
            return first.lower() + phrase[len(first) :]
        return phrase

    def _description(self, best: Wording) -> str:
        """A nominal up to its head, and on through a short phrase that tells which it is."""
        head, (start, end) = best.mention.head, best.span
        whole = is_coordination(self._document, best.mention)
        if head and start < head[1] < end and not whole:
            tail = self._text[head[1] : end].split()
            named = tail[0] in lexicon.AFFILIATING and tail[-1][0].isupper()
            if not (named or tail[0] == "of") or len(tail) > 4:
                end = head[1]
        return words(self._document, (start, end))

    def _is_noun_phrase(self, best: Wording, phrase: str) -> bool:
        if lexicon.NOT_A_NAME.search(phrase) or len(phrase.split()) > 8:
            return False
        tokens, mention = self._tokens, best.mention
        if not (tokens and tokens.upos):
            return True
        head = head_token(tokens, *(mention.head or best.span))
        return tokens.upos[head] in ("NOUN", "PROPN")

    def _is_common(self, place: int, word: str) -> bool:
        """Whether a capital is only there because the word starts a sentence."""
        if not re.search(r"(^|[.!?:\n“\"])\W*$", self._before(place)):
            return False
        upos = self._tag("upos", place)
        if upos in ("PROPN", "NOUN"):
            return upos == "NOUN"
        if lemma := self._tag("lemma", place):
            if lemma.istitle():
                return False
            if upos != "ADJ":
                return True
        return not any(m.kind == "name" or m.stands_for for m in self._starting[place])

    def _is_plural(self, best: Wording) -> bool:
        mention = best.mention
        if is_coordination(self._document, mention):
            return bool(re.search(r"\s(and|&)\s", best.text))
        if best.proper:
            # "the Vosses" are several; "the United States" and "General Motors" are one.
            people = category(mention.type) == "person"
            return people and self._tag("xpos", best.span[1] - 1) == "NNPS"
        return self._is_plural_noun(min((mention.head or best.span)[1], best.span[1]))

    def _is_plural_noun(self, end: int) -> bool:
        if xpos := self._tag("xpos", end - 1):
            return xpos in ("NNS", "NNPS")
        return bool(lexicon.PLURAL.search(self._before(end)))

    def _is_attached(self, end: int) -> bool:
        """Whether the syntax makes the noun that stops here an apposition or a predicate."""
        tokens = self._tokens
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

    def _is_fixed(self, start: int, end: int) -> bool:
        before = _FIXED_BEFORE.search(self._before(start))
        if before and before[0].startswith(","):
            return self._text[end : end + 2].strip().startswith("?")
        return bool(before or _FIXED_AFTER.match(self._text, end))

    def _owns(self, her: Mention) -> bool:
        following = _NEXT_WORD.match(self._text, her.end)
        if not following and not re.match(r"\s+[\"“'‘(]", self._text[her.end : her.end + 3]):
            return False
        if (xpos := self._tag("xpos", her.start)) in ("PRP", "PRP$"):
            return xpos == "PRP$"
        if any(
            m.end > her.end and not is_coordination(self._document, m)
            for m in self._starting[her.start]
        ):
            return True
        if not following or following.start(1) in self._starting:
            return not following
        return not lexicon.AFTER_OBJECT.fullmatch(following[1])

    def _expanded(self, clitic: re.Match[str]) -> str | None:
        """The verb that a contraction stands for. None keeps an 's that could be either."""
        form = clitic[1].lower()
        if form in lexicon.CONTRACTIONS:
            return lexicon.CONTRACTIONS[form]
        following = _NEXT_WORD.match(self._text, clitic.end())
        word = following[1].lower() if following else ""
        xpos = self._tag("xpos", following.start(1)) if following else None
        participle = xpos in ("VBN", "VBD") if xpos else bool(lexicon.PARTICIPLE.fullmatch(word))
        if form == "d":
            return "had" if participle or word == "better" else "would"
        if word in ("been", "got", "had"):
            return "has"
        if not participle:
            return "is"
        return {"aux": "has", "aux:pass": "is", "cop": "is"}.get(
            self._tag("deprel", clitic.end() - 1) or ""
        )

    def _before(self, place: int) -> str:
        return self._text[max(place - _WINDOW, 0) : place]

    def _tag(self, column: str, place: int) -> str | None:
        values = getattr(self._tokens, column, None)
        if not (values and self._tokens):
            return None
        return str(values[token_range(self._tokens, place, place + 1)[0]])


def _cased_like(original: str, phrase: str) -> str:
    if original.isupper():
        return phrase.upper()
    # "eBay" keeps its spelling at the start of a sentence.
    if original[0].isupper() and phrase.split()[0].islower():
        return phrase[0].upper() + phrase[1:]
    return phrase
