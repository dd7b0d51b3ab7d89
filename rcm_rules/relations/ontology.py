"""Relation ontologies: the types, their subtypes, and which of them have no direction."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rcm_rules.core.errors import did_you_mean
from rcm_rules.core.resources import RULES
from rcm_rules.core.yaml_nodes import Table, locate, shipped_names

_FOLDER = RULES / "ontologies"


@dataclass(frozen=True)
class Ontology:
    """A label is "TYPE" or "TYPE/Subtype". One that is not known counts as directed."""

    name: str
    types: Mapping[str, tuple[str, ...]]  # each with its subtypes
    symmetric: frozenset[str] = frozenset()  # labels; a type covers its subtypes

    @property
    def labels(self) -> list[str]:
        """Every type, followed by its subtypes."""
        return [
            label
            for name, subtypes in self.types.items()
            for label in (name, *(f"{name}/{subtype}" for subtype in subtypes))
        ]

    def knows(self, label: str) -> bool:
        name, _, subtype = label.partition("/")
        return label in self.types or subtype in self.types.get(name, ())

    def is_symmetric(self, label: str) -> bool:
        return label in self.symmetric or label.partition("/")[0] in self.symmetric


def shipped_ontologies() -> list[Ontology]:
    """The ontologies that come with rcm, in order of name."""
    return [load_ontology(name) for name in shipped_names(_FOLDER)]


def load_ontology(name_or_path: str | Path) -> Ontology:
    table = Table(locate(name_or_path, _FOLDER, "ontology"))
    top = table.entries(table.root, ("types", "symmetric"), required="types")
    types = table.entries(top["types"]) if "types" in top else {}
    ontology = Ontology(
        table.path.stem, {name: tuple(table.words(node)) for name, node in types.items()}
    )
    symmetric = set()
    for node in table.items(top.get("symmetric")):
        symmetric.add(label := table.word(node))
        if label and not ontology.knows(label):
            hint = did_you_mean(label, ontology.labels)
            table.fault(node, f'"{label}" is not among the types', hint)
    table.check()
    return replace(ontology, symmetric=frozenset(symmetric))
