"""Names that the text gives to something: "a firm called Orrin", "Mumbai, formerly Bombay"."""

from rcm_rules.languages.en.cues.passage import Passage
from rcm_rules.languages.en.names import is_sure_given

_QUOTES = frozenset("\"“”'‘’")
_BREAKS = frozenset({",", "(", "—", "–", "--", "-", ";"})
_COPULAS = frozenset({"is", "was", "are", "were", "been", "being"})
_PLAIN_VERBS = frozenset({"called", "named"})  # "Ina called Mia" names nobody


def aliases(passage: Passage) -> None:
    known = passage.known
    cues = known["naming_words"] | known["naming_words_with_as"] | known["naming_alone"]
    for i in [i for i, word in enumerate(passage.word) if word in cues or word == "name"]:
        if (name := _name_after(passage, i)) is not None:
            bearer = _bearer(passage, i)
            if bearer is not None and bearer < name:
                passage.point("alias_of", name, bearer)
    for i, row in enumerate(passage.rows):
        first = row.first - row.word_before[:1].isdigit()
        if row.kind == "name" and passage.at(first - 1) == "," and _is_style(passage, i):
            bearer = _ending_at(passage, first - 2)
            if bearer is not None and passage.rows[bearer].kind == "name":
                passage.point("alias_of", i, bearer)


def _name_after(passage: Passage, cue: int) -> int | None:
    known, word, first = passage.known, passage.word[cue], cue + 1
    if word == "name":  # "changed its name to"
        if passage.at(first) != "to" or passage.lemma[cue - 2] != "change":
            return None
        first += 1
    elif word in known["naming_words_with_as"] and "as" in (passage.at(first), passage.at(cue + 2)):
        first += 1 + (passage.at(first) != "as")
    elif word not in known["naming_words"] and word not in known["naming_alone"]:
        return None
    while first not in passage.starting and passage.at(first) in (*_QUOTES, "the"):
        first += 1
    if (found := passage.starting.get(first)) is None:
        return None
    row = passage.rows[found := passage.inner[passage.rows[found].head_token]]
    spelled = passage.tokens.word[row.head_token]
    term = word in ("known", "called") and row.kind == "nominal" and row.determiner == "none"
    named = row.kind == "name" or (spelled[0].isupper() and row.kind == "nominal") or term
    possessor = row.role == "possessor" or row.lemma in known["times"]
    return found if named and not possessor else None


def _bearer(passage: Passage, cue: int) -> int | None:
    """The mention that stands before the cue, with only such words as "also" between."""
    known, word, last = passage.known, passage.word[cue], cue - 1
    if word == "name":
        return passage.inner.get(last)
    between = set()
    while (before := passage.at(last)) in known["naming_adverbs"] or before in _BREAKS | _QUOTES:
        between.add(before)
        last -= 1
    if last < 0 or (found := _ending_at(passage, last)) is None:
        return None
    row, copula, broken = passage.rows[found], between & _COPULAS, between & _BREAKS
    if word in known["naming_alone"] and not broken and word not in ("aka", "a.k.a.", "alias"):
        return None
    if word in known["naming_words"] and not copula:
        active = passage.child(cue, "nsubj") >= 0 or passage.parent[cue] < 0
        inserted = broken and (between - _BREAKS or word not in _PLAIN_VERBS)
        described = row.determiner == "indefinite" and passage.parent[cue] >= 0
        if between & {"has", "had", "who"} or (active and not inserted and not described):
            return None
        if word in _PLAIN_VERBS and passage.base[cue] in ("conj", "parataxis") and not inserted:
            return None
    if copula and not between & {"which", "who"}:
        return passage.outer.get(passage.syntax.subject.get(cue, -1), found)
    # In "a maker of drones called Skyloom", the name is the maker's.
    above = passage.inner.get(passage.parent[row.head_token])
    complement = row.role == "complement" and above is not None and not broken
    if complement and (row.number == "plural" or row.kind == "name"):
        return above
    return found if broken or copula or row.kind == "nominal" else None


def _ending_at(passage: Passage, last: int) -> int | None:
    """The mention whose head, or whose name, ends with this token."""
    found = None
    for token in range(last, max(last - 6, -1), -1):
        if (row := passage.inner.get(token)) is not None:
            head = passage.mentions[row].head
            if token == last or (head and head[1] >= passage.tokens.end[last]):
                found = row  # and at last "the Republic of Korea", not "Korea"
    return found


def _is_style(passage: Passage, i: int) -> bool:
    """As in "Thomas Dale, 3rd Earl of Wick", unless a list of nobles goes on."""
    row, ranks = passage.rows[i], passage.known["ranks"]
    words = passage.word[row.first : row.last]
    words = words[words[0][0].isdigit() or words[0] == "the" :]
    if len(words) < 2 or words[0] not in ranks:
        return False
    return words[1] == "of" or (len(words) == 2 and not is_sure_given(words[1]))
