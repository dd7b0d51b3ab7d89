"""Universal tags, from jieba's tags, the word lists and the names."""

from functools import lru_cache

from rcm_rules.languages.zh.vocabulary import noun_class, vocabulary

JIEBA_NAMES = {"nr": "PER", "nrt": "PER", "nrfg": "PER", "ns": "GPE", "nt": "ORG", "nz": "ORG"}
# By jieba's tag, or else by its first letter.
_UNIVERSAL = {
    **dict.fromkeys(["n", "vn", "an", "j", "eng", "s", "k"], "NOUN"),
    **dict.fromkeys(["a", "b", "z", "h"], "ADJ"),
    **dict.fromkeys(["d", "ad", "zg", "t", "r"], "ADV"),
    **dict.fromkeys(["v", "i", "l"], "VERB"),
    **dict.fromkeys(["u", "y", "f"], "PART"),
    **dict.fromkeys(["m", "q"], "NUM"),
    "p": "ADP",
    "c": "CCONJ",
}
_SURE = frozenset({"PROPN", "PUNCT", "PRON", "NOUN", "DET"})
_BEFORE_VERBS = frozenset(["已", "已经", "曾", "正在", "会", "也", "还", "都", "不", "很"])
_FIXED = {
    **dict.fromkeys(["和", "与", "及", "以及"], "CCONJ"),
    **dict.fromkeys(["把", "被", "向", "对", "给", "同", "由", "从", "在", "据", "替"], "ADP"),
    **dict.fromkeys(["将", "会", "要", "能", "可以", "可能", "应该", "应当", "必须"], "AUX"),
    **dict.fromkeys(["则", "却", "也", "还", "都", "已", "曾", "正", "才", "本人"], "ADV"),
    "们": "NOUN",
    "的": "PART",
}


@lru_cache(maxsize=1 << 16)
def _alone(word: str, tag: str) -> str:
    known = vocabulary()
    if word in known.lexicon.pronouns:
        return "PRON"
    if not any(map(str.isalnum, word)):
        return "PUNCT"
    if word in _FIXED:
        return _FIXED[word]
    if known.determiner.fullmatch(word):
        return "DET"
    if word in known.before_titles:
        return "ADJ"
    if word in known.lexicon.speech_verbs or word in known.copulas:
        return "VERB"
    if (word in known.nouns and (len(word) > 1 or tag == "zg")) or word in known.lexicon.numbers:
        return "NOUN"
    if word[0].isdigit():
        return "NUM"
    universal = _UNIVERSAL.get(tag) or _UNIVERSAL.get(tag[0], "NOUN")
    # jieba takes many a long title for a set phrase.
    return "NOUN" if len(word) > 2 and noun_class(word) and tag not in ("d", "t") else universal


def universal_tags(lemma: list[str], xpos: list[str], named: set[int]) -> list[str]:
    """jieba gives a word one tag wherever it stands, so the neighbours correct it."""
    tags = ["PROPN" if i in named else tag for i, tag in enumerate(map(_alone, lemma, xpos))]
    tags.append("PUNCT")  # serves before the first word too
    for i, word in enumerate(lemma):
        tag = tags[i]
        if tag == "ADJ" and word.endswith("任") and tags[i + 1] not in ("NOUN", "ADJ"):
            tags[i] = "VERB"  # 现任 is "now serves as", unless a title follows
        elif tag == "NOUN" and not noun_class(word) and _is_predicate(lemma, i):
            tags[i] = "VERB"
        elif tag not in _SURE and word != "的" and _is_noun(lemma, tags, i):
            tags[i] = "NOUN"
    return tags[:-1]


def _is_noun(lemma: list[str], tags: list[str], i: int) -> bool:
    if tags[i - 1] == "DET":
        ends = tags[i + 1] not in ("NOUN", "PROPN", "ADJ") and lemma[i + 1 : i + 2] != ["的"]
        if lemma[i - 1] == "该" or (tags[i] == "ADJ" and ends):
            return True
    after_surname = tags[i - 1] == "PROPN" and len(lemma[i - 1]) == 1
    honorific = after_surname and lemma[i] in vocabulary().honorifics
    return honorific or _is_nominalised(lemma, tags, i)


def _is_predicate(lemma: list[str], i: int) -> bool:
    """An adverb comes before it, or a mark of aspect after it."""
    aspect = lemma[i + 1 : i + 2] in (["了"], ["着"], ["过"])
    return aspect or lemma[i][0] == "很" or (i > 0 and lemma[i - 1] in _BEFORE_VERBS)


def _is_nominalised(lemma: list[str], tags: list[str], i: int) -> bool:
    """A verb serves as a noun in 这次罢工, 他的决定 and 执法人员."""
    word, known = lemma[i], vocabulary()
    if tags[i] != "VERB" or word in known.copulas:
        return False
    following = lemma[i + 1] if i + 1 < len(lemma) else ""
    if tags[i - 1] == "DET" or (i and lemma[i - 1] == "的"):
        return following not in ("的", "了", "着", "过") and (len(word) > 1 or word in known.nouns)
    return len(word) > 1 and following in ("人员", "小组", "团伙", "部门", "机构", "总监", "主管")
