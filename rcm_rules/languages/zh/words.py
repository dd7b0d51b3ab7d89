"""From Chinese text to tagged words and sentences. `lemma` holds each word's folded form."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from rcm_rules.core.document import Tokens
from rcm_rules.core.extras import require
from rcm_rules.languages.zh.vocabulary import NUMERAL, vocabulary

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]+")
_PLAIN = (
    {ord(c) + 0xFEE0: c for c in map(chr, range(128)) if c.isalnum()}
    | dict.fromkeys(map(ord, "•‧・･"), "·")
    | dict.fromkeys(map(ord, "\ufeff\u200b\0"), " ")
    | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")  # half a character, which jieba refuses
)
_SENTENCE_ENDS = (
    re.compile(r"(?:[。！？!?｡]|(?<=[\u3400-\u9fff])\.(?![a-zA-Z]))+[”’」』）)]*"),
    # A line that is only wrapped goes on: it is long, and no blank line or indent follows.
    re.compile(r"\n(?=\s)|^.{0,30}\r?\n", re.M),
)
_LONGEST_SENTENCE = 200  # words
# What jieba glues to the next word, though it is a mention or a determiner by itself.
_GLUED = re.compile(
    "[他她它我你]们(?=.)|[他她它](?![们人乡国杀日]|$)|我(?=[会想要说是也就都还的])|该(?![死当]|$)"
    "|其(?=[父母妻子女夫])|.+(?=[他她它]们?$)(?<![其吉利排])|[^应活]+(?=该$)"
)
_COUNT = re.compile(f"[这那另每第]?{NUMERAL}*")


@cache
def _libraries() -> tuple[Any, Any]:
    opencc, rjieba = (require(name, "zh", "Chinese") for name in ("opencc", "rjieba"))
    return rjieba, opencc.OpenCC("t2s")


def fold(text: str) -> str:
    """Simplified characters and half-width letters and digits, each at its old offset."""
    convert = _libraries()[1].convert

    def simplified(run: re.Match[str]) -> str:
        new: str = convert(run[0])
        return new if len(new) == len(run[0]) else run[0]

    return _HAN.sub(simplified, text.translate(_PLAIN))


def in_dictionary(word: str) -> bool:
    return bool(_libraries()[0].has_word(word))


@lru_cache(maxsize=1 << 16)
def _tag_of(word: str) -> str:
    return str(_libraries()[0].tag(word)[-1][1]) if word else "x"


def segment(text: str, folded: str, cuts: Iterable[int] = ()) -> Tokens:
    """The words of a text, with jieba's tags. No word crosses one of the offsets in `cuts`."""
    ends = sorted(found.end() for end in _SENTENCE_ENDS for found in end.finditer(folded))
    tokens = Tokens([], [], [], [], lemma=(lemma := []), xpos=(xpos := []))
    sentence, passed, length = -1, -1, 0
    for start, end, tag in _words(folded, sorted(set(cuts))):
        if (now := bisect_right(ends, start)) != passed or length == _LONGEST_SENTENCE:
            sentence, passed, length = sentence + 1, now, 0
        length += 1
        tokens.word.append(text[start:end])
        tokens.start.append(start)
        tokens.end.append(end)
        tokens.sentence.append(sentence)
        lemma.append(folded[start:end])
        xpos.append(tag)
    return tokens


def tagged(tokens: Tokens) -> Tokens:
    """Another party's words, with our folded forms and tags."""
    lemma = [fold(word) for word in tokens.word]
    return replace(tokens, lemma=lemma, xpos=[_tag_of(word) for word in lemma])


def _words(folded: str, cuts: list[int]) -> Iterator[tuple[int, int, str]]:
    end = 0
    for word, tag in _counted(_mended(_libraries()[0].tag(folded))):
        start, end = end, end + len(word)
        if word.isspace():
            continue
        inner = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        if not inner:
            yield start, end, tag
        for left, right in pairwise([start, *inner, end] if inner else ()):
            yield left, right, _tag_of(folded[left:right])


@lru_cache(maxsize=1 << 16)
def _parts(word: str, counted: bool) -> list[str]:
    """One of jieba's words, cut where it hides a mention. `counted`: a numeral or 这 precedes."""
    known = vocabulary()
    if glued := _GLUED.match(word):
        at = glued.end()
    elif counted and word[0] in known.classifiers and _hides_noun(word):
        at = 1
    elif (found := known.determiner.match(word)) and _tag_of(word[found.end() :]) == "n":
        at = found.end() if found.end() > 1 else 0  # 一本书, but not 各国
    elif word[-1] in "说称" and not in_dictionary(word):
        at = -1
    elif word in known.nouns:
        at = 0
    else:  # 医院院长, 秘鲁政府
        heads = (at for at in range(2, min(len(word), 8) - 1) if word[at:] in known.nouns)
        at = next((at for at in heads if word[:at] in known.owners), 0)
    return [part for part in (word[:at], word[at:]) if part]


def _hides_noun(word: str) -> bool:
    """As 架飞机 and 本书 do, but not 家庭."""
    plain = _tag_of(word) in ("r", "m", "q", "nr") and _tag_of(word[1:]) == "n"
    return plain or word[1:] in vocabulary().nouns


def _mended(words: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    counted = False
    for word, tag in words:
        parts = _parts(word, counted) if len(word) > 1 else [word]
        yield from [(word, tag)] if len(parts) == 1 else [(p, _tag_of(p)) for p in parts]
        counted = bool(_COUNT.fullmatch(word))


def _counted(words: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """A numeral or demonstrative becomes one word with its classifier, however jieba cut them."""
    determiner = vocabulary().determiner
    joined: list[tuple[str, str]] = []
    for word, tag in words:
        while joined and len(word) < 12 and _COUNT.fullmatch(before := joined[-1][0]):
            if before == "上" or not determiner.fullmatch(before + word):
                break
            word, tag = joined.pop()[0] + word, "m"
        joined.append((word, tag))
    return joined
