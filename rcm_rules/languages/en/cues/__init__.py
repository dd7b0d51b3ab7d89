"""The columns that English adds to the mention table. attributes/cues.py documents them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.core.columns import joined, pack
from rcm_rules.core.document import Mention
from rcm_rules.languages.en.cues.aliases import aliases
from rcm_rules.languages.en.cues.binding import binding
from rcm_rules.languages.en.cues.full_names import full_names
from rcm_rules.languages.en.cues.nouns import nouns
from rcm_rules.languages.en.cues.passage import Passage
from rcm_rules.languages.en.cues.voices import voices
from rcm_rules.tables.candidates import nearest
from rcm_rules.tables.mentions import MentionTable

_STRINGS = "full_name given_name surname sex nature code series scales places voice"
_FLAGS = "namesake in_name main_subject speaks attributed is_label firm_noun"
# Each says how many rows away another mention is, or 0 for none.
_POINTERS = "alias_of said_by said_to binder local_subject higher_subject parallel_object"
POINTERS = (*_POINTERS.split(), "possessor", "first_conjunct")
COLUMNS: dict[str, Any] = {
    **dict.fromkeys(_STRINGS.split(), str),
    **dict.fromkeys(_FLAGS.split(), bool),
    **dict.fromkeys([*POINTERS, "list"], int),
    "senses": tuple,
}


def with_cues(
    describer: Describer, mentions: Sequence[Mention], rows: list[Description], genders: bool
) -> list[tuple]:
    """With `genders`, what the tables of names know also corrects the rows' own `gender`."""
    passage = Passage(describer, mentions, rows, COLUMNS)
    for fill in (aliases, full_names, nouns, binding, voices):
        fill(passage)
    for i, gender in passage.genders.items() if genders else ():
        if rows[i].gender != gender and rows[i].animacy == "animate":
            rows[i] = rows[i]._replace(gender=gender)
    cues = zip(*passage.columns.values(), strict=True)
    return [row + own for row, own in zip(rows, cues, strict=True)]


def pointed_pairs(table: MentionTable) -> np.ndarray:
    """Packed pairs of an "I" or "you" and its person, and of two forms of one name."""
    named = np.flatnonzero((table["full_name"] != 0) & table["referring"])
    keyed = named, table["full_name"][named]
    found = [nearest(table, keyed, keyed, 2)]
    for column, pronoun in (("said_by", "i"), ("said_to", "you")):
        rows = np.flatnonzero(table.equals("pronoun", pronoun) & (table[column] != 0))
        others = rows + table[column][rows]
        found.append(pack(np.maximum(rows, others), np.minimum(rows, others)))
    return joined(found)
