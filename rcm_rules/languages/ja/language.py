"""Japanese, put together."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.analysis.language import Language, Objection
from rcm_rules.analysis.lexicon import load_lexicon
from rcm_rules.attributes.omission import FAVOURITES
from rcm_rules.core.columns import run_starts, unpack
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.zeros import ZERO
from rcm_rules.formats.knp.phrases import Phrases, salience
from rcm_rules.languages.identification import not_japanese
from rcm_rules.languages.ja.analyser import JapaneseAnalyser
from rcm_rules.languages.ja.detection import EARLIER, OUTSIDE
from rcm_rules.tables.candidates import nearest, unkeyed
from rcm_rules.tables.mentions import MentionTable

_ROLES = ("subject", "subject", "oblique", "object")  # by salience


class Omission(NamedTuple):
    """The columns that Japanese adds. attributes/omission.py reads and documents them."""

    ending: str
    frame: str
    governor_ending: str
    host: str
    subject_earlier: int
    subject_outside: int
    noun_class: int
    preferences: tuple[int, ...]


class Japanese(Language):
    analyser: JapaneseAnalyser
    columns = Language.columns | Omission.__annotations__

    def foreign(self, text: str) -> Objection:
        return not_japanese(text)

    def describe(self, document: Document, mentions: Sequence[Mention]) -> list[tuple]:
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
            governor, host = phrases.governor[head], phrases.host(head)
            omission = Omission(
                phrases.ending[head],
                phrases.frame(head),
                phrases.ending[governor] if governor >= 0 else "",
                phrases.lemma[host] if host >= 0 else "",
                round(100 * place[EARLIER]) if place else 0,
                round(100 * place[OUTSIDE]) if place else 0,
                noun_class,
                favourites + selection.preferences(phrases.verb(head)),
            )
            described.append(_by_phrase(row, phrases, head) + omission)
        return described

    def own_candidates(self, table: MentionTable, window: int) -> np.ndarray:
        """An omitted subject has no words to resemble, but topics and subjects stay salient."""
        offering, salience = table["referring"], table["salience"]
        topics = np.flatnonzero(offering & (salience == 0))
        opening = np.zeros(len(table), bool)
        opening[topics[run_starts(table["document"][topics])]] = True
        pools = [(offering, window), (opening, 1)]
        pools += [(offering & (salience == rank), n) for rank, n in enumerate((6, 4, 1, 1))]
        zeros = unkeyed(table.equals("kind", ZERO))
        keys = np.concatenate([nearest(table, unkeyed(pool), zeros, n) for pool, n in pools])
        # The noun before a copula starts before its own predicate.
        anaphor, antecedent = unpack(keys)
        return keys[table["last"][antecedent] <= table["first"][anaphor]]


def _favourites(shares: dict[int, float]) -> tuple[int, ...]:
    tokens = [*shares, *[-1] * FAVOURITES][:FAVOURITES]
    return (*tokens, *(round(100 * shares.get(token, 0)) for token in tokens))


def _by_phrase(row: Description, phrases: Phrases, head: int) -> Description:
    """Particles say what Universal Dependencies would, and more."""
    particle, sort, governor = phrases.particle[head], phrases.sort[head], phrases.governor[head]
    above, slot = phrases.path(head), salience(particle)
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
    )


def _role(row: Description, particle: str, slot: int) -> str:
    if slot < len(_ROLES):
        return _ROLES[slot]
    if particle == "の":
        return "possessor"
    return row.role if row.role in ("modifier", "conjunct", "apposition", "oblique") else "other"


def language(folder: Path) -> Language:
    return Japanese("ja", folder, JapaneseAnalyser(folder), load_lexicon("ja"), omits_subjects=True)
