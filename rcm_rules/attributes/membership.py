"""`antecedent.entity has [...]`: whether any mention of an entity holds one of the words."""

from typing import TYPE_CHECKING

import numpy as np

from rcm_rules.attributes.entity import _latest, _onward, _so_far
from rcm_rules.tables.registry import Attribute, Type, register

if TYPE_CHECKING:
    from rcm_rules.tables.pairs import PairTable

ENTITIES = ("antecedent.entity", "anaphor.entity")


def any_mention(pairs: "PairTable", entity: str, holds: np.ndarray) -> np.ndarray:
    """By pair, whether `holds` is true of some mention of the entity, as its size counts them."""
    if entity == "anaphor.entity":
        return _onward(pairs, holds)[pairs.anaphor] > 0
    return _so_far(pairs, holds.astype(np.int32))[pairs.derive(_latest)] > 0


def _register(side: str) -> None:
    def compute(pairs: "PairTable") -> np.ndarray:
        return pairs.column(side)

    doc = "Any of its mentions, for `has`."
    register(
        Attribute(
            f"{side}.entity",
            Type.MENTION,
            doc,
            compute,
            "Entities",
            after_first_pass=True,
            learned=False,
        )
    )


_register("antecedent")
_register("anaphor")
