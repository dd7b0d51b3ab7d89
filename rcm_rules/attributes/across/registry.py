"""How attributes across documents are registered, and which others hold there too."""

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from rcm_rules.attributes.mention import SIDES
from rcm_rules.tables.registry import ATTRIBUTES, Attribute, Type, register, registrar

if TYPE_CHECKING:
    pass


SUBJECT = "collection"
_GROUP = "Across documents"
across = registrar(_GROUP, subject=SUBJECT, learned=False)

# The attributes of mentions and pairs that mean the same of entities.
_OF_ONE = ("", ".text", ".head", ".lemma", ".kind", ".type", ".category", ".gender", ".known_id")
_OF_TWO = {
    *("same_text", "same_head", "same_lemma", "same_type", "same_category", "same_gender"),
    *("category_clash", "gender_clash", "shared_words", "shared_name_word", "names_differ"),
    *("numerals_differ", "score", "model_score", "best_score", "first_choice", "same_entity"),
}


def works_across(name: str) -> bool:
    """Whether a rule across documents may read the attribute."""
    attribute = ATTRIBUTES[name]
    if attribute.owner and attribute.subject == "pair":
        return name.removeprefix(attribute.owner) in _OF_ONE
    return attribute.subject == SUBJECT or attribute.group == "Relations" or name in _OF_TWO


def of_entity(
    name: str, type: Type, doc: str, compute: Callable[[Any], Any] | None = None, **options: Any
) -> None:
    options |= {"subject": SUBJECT, "learned": False}
    compute = compute or itemgetter(name)
    for side in SIDES:
        register(Attribute(f"{side}.{name}", type, doc, compute, _GROUP, side, **options))
        partner, joins = f"{side}.partner", frozenset({side})
        related: dict[str, Any] = options | {"joins": joins, "after_first_pass": True}
        register(Attribute(f"{partner}.{name}", type, doc, compute, _GROUP, partner, **related))
