"""One set of entity types for all corpora and analysers."""

from functools import cache
from unicodedata import normalize

from rcm_rules.core.resources import RULES
from rcm_rules.core.yaml_nodes import Table


@cache
def _categories() -> dict[str, str]:
    table = Table(RULES / "entity-types.yaml")
    return {
        label.lower(): name
        for name, node in table.entries(table.root).items()
        for label in (name, *table.words(node))
    }


@cache
def category(label: str | None) -> str:
    """One of GUM's ten types, or "unknown". A subtype, as in "PER.Individual", is ignored."""
    name = normalize("NFKC", label or "").lower().replace("/", ".").partition(".")[0].strip()
    return _categories().get(name, "unknown")
