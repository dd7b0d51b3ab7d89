"""What a mention's own words say of it: its nature, sex, code and contrasting modifiers."""

import re
from functools import lru_cache

from rcm_rules.analysis.description import Description
from rcm_rules.languages.en.cues.passage import Passage
from rcm_rules.languages.en.knowledge import knowledge

_NATURES = {"group": "organization", "place": "place", "terrain": "place"}
_NATURES |= dict.fromkeys(("artifact", "body", "food", "plant", "substance", "time"), "thing")
_PRONOUNS = {"he": ("person", "male"), "she": ("person", "female"), "i": ("person", "")}
_LABELLED = re.compile(
    r"(?i:(?:the|an?|this|that|my|your|our|their|his|her|its)\s+)?"
    r"(?P<nouns>(?:[^\W\d_]+\s+){0,3}?)(?i:no\.?\s?|#|number\s)?"
    r"(?P<code>[A-Za-z]{0,6}-?\d(?:[\w/-]|\.(?=\d))*(?:\(\w{1,3}\))*|[A-Z](?![\w'’&-]|\.\w)|[IVX]+\b)"
)
_MAY_HAVE_A_CODE = re.compile(r"\d| (?:[b-z]|[ivx]+)\b|\w a$")
_NUMBERS = {
    word: str(number)
    for number, word in enumerate(("one", "two", "three", "four", "five", "six", "seven"), 1)
}
_AMOUNT = re.compile(r"\d+(?:st|nd|rd|th|s|m|bn|k|am|pm|-.*)")


def nouns(passage: Passage) -> None:
    nature, sex, senses = passage["nature"], passage["sex"], passage["senses"]
    named = {i + step for i, step in enumerate(passage["alias_of"]) if step}
    for i, row in enumerate(passage.rows):
        if row.kind == "pronoun":
            nature[i], sex[i] = _PRONOUNS.get(row.pronoun, ("", ""))
            continue
        if row.coordinated:
            continue
        if row.kind == "nominal":
            its_nature, its_sex, senses[i], passage["firm_noun"][i] = _noun(row.lemma)
            # What has a name need not be what its noun suggests: "a designer called Orrin Labs".
            if row.number == "singular" and i not in named:
                nature[i], sex[i] = its_nature, its_sex
            if row.modifiers:
                passage["scales"][i], passage["places"][i] = _contrasts(
                    tuple(passage.word[row.first : row.head_token])
                )
        elif row.word_before in ("of", "for", "on") and row.first > 1:
            body = passage.tokens.word[row.first - 2]
            passage["in_name"][i] = body.istitle() and all(
                map(passage.known.is_common, row.name_words.split())
            )
        following = passage.at(row.head_token + 1)
        if (
            following in _NUMBERS
            and row.lemma in passage.known["series_nouns"]
            and row.first == row.head_token
        ):
            passage["code"][i], passage["series"][i] = _NUMBERS[following], row.lemma
        elif not passage["surname"][i] and _MAY_HAVE_A_CODE.search(f"{row.text} {row.word_after}"):
            _label(passage, i, row)


@lru_cache(maxsize=20_000)
def _noun(lemma: str) -> tuple[str, str, tuple[int, ...], bool]:
    known = knowledge()
    firm, nature = known.is_firm_noun(lemma), ""
    if known.is_person_noun(lemma) and lemma in known["personal"] and not firm:
        nature = "person"
    elif lemma in known["impersonal"]:
        nature = _NATURES.get(known.noun_classes.get(lemma, ""), "")
    return nature, known.sex_of(lemma), known.senses(lemma), firm


@lru_cache(maxsize=20_000)
def _contrasts(words: tuple[str, ...]) -> tuple[str, str]:
    """The scales that the modifiers lie on, and their places there. Both ends count as neither."""
    contrasts = knowledge().contrasts
    words = words[max((i + 1 for i, w in enumerate(words) if w in ("'s", "’s")), default=0) :]
    places = sorted({place for word in words for place in contrasts.get(word, ())})
    scales = [scale for scale, _ in places]
    single = [(scale, place) for scale, place in places if scales.count(scale) == 1]
    return " ".join(f"~{s}" for s, _ in single), " ".join(f"~{s}.{p}" for s, p in single)


def _label(passage: Passage, i: int, row: Description) -> None:
    """The code of "the KT410", and that of "Section 4" with its series, "section"."""
    mention, tokens, known = passage.mentions[i], passage.tokens, passage.known
    found = _LABELLED.match(passage.syntax.text, mention.start, mention.end + 12)
    if not found or row.category == "time":
        return
    words, code = found["nouns"].lower().split(), found["code"].lower()
    if _AMOUNT.fullmatch(code) or any(
        w in known["function_words"] or w in known["times"] for w in words
    ):
        return
    mixed = code[0].isalpha() and any(map(str.isdigit, code))
    headed = tokens.start[row.head_token] < found.end()
    if mixed and found.start("code") < mention.end and (headed or row.number == "singular"):
        passage["code"][i], passage["series"][i] = code.replace("-", ""), ""
    elif words and headed and row.number != "plural" and code != "i":
        passage["code"][i], passage["series"][i] = code, words[-1]
    else:
        return
    if passage["full_name"][i] and code not in passage["full_name"][i].split():
        passage["full_name"][i] += f" {code}"
