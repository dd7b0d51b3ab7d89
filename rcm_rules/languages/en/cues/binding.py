"""Who commands whom in a sentence: subjects, their objects, possessors and lists."""

from rcm_rules.analysis.description import Description
from rcm_rules.languages.en.cues.passage import Passage

# Across these, a word is no longer in the reach of the subject above it.
_LOOSE = frozenset({"parataxis", "vocative", "discourse", "dislocated", "list", "dep", "appos"})
_OF_A_CLAUSE = frozenset({"nsubj", "obj", "obl", "root"})
_STEPS = 10  # given syntax may hold a cycle


def binding(passage: Passage) -> None:
    base, parent = passage.base, passage.parent
    for i, row in enumerate(passage.rows):
        head = row.head_token
        above = parent[head]
        label = base[head] if above >= 0 else "root"
        if not row.referring:
            continue
        if label == "nsubj":
            passage["main_subject"][i] = parent[above] < 0 and passage.whole(head) == i
        elif label in ("obj", "iobj") or (row.reflexive and above >= 0):
            _bind(passage, i, row)
        elif label in ("conj", "appos"):
            _list(passage, i, row)
        elif row.role == "possessor" and above >= 0:
            _possess(passage, i, above)
        if row.kind != "nominal" and (row.role != "predicate" or row.marker):
            subjects = _subjects_above(passage, head)
            for name, subject in zip(("local_subject", "higher_subject"), subjects, strict=False):
                passage.point(name, i, passage.whole(subject))


def _bind(passage: Passage, i: int, row: Description) -> None:
    verb = row.parent_token
    if passage.syntax.upos[verb] != "VERB" and (
        row.kind != "pronoun" or passage.child(verb, "aux") < 0
    ):
        return
    if passage.lemma[verb] not in passage.known["equating_verbs"] or row.kind == "pronoun":
        passage.point("binder", i, passage.whole(_subject(passage, verb)))
    above = passage.parent[verb]
    if row.kind != "pronoun" or verb in passage.syntax.subject or above < 0:
        return
    if passage.base[verb] == "acl" and passage.base[above] == "obj":  # "roses to keep them"
        passage.point("parallel_object", i, passage.outer.get(above))
    elif passage.base[verb] == "conj" or (
        passage.base[verb] in ("advcl", "xcomp")
        and (passage.lemma[above] not in passage.known["object_control"])
    ):
        passage.point("parallel_object", i, passage.outer.get(passage.child(above, "obj")))


def _subject(passage: Passage, verb: int) -> int:
    """The token of a verb's subject, written or understood, or -1 where that is in doubt."""
    subjects, base = passage.syntax.subject, passage.base
    for _ in range(_STEPS):
        if verb in subjects:
            # In "Ina, whose films made her rich", the parser may miss the inner subject.
            between = passage.word[subjects[verb] : verb]
            return -1 if "whose" in between and between.count(",") % 2 else subjects[verb]
        above = passage.parent[verb]
        if above < 0 or base[verb] not in ("conj", "xcomp", "advcl"):
            break
        if base[verb] != "conj":
            marks = [passage.word[i] for i in passage.syntax.children.get(verb, ()) if i < verb]
            other = passage.child(above, "obj", "iobj")
            controls = passage.lemma[above] in passage.known["object_control"]
            if other >= 0 and (controls or ("to" not in marks and base[verb] == "xcomp")):
                return other if base[verb] == "xcomp" else -1
            if "for" in marks or (passage.syntax.upos[above] != "VERB" and base[verb] == "advcl"):
                break
        verb = above
    return -1


def _subjects_above(passage: Passage, token: int) -> list[int]:
    """The two nearest subjects that come before a word and command it."""
    subjects, base, parent, head = passage.syntax.subject, passage.base, passage.parent, token
    found: list[int] = []
    if subjects.get(token, token) < token and passage.child(token, "case") >= 0:
        found.append(subjects[token])  # "she was with Ina"
    for _ in range(_STEPS):
        above, label = parent[token], base[token]
        if above < 0 or label in _LOOSE or len(found) == 2:
            break
        if token in subjects and label in ("conj", "advcl"):
            break
        subject = subjects.get(above, token)
        if subject != token and subject < head:
            found.append(subject)
        token = above
    return found


def _possess(passage: Passage, i: int, noun: int) -> None:
    if (owned := passage.inner.get(noun)) is not None:
        passage.point("possessor", owned, i)
    row = passage.rows[i]
    if row.kind != "pronoun" or row.word_before != "and" or passage.base[noun] in _OF_A_CLAUSE:
        return
    # By the words, since in "the son of Nils and his wife" the parser may join the wife to the son.
    for token in range(row.first - 2, max(row.first - _STEPS, -1), -1):
        first = passage.inner.get(token)
        seat = passage.at(token - 1) == "of" and passage.at(token - 2) in passage.known["ranks"]
        if first is not None and not seat and passage.rows[first].category == "person":
            passage.point("first_conjunct", i, first + passage["alias_of"][first])
            return
        if token == passage.parent[noun]:
            return


def _list(passage: Passage, i: int, row: Description) -> None:
    """Numbers the items of a list, also where the parser took some of them for appositions."""
    base, parent, top = passage.base, passage.parent, row.head_token
    for _ in range(_STEPS):
        if base[top] not in ("conj", "appos") or parent[top] not in passage.inner:
            break
        item, before = passage.rows[passage.inner[top]], passage.rows[passage.inner[parent[top]]]
        if base[top] == "appos" and not (_alike(item, before) and _goes_on(passage, top)):
            break
        top = parent[top]
    if top == row.head_token or row.coordinated or passage["alias_of"][i]:
        return
    first = passage.rows[opening := passage.inner[top]]
    # "She is a poet and a nurse", "her friend and mentor"
    describes = first.role in ("predicate", "apposition") or first.marker == "as"
    bare = row.kind == "nominal" and row.determiner == "none" and row.number == "singular"
    # Without an "and" to come, "the whip, Jim Clyburn" is an apposition however it was parsed.
    closed = row.word_before in ("and", "nor") or _goes_on(passage, row.head_token)
    like = row.kind == first.kind or row.word_before == "and"
    alternative = (
        row.word_before == "or"
        and passage.parent[row.head_token] == top
        and row.determiner != "indefinite"
    )
    if (closed or row.word_before == "or") and like and not (describes or bare or alternative):
        passage["list"][i] = passage["list"][opening] = opening + 1


def _alike(one: Description, other: Description) -> bool:
    return one.kind == other.kind == "nominal" and one.determiner == other.determiner != "none"


def _goes_on(passage: Passage, token: int) -> bool:
    """Whether an "and" or an "or" comes before the next verb."""
    for i in range(token + 1, min(token + 25, len(passage.word))):
        if passage.word[i] in ("and", "or"):
            return True
        if passage.syntax.upos[i] in ("VERB", "AUX") or passage.word[i] in ".;:)":
            break
    return False
