"""Japanese, put together."""

from collections.abc import Sequence

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.analysis.ja.analyser import JapaneseAnalyser
from rcm_rules.analysis.ja.detection import EARLIER, OUTSIDE
from rcm_rules.analysis.ja.phrases import Phrases, salience
from rcm_rules.analysis.language import Language
from rcm_rules.analysis.lexicon import load_lexicon
from rcm_rules.analysis.zeros import ZERO
from rcm_rules.attributes.omission import FAVOURITES
from rcm_rules.document import Document, Mention

_ROLES = ("subject", "subject", "oblique", "object")  # by salience


class Japanese(Language):
    analyser: JapaneseAnalyser

    def describe(self, document: Document, mentions: Sequence[Mention]) -> list[Description]:
        if not mentions or not document.tokens:
            return []
        rows = Describer(document, self.lexicon).describe(mentions)
        phrases, reading = self.analyser.reading(document.tokens)
        selection = self.analyser.selection
        classes = selection.classes(self.analyser.vectors([row.lemma for row in rows])).tolist()
        described = []
        for row, noun_class in zip(rows, classes, strict=True):
            head = phrases.owner[row.head_token]
            place = reading.places.get(head) if row.kind == ZERO else None
            favourites = _favourites(reading.subjects[head] if place else {})
            described.append(
                _by_phrase(row, phrases, head)._replace(
                    noun_class=noun_class,
                    preferences=favourites + selection.preferences(phrases.verb(head)),
                    subject_earlier=round(100 * place[EARLIER]) if place else 0,
                    subject_outside=round(100 * place[OUTSIDE]) if place else 0,
                )
            )
        return described


def _favourites(shares: dict[int, float]) -> tuple[int, ...]:
    tokens = [*shares, *[-1] * FAVOURITES][:FAVOURITES]
    return (*tokens, *(round(100 * shares.get(token, 0)) for token in tokens))


def _by_phrase(row: Description, phrases: Phrases, head: int) -> Description:
    """Particles say what Universal Dependencies would, and more."""
    particle, sort, governor = phrases.particle[head], phrases.sort[head], phrases.governor[head]
    above, host = phrases.path(head), phrases.host(head)
    slot = salience(particle)
    if sort == "copula" or (sort == "noun" and governor < 0):
        role, predicate_of = "predicate", -1 if row.kind == ZERO else phrases.subject(head)
    else:
        role, predicate_of = _role(row, particle, slot), -1
    return row._replace(
        role=role,
        tag=sort if row.kind == ZERO else phrases.upos[head],
        marker=particle,
        coordinated=False,
        parent_token=governor,
        grandparent_token=phrases.governor[governor] if governor >= 0 else -1,
        subject_token=phrases.subject_above(head),
        predicate_of=predicate_of,
        clause=next((i for i in (head, *above) if phrases.sort[i] != "noun"), (head, *above)[-1]),
        salience=slot,
        ending=phrases.ending[head],
        host=phrases.lemma[host] if host >= 0 else "",
        frame=phrases.frame(head),
        governor_ending=phrases.ending[governor] if governor >= 0 else "",
    )


def _role(row: Description, particle: str, slot: int) -> str:
    if slot < len(_ROLES):
        return _ROLES[slot]
    if particle == "の":
        return "possessor"
    return row.role if row.role in ("modifier", "conjunct", "apposition", "oblique") else "other"


def language() -> Language:
    return Japanese("ja", JapaneseAnalyser(), load_lexicon("ja"), omits_subjects=True)
