"""Replacing references in English: possessives, contractions, capitals and agreement."""

import re
from functools import cached_property

from rcm_rules.core.document import Mention, Span
from rcm_rules.core.entity_types import category
from rcm_rules.core.marking import Mark
from rcm_rules.engine.naming import Wording
from rcm_rules.languages.en import rewriting_sites as sites
from rcm_rules.languages.en import rewriting_words as lexicon
from rcm_rules.languages.en.rewriting_phrases import TaggedText, is_plural, phrase_of
from rcm_rules.languages.rewriting import Rewriter

_PRONOUN = re.compile(r"(?i)(she|he|it|they|him|them|his|hers?|its|theirs?)\b")
_CLITIC = re.compile(r"(?i) ?['’](s|d|ll|re|ve)\b")
_DEFINITE = re.compile(r"(?i)(the|this|that)(\s+[\w-]+){1,2}")
_COMPLEMENT = re.compile(r"\s+of\b")
_POSTMODIFIED = re.compile(r" (of|at|for|from|in|with) ")
_PARTITIVE = re.compile(r"(?i)\b(all|both|each|one|two|none|some|most|many|either|neither) of\s+$")


class EnglishRewriter(Rewriter):
    def replace(self, mention: Mention, source: Wording, near: list[Mention]) -> Mark[str] | None:
        span, phrase = self._site(mention, source, near), self._phrase(mention, source)
        if not (span and phrase) or phrase.lower() == self.text[slice(*span)].lower():
            return None
        mark: Mark[str] | None = Mark(*span, phrase)
        if mention.kind == "pronoun":
            mark = self._inflected(mention, span, source, phrase)
        return mark and mark._replace(value=self._cased(mark))

    def note(self, mention: Mention, source: Wording, near: list[Mention]) -> Mark[str] | None:
        span, phrase = self._site(mention, source, near), self._phrase(mention, source)
        if not (span and phrase):
            return None
        clitic = _CLITIC.match(self.text, span[1])
        return Mark(span[0], clitic.end() if clitic else span[1], f" [{phrase}]")

    def subject(self, place: int, source: Wording) -> str | None:
        phrase = phrase_of(self._tagged, source)
        return phrase and f"[{phrase}] "

    @cached_property
    def _tagged(self) -> TaggedText:
        return TaggedText(self.document)

    @cached_property
    def _phrases(self) -> dict[str, str | None]:
        return {}

    @cached_property
    def _apostrophe(self) -> str:
        return "’" if self.text.count("’") > self.text.count("'") else "'"

    def _phrase(self, mention: Mention, source: Wording) -> str | None:
        if source.mention.id not in self._phrases:
            self._phrases[source.mention.id] = phrase_of(self._tagged, source)
        phrase, start = self._phrases[source.mention.id], source.span[0]
        if phrase and not source.proper and lexicon.SPEAKERS_OWN.search(phrase):
            speakers = {self._tagged.tag("speaker", place) for place in (start, mention.start)}
            return None if start in self.quoted or len(speakers) > 1 else phrase
        return phrase

    def _site(self, mention: Mention, source: Wording, near: list[Mention]) -> Span | None:
        """The words that only point back, without any clitic."""
        if any(sites.introduces(self._tagged, mention, other, source.mention) for other in near):
            return None
        if mention.kind != "pronoun":
            return self._definite(mention, source)
        found = _PRONOUN.match(self.text, mention.start)
        if not found or sites.is_fixed(self._tagged, *found.span()):
            return None
        clitic = _CLITIC.match(self.text, found.end())
        return found.span() if mention.end <= (clitic or found).end() else None

    def _definite(self, mention: Mention, source: Wording) -> Span | None:
        """Only a short definite phrase, as "the mayor", says nothing that its name would lose."""
        text, tagged = self.text, self._tagged
        start, end = mention.start, mention.head[1] if mention.head else mention.end
        rest = text[end : mention.end]
        if not source.proper or not _DEFINITE.fullmatch(text, start, end):
            return None
        if (rest and not _CLITIC.fullmatch(rest)) or is_plural(tagged, source):
            return None
        if _COMPLEMENT.match(text, end):  # a chunker's "the chief" of "the chief of Orrin"
            return None
        if tagged.is_plural_noun(end) or sites.describes(tagged, start, end):
            return None
        return None if any(map(str.isupper, text[start + 1 : end])) else (start, end)

    def _inflected(
        self, pronoun: Mention, span: Span, source: Wording, phrase: str
    ) -> Mark[str] | None:
        tagged, (start, end) = self._tagged, span
        word, plural = self.text[start:end].lower(), is_plural(tagged, source)
        if plural != word.startswith("the"):
            # "Orrin cut their prices" can change, but "they are" cannot become "Orrin are".
            collective = category(source.mention.type) == "organization"
            if not collective or word in ("they", "it", "he", "she"):
                return None
        partitive = word == "them" and _PARTITIVE.search(tagged.before(start))
        if partitive and (source.proper or not plural):
            return None
        owns = sites.owns(tagged, pronoun, self.entity) if word == "her" else False
        if owns is None:
            return None
        if owns or word in lexicon.POSSESSIVES:
            # In "the unit of Orrin's trucks" they would seem to be Orrin's.
            unclear = not source.proper and _POSTMODIFIED.search(phrase)
            return None if unclear else Mark(start, end, self._possessive(source, phrase, plural))
        if clitic := _CLITIC.match(self.text, end):
            verb = sites.expanded(tagged, clitic)
            return Mark(start, clitic.end(), f"{phrase} {verb}") if verb else None
        # "Halden Ltd." at the end of a sentence needs no second full stop.
        return Mark(
            start, end, phrase.removesuffix(".") if self.text[end : end + 1] == "." else phrase
        )

    def _possessive(self, source: Wording, phrase: str, plural: bool) -> str:
        if re.search(r"['’]s$", phrase):
            return phrase
        several = self._tagged.tag("xpos", source.span[1] - 1) in ("NNS", "NNPS")
        bare = phrase.endswith("s") and (several or (plural and " and " not in phrase))
        return phrase + self._apostrophe + "s" * (not bare)

    def _cased(self, mark: Mark[str]) -> str:
        original, phrase = self.text[mark.start : mark.end], mark.value
        if original.isupper():
            return phrase.upper()
        # "eBay" keeps its spelling at the start of a sentence.
        if original[0].isupper() and phrase.split()[0].islower():
            return phrase[0].upper() + phrase[1:]
        return phrase


REWRITER = EnglishRewriter
