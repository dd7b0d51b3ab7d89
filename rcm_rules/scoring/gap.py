"""GAP's own measure (Webster et al. 2018): two yes-or-no questions about each pronoun."""

from rcm_rules.core.document import Record, Span
from rcm_rules.formats.gap import entity_at
from rcm_rules.scoring.alignment import align
from rcm_rules.scoring.metrics import Counts

_ROLES = {"Pronoun", "A", "B"}
_GENDERS = dict.fromkeys(["he", "him", "his"], "masculine")
_GENDERS |= dict.fromkeys(["she", "her", "hers"], "feminine")


def count_gap(key: Record, response: Record) -> dict[str, Counts]:
    """The counts under "gap" and under the pronoun's gender; none unless the key is GAP's."""
    mentions = key.document.mentions or ()
    if len(mentions) != len(_ROLES) or {mention.id for mention in mentions} != _ROLES:
        return {}
    spans: dict[str, Span] = {mention.id: (mention.start, mention.end) for mention in mentions}
    shift = align(response.document, key.document, [])
    truth = key.chains.entity
    answer = {role: entity_at(response, shift(span)) for role, span in spans.items()}
    judged = [name for name in "AB" if name in truth and "Pronoun" in truth]
    expected = {name for name in judged if truth[name] == truth["Pronoun"]}
    claimed = {name for name in judged if answer[name] and answer[name] == answer["Pronoun"]}
    right = len(expected & claimed)
    gender = _GENDERS.get(key.document.text[slice(*spans["Pronoun"])].lower(), "gap")
    return dict.fromkeys(["gap", gender], (right, len(expected), right, len(claimed)))
