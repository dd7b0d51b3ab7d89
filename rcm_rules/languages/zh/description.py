"""What Chinese mentions are like, where the language shows it in its own way."""

import re
from collections.abc import Sequence

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.analysis.lexicon import Lexicon, Pronoun
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.entity_types import category
from rcm_rules.languages.zh.names import picks
from rcm_rules.languages.zh.vocabulary import is_transliterated, noun_class, vocabulary
from rcm_rules.languages.zh.words import fold

_ONE = re.compile("[该此某]|(第.*|[这那此某另每首]?一?)[^些批群对]")


class ChineseDescriber(Describer):
    """Words and lemmas are folded to simplified characters; `text` and `head` are as written."""

    def __init__(self, document: Document, lexicon: Lexicon) -> None:
        super().__init__(document, lexicon)
        self.folded, self.known = fold(document.text).lower(), vocabulary()
        spans = zip(self.tokens.start, self.tokens.end, strict=True)
        self.word = [self.folded[start:end] for start, end in spans]
        self.lemma = [self.known.short_nouns.get(word, word) for word in self.word]
        names = [mention for mention in document.mentions or () if mention.kind == "name"]
        self.types = {self._head(mention): category(mention.type) for mention in names}

    def describe(self, mentions: Sequence[Mention]) -> list[Description]:
        rows = super().describe(mentions)
        names = {i: self._head(mentions[i]) for i, row in enumerate(rows) if row.kind == "name"}
        written = {name: rows[i].head for i, name in names.items()}
        bodies = {name for i, name in names.items() if rows[i].category != "person"}
        by_first: dict[str, list[str]] = {}
        for name in sorted(bodies, key=lambda name: (len(name), name)):
            by_first.setdefault(self.known.abbreviations.get(name, name)[:1], []).append(name)
        for i, name in names.items():
            others = by_first.get(name[:1], []) if name in bodies else []
            short = next((other for other in others[:50] if self._shortens(other, name)), "")
            rows[i] = self._named(rows[i], name)._replace(initials=written.get(short, ""))
        return rows

    def _head(self, mention: Mention) -> str:
        return self.folded[slice(*mention.head or (mention.start, mention.end))]

    def _shortens(self, short: str, name: str) -> bool:
        """北大 is short for 北京大学 and 华源 for 华源科技, but 北京 is not short for 北京大学."""
        if long := self.known.abbreviations.get(short):
            return name.startswith(long) and len(name) <= len(long) + 1
        alike = self.types.get(short) == self.types.get(name) == "organization"
        # A place drops only its last word: 印尼 and 杭州, but not 中国 for 中国上海.
        place = self.types.get(short) == self.types.get(name) == "place"
        alike |= place and (short not in name or name[len(short) :] in ("省", "市", "县", "州"))
        return alike and picks(short, name) and not short.isascii()

    def _named(self, row: Description, name: str) -> Description:
        """A name's content holds the general noun that can refer to it, such as 公司 or 国家."""
        known = self.known
        if row.category == "person":
            return row._replace(lemma=name, content=row.name_words, modifiers="")
        endings = (known.general_nouns.get(name[-size:]) for size in (3, 2, 1))
        general = next(filter(None, endings), "公司 企业" if row.category == "organization" else "")
        general = "国家" if name in known.countries else general
        return row._replace(content=f"{row.content} {general}".strip())

    def name_words(self, mention: Mention, name: range, kind: str) -> list[str]:
        if kind != "name":
            return []
        whole = self._head(mention)
        if self.types.get(whole) != "person":
            words = super().name_words(mention, name, kind)
            return [w[:-1] if len(w) > 2 and w[-1] in "省市县队" else w for w in words]
        if len(parts := re.split(r"[·\s]+", whole.strip())) > 1 or whole.isascii():
            return [part for part in parts if part]
        own = re.sub("^[老小](?=.$)|某+$", "", whole) or whole
        native = own[0] in self.known.surnames and len(own) <= 3 and not is_transliterated(own)
        return [own[0], own[1:]][: len(own)] if native else [own]

    def traits(
        self,
        head: int,
        inside: list[int],
        kind: str,
        broad: str,
        name_words: list[str],
        coordinated: bool,
    ) -> Pronoun:
        traits = super().traits(head, inside, kind, broad, name_words, coordinated)
        if kind == "name":
            traits = traits._replace(number="singular")
        if broad != "person" or kind == "pronoun" or traits.number == "plural":
            return traits
        if kind == "name" and not any(self.word[i] in self.lexicon.genders for i in inside):
            return traits._replace(gender=self._by_given_name(name_words))
        word, genders = self.word[head], self.lexicon.genders
        marks = "".join(self.word[i][:1] for i in (head, *inside) if self.deprel[i] != "nmod:poss")
        marked = "female" if "女" in marks else "male" if "男" in marks else "unknown"
        if traits.gender == "unknown":
            traits = traits._replace(gender=genders.get(word[-2:], genders.get(word[-1:], marked)))
        return traits

    def _by_given_name(self, words: list[str]) -> str:
        if len(words) < 2:
            return "unknown"
        given = words[1] if len(words[0]) == 1 else words[0]
        return self.lexicon.given_names.get(given[-1], "unknown")

    def number(self, head: int, inside: list[int]) -> str:
        """From 们, a classifier or the word list. A bare noun may be either."""
        words = [self.word[i] for i in (head, *inside)]
        if any(word.endswith("们") and word not in self.lexicon.pronouns for word in words):
            return "plural"
        if determiner := self._determiner(inside):
            return "singular" if _ONE.fullmatch(determiner) else "plural"
        if listed := self.lexicon.numbers.get(self.word[head]):
            return listed
        noun = noun_class(self.word[head])
        one = noun and (noun.sort in ("executive", "manager") or noun.type in ("ORG", "GPE"))
        return "singular" if one or self.word[head] in self.lexicon.genders else "unknown"

    def determiner(self, first: int, head: int, inside: list[int]) -> str:
        if word := self._determiner(inside):
            return self.lexicon.determiners.get(word[0], "indefinite")
        return "possessive" if any(self.deprel[i] == "nmod:poss" for i in inside) else "none"

    def _determiner(self, inside: list[int]) -> str:
        words = (self.word[i] for i in reversed(inside))
        return next(filter(self.known.determiner.fullmatch, words), "")
