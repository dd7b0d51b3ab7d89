"""Verbs that the parser took for nouns."""

from collections.abc import Sequence

from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.repairs.capitals import NameSpan
from rcm_rules.languages.en.repairs.reading import FirstReading, StandIn

_LONGEST_VERBLESS = 16  # words
_OF_NOUNS = ("compound", "nmod:poss")
_NOUNS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "X"})
_BEGINS_OBJECT = frozenset({"DET", "PRON", "PROPN", "NOUN", "ADJ", "NUM"})
_VERBS = {"VBZ": ("goes", "takes"), "VBD": ("went", "took"), "VBP": ("go", "take")}
_HELPING = frozenset({"help", "helps", "helped", "helping", "let", "lets"})
_WH_WORDS = frozenset({"who", "which", "that", "what", "where", "when", "how", "why", "if"})


def lost_verb(
    reading: FirstReading, first: int, stop: int, names: Sequence[NameSpan]
) -> StandIn | None:
    """A familiar verb in place of the word that must be one, if the sentence has such a word."""
    return (
        _main_verb(reading, first, stop, names)
        or _helped_verb(reading, first, stop)
        or _verb_of_clause(reading, first, stop)
    )


def _main_verb(
    reading: FirstReading, first: int, stop: int, names: Sequence[NameSpan]
) -> StandIn | None:
    """In a short sentence that was parsed without a main verb, the word that may be one."""
    word, upos, deprel = reading.word, reading.upos, reading.deprel
    if stop - first > _LONGEST_VERBLESS or word[stop - 1] not in ".!":
        return None
    root = deprel.index("root", first, stop)
    below = {deprel[i] for i in range(first, stop) if reading.parent[i] == root}
    if root == first and word[first].endswith("s") and reading.xpos[first] == "VBZ":
        noun = word[first].lower()[:-1] in knowledge().noun_classes  # "Cooks sharpen knives."
        return StandIn("People", first, first + 1) if noun else None
    if "cop" in below or (upos[root] in ("VERB", "AUX") and below.isdisjoint(_OF_NOUNS)):
        return None
    if upos[root] == "VERB" and reading.xpos[root] in ("VBN", "VBD") and root > first:
        return StandIn(_VERBS["VBD"][upos[root + 1] in _BEGINS_OBJECT], root, root + 1)
    ends = {name.stop - 1 for name in names}
    for i in range(first + 1, stop - 1):
        if word[i].lower() in _WH_WORDS or word[i - 1] == ",":
            return None
        before = i - 1 - (upos[i - 1] == "ADV" and i - 1 > first)
        subject = before in ends or (upos[before] in _NOUNS and reading.xpos[before] != "PRP$")
        subject = subject or (word[before] in knowledge()["maybe person"] and upos[before] == "ADJ")
        if subject and (tense := _tense(reading, i, before)):
            following = upos[i + 1] in _BEGINS_OBJECT or word[i + 1][0].isupper()
            return StandIn(_VERBS[tense][following], i, i + 1)
    return None


def _helped_verb(reading: FirstReading, first: int, stop: int) -> StandIn | None:
    """The bare verb of "help the lender cut costs", if it was read as part of the noun."""
    word, known = reading.word, knowledge()
    if _HELPING.isdisjoint(word[first:stop]):
        return None
    start = next(i for i in range(first, stop) if word[i] in _HELPING) + 3
    for i in (
        range(start, min(start + 3, stop - 1)) if word[start - 2 : start - 1] == ["the"] else ()
    ):
        if reading.upos[i] == "VERB" or word[i] in known["function_words"]:
            break
        doer = known.is_firm_noun(word[i - 1]) or known.is_person_noun(word[i - 1])
        if doer and word[i] in known["verbs"] and not known.is_firm_noun(word[i]):
            return StandIn(_VERBS["VBP"][reading.upos[i + 1] in _BEGINS_OBJECT], i, i + 1)
    return None


def _verb_of_clause(reading: FirstReading, first: int, stop: int) -> StandIn | None:
    """As in "who chairs the board" and "the firm hopes that it", if that was read as a noun."""
    word = reading.word
    for i in [i for i in range(first + 1, stop - 2) if reading.xpos[i] == "NNS"]:
        reports = word[i + 1] == "that" and word[i + 2] in ("it", "he", "she")
        reports = reports and reading.deprel[i - 1] == "compound"
        if (reports or word[i - 1] == "who") and _tense(reading, i, i - 1):
            return StandIn("says" if reports else "takes", i, i + 1)
    return None


def _tense(reading: FirstReading, i: int, subject: int) -> str:
    word, known = reading.word[i], knowledge()
    if not word.islower() or word in known["function_words"]:
        return ""
    plural = reading.xpos[subject] == "NNS" or reading.word[subject].lower() in ("they", "we", "i")
    if reading.xpos[i] == "VBD" or (word.endswith("ed") and known.is_inflected_verb(word)):
        return "" if reading.word[i + 1] == "by" else "VBD"
    if reading.xpos[i] == "VBP":
        return "VBP"
    if word.endswith("s") and known.is_inflected_verb(word):
        return "" if plural else "VBZ"
    return "VBP" if plural and word in known["verbs"] else ""
