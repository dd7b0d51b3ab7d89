"""KNP's morphemes and base phrases as tokens in Universal Dependencies."""

from typing import TYPE_CHECKING, Any, NamedTuple

from rcm_rules.core.document import Tokens
from rcm_rules.formats.knp.mentions import NamedEntity
from rcm_rules.formats.knp.phrases import NOMINAL

if TYPE_CHECKING:
    from rhoknp import BasePhrase, Morpheme, Sentence

# By the fine tag, or else by the coarse one.
_UPOS = {
    **dict.fromkeys(("名詞", "名詞性名詞接尾辞", "名詞性名詞助数辞", "名詞性特殊接尾辞"), "NOUN"),
    **dict.fromkeys(("接頭辞", "未定義語"), "NOUN"),
    **dict.fromkeys(("人名", "地名", "組織名", "固有名詞"), "PROPN"),
    **dict.fromkeys(("判定詞", "助動詞", "動詞性接尾辞", "形容詞性述語接尾辞"), "AUX"),
    **dict.fromkeys(("連体詞", "連体詞形態指示詞"), "DET"),
    **dict.fromkeys(("副詞", "副詞形態指示詞"), "ADV"),
    **{"数詞": "NUM", "名詞形態指示詞": "PRON", "動詞": "VERB", "形容詞": "ADJ", "助詞": "ADP"},
    **{"接尾辞": "PART", "接続詞": "CCONJ", "感動詞": "INTJ", "特殊": "PUNCT"},
}
_PRONOUNS = frozenset({"彼", "彼女", "彼ら", "私", "わたし", "僕", "俺", "我々", "あなた", "自分"})
_LIGHT_VERBS = ("する", "できる", "出来る")
_AFTER_HEAD = {"ADP": "case", "AUX": "aux", "PUNCT": "punct"}
_BY_PARTICLE = {"は": "nsubj", "が": "nsubj", "を": "obj"}
_BY_CLASS = {"DET": "det", "ADV": "advmod", "CCONJ": "cc", "INTJ": "discourse"}


class KnpWord(NamedTuple):
    word: str
    start: int
    end: int
    sentence: int
    lemma: str
    upos: str
    xpos: str


class KnpWords:
    """A document's text, one sentence a line, built up with its tokens and names."""

    def __init__(self) -> None:
        self.text = ""
        self.names: dict[int, NamedEntity] = {}
        self._words: list[KnpWord] = []
        self._arcs: list[tuple[int, str]] = []

    def add(self, sentence: "Sentence") -> list[int | None]:
        """Returns the token that heads each base phrase; None for one that is only a space."""
        number = self._words[-1].sentence + 1 if self._words else 0
        phrases = sentence.base_phrases
        ranges = []
        for phrase in phrases:
            first = len(self._words)
            for morpheme in phrase.morphemes:
                self._add_word(morpheme, number)
            ranges.append(range(first, len(self._words)))
            self._add_name(phrase, ranges[-1], number)
        self.text += "\n"
        heads = [self._head(tokens) if tokens else None for tokens in ranges]
        for index, (phrase, tokens, head) in enumerate(zip(phrases, ranges, heads, strict=True)):
            if head is not None:
                above = phrase.parent_index if phrase.parent_index is not None else -1
                parent = heads[above] if 0 <= above < len(heads) and above != index else None
                arc = (-1, "root") if parent is None else self._arc(phrase, tokens, head, parent)
                self._arcs += [arc if i == head else (head, self._inner(i, head)) for i in tokens]
        return heads

    def tokens(self) -> Tokens:
        columns: list[Any] = [[row[i] for row in self._words] for i in range(len(KnpWord._fields))]
        tokens = Tokens(*columns)
        tokens.parent = [parent for parent, _ in self._arcs]
        tokens.deprel = [deprel for _, deprel in self._arcs]
        return tokens

    def _add_word(self, morpheme: "Morpheme", sentence: int) -> None:
        word, start = morpheme.text, len(self.text)
        self.text += word
        if word.strip():
            upos = _UPOS.get(morpheme.subpos) or _UPOS.get(morpheme.pos, "X")
            upos = "PRON" if word in _PRONOUNS else upos
            xpos = f"{morpheme.pos}-{morpheme.subpos}".removesuffix("-*")
            row = KnpWord(word, start, len(self.text), sentence, morpheme.lemma, upos, xpos)
            self._words.append(row)

    def _add_name(self, phrase: "BasePhrase", tokens: range, sentence: int) -> None:
        """The tag stands on the base phrase where the name ends, and quotes it."""
        type, _, name = str(phrase.features.get("NE", "")).partition(":")
        if not name or type == "OPTIONAL":
            return
        for last in reversed(tokens):
            if self.text.endswith(name, 0, end := self._words[last].end):
                first = last
                while first and self._words[first - 1].start >= end - len(name):
                    first -= 1
                self.names[last] = NamedEntity(first, type)
                return

    def _head(self, tokens: range) -> int:
        """The last content word. What follows a predicate only helps it, as する does a noun."""
        words, head, predicate = self._words, tokens[0], False
        for i in tokens[1:]:
            upos = words[i].upos
            predicate |= words[i - 1].upos in ("VERB", "ADJ") or words[i - 1].xpos == "判定詞"
            if upos in ("ADP", "AUX", "PART", "PUNCT"):
                continue
            if words[head].upos == "NOUN" and head == i - 1 and words[i].lemma in _LIGHT_VERBS:
                words[head] = words[head]._replace(upos="VERB")
                words[i], predicate = words[i]._replace(upos="AUX"), True
            elif upos in ("CCONJ", "ADV") or (
                predicate and (upos not in NOMINAL or "副詞的" in words[i].xpos)
            ):
                words[i] = words[i]._replace(upos="AUX" if upos in ("VERB", "ADJ") else "SCONJ")
            else:
                head, predicate = i, False
        return head

    def _inner(self, token: int, head: int) -> str:
        word = self._words[token]
        if token < head:
            return "compound"
        return "cop" if word.xpos == "判定詞" else _AFTER_HEAD.get(word.upos, "mark")

    def _arc(self, phrase: "BasePhrase", tokens: range, head: int, parent: int) -> tuple[int, str]:
        words, sort = self._words, phrase.dep_type.value if phrase.dep_type else "D"
        after = [words[i] for i in tokens if i > head]
        particle = next((word.word for word in reversed(after) if word.upos == "ADP"), "")
        to_noun = words[parent].upos in NOMINAL
        if sort in "PA":
            return parent, "conj" if sort == "P" else "appos"
        if not after and phrase is not phrase.phrase.base_phrases[-1]:
            return parent, "compound"
        if words[head].upos in _BY_CLASS:
            return parent, _BY_CLASS[words[head].upos]
        if words[head].upos not in NOMINAL or any(word.xpos == "判定詞" for word in after):
            return parent, "acl" if to_noun and not particle else "advcl"
        return parent, _BY_PARTICLE.get(particle, "nmod" if to_noun else "obl")
