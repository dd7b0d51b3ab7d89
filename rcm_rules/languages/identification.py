"""Whether a text is in a model's language. When in doubt it is: a refusal takes plain evidence."""

import re
from functools import cache
from itertools import pairwise
from unicodedata import name as unicode_name

from rcm_rules.analysis.language import Objection
from rcm_rules.core.files import read_yaml
from rcm_rules.core.resources import RULES

# The commonest words of English that are not common in its neighbours, as "in" and "was" are.
_ENGLISH = re.compile(
    "the|and|that|with|this|it|she|his|they|their|them|you|your|from|are|were|been|has|have|not"
    "|but|which|who|what|when|would|could|there|about|its|our|said|does|did|than|these|of"
)
_SHARED = re.compile("a|an|as|at|be|by|for|he|her|if|in|is|no|on|or|to|was|we")
_BORROWED = re.compile("a[lu]|con|d[aeiu]|d[aeo]s|de[lr]|e[lnt]?|l[ae]s?|los|van|von|y|à")
_WORD = re.compile(r"""(?<!\S)[¿¡"'“„«(]*([^\W\d_]+(?:['’][^\W\d_]+)?)[.,;:!?"'”“»)]*(?!\S)""")
_WINDOWS, _WINDOW = 8, 400  # so many pieces of a long text are looked at, of so many characters
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]")
_HIRAGANA, _KATAKANA = re.compile("[\u3041-\u3096]"), re.compile("[\u30a1-\u30fa\uff66-\uff9d]")
_ONLY_CHINESE = re.compile("[们們这這她说說吗嗎很你]|[的了是在](?=[\u3400-\u9fff，。])")
_LATIN = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_OTHER_SCRIPT = re.compile("[\u0400-\u1cff\uac00-\ud7af]+|[\u0370-\u03ff\u1f00-\u1fff]{3,}")
_QUOTED = re.compile(
    r'"[^"]*"|“[^”]*”|‘[^’]*’|«[^»]*»|(?<!\S)\'[^\']*\'(?!\w)|`+[^`]*`+|^>.*', re.M
)
_UD = "rcm reads English, Chinese and Japanese; for a parsed treebank, train with --lang ud"


def not_english(text: str) -> Objection:
    text = _sample(text)
    if 7 * _count(_ENGLISH, words := _words(text)) > len(words):
        return None
    # A quotation may be far longer than the words that frame it.
    if len(framing := _words(frame := _QUOTED.sub(" ", text))) > 1:
        text, words = frame, framing
    if _is_partly_english(words):
        return None
    latin = len(_LATIN.findall(text))
    if _unspaced_words(text) > max(latin, 1):
        return _refusal("English", "Japanese" if _HIRAGANA.search(text) else "Chinese")
    found = _script(text, latin) or _latin_language(text, words)
    return _refusal("English", found) if found else None


def not_chinese(text: str) -> Objection:
    text = _sample(text)
    if 4 * len(_HIRAGANA.findall(text)) > len(_HAN.findall(text)):  # it may quote a title
        return _refusal("Chinese", "Japanese")
    return _spaced(text, "Chinese")


def not_japanese(text: str) -> Objection:
    text = _sample(text)
    han, kana = len(_HAN.findall(text)), len(_HIRAGANA.findall(text) + _KATAKANA.findall(text))
    # A heading or a list of names may have no kana at all.
    clues = len(_ONLY_CHINESE.findall(text))
    if not kana and han > 15:
        clues += text.count("，") + text.count("。")
    if 20 * kana < han and clues >= max(2, han / 50):
        return _refusal("Japanese", "Chinese")
    return _spaced(text, "Japanese")


def _spaced(text: str, expected: str) -> Objection:
    """Chinese and Japanese may be mostly figures, code and Latin names."""
    latin, own = len(_LATIN.findall(text)), _unspaced_words(text)
    if script := _script(text, latin + own):
        return _refusal(expected, script)
    words = _words(text)
    if len(words) > 2 and sum(map(str.islower, words)) > 5 * own + 1:
        if _is_partly_english(words):
            return _refusal(expected, "English")
        if (found := _latin_language(text, words)) or not own:
            return _refusal(expected, found or "English")
    return None


def _refusal(expected: str, found: str) -> Objection:
    code = {"English": "en", "Chinese": "zh", "Japanese": "ja"}.get(found)
    return (
        f"is not in {expected}, but seems to be in {found}",
        f"use --lang {code}" if code else _UD,
    )


def _sample(text: str) -> str:
    if len(text) <= _WINDOWS * _WINDOW:
        return text
    starts = range(0, len(text) - _WINDOW, len(text) // _WINDOWS)
    return "\n".join(text[start : start + _WINDOW] for start in starts)


def _words(text: str) -> list[str]:
    """Those that stand free, unlike the names in code and addresses."""
    return _WORD.findall(text)


def _count(pattern: re.Pattern[str], words: list[str]) -> int:
    return sum(bool(pattern.fullmatch(word.lower())) for word in words)


def _is_partly_english(words: list[str]) -> bool:
    """Its own common words make up a quarter of English prose."""
    return 16 * _count(_ENGLISH, words) > len(words)


def _unspaced_words(text: str) -> float:
    return sum(len(script.findall(text)) for script in (_HAN, _HIRAGANA, _KATAKANA)) / 2


def _script(text: str, others: float) -> str | None:
    """The script of most of the words, if it is not Latin. Those with a capital may be names."""
    words = [word for word in _OTHER_SCRIPT.findall(text) if not word[0].isupper()]
    # Thai and its neighbours put no spaces between words.
    if sum(1 + len(word) // 12 for word in words) <= max(others, 2):
        return None
    script = unicode_name(max(words, key=len)[0], "another").split()[0].title()
    return "Korean" if script == "Hangul" else f"the {script} script"


def _latin_language(text: str, words: list[str]) -> str | None:
    """A language whose common words abound, or else one that long prose is guessed to be in."""
    small = [word for word in words if word.islower()]
    # A word with a capital counts where it may start a sentence.
    free = small + [a.lower() for a, b in pairwise(words) if a.istitle() and b.islower()]
    hits = {name: [w for w in free if w in listed] for name, listed in _function_words().items()}
    best = max(hits, key=lambda name: len(hits[name]) + len(set(hits[name])))
    english = 2 * _count(_ENGLISH, words) + _count(_SHARED, words) / 2
    if (
        len(small) > 3
        and len(set(hits[best])) > (2 if "".join(small).isascii() else 1)
        and _count(_BORROWED, hits[best]) < len(hits[best])  # as in names and set phrases
        and len(hits[best]) > max(english, len(small) / 8)
    ):
        return best
    if len(set(small)) >= 20 and english < len(small) / 50 and re.search(r"[a-z]\. [A-Z]", text):
        import chardet

        guess = chardet.detect(" ".join(small).encode())["language"]
        return None if guess in ("en", None) else "another language"
    return None


@cache
def _function_words() -> dict[str, set[str]]:
    listed = read_yaml(RULES / "function-words.yaml")
    return {name: set(words.split()) for name, words in listed.items()}
