"""Mappings from one set of relation labels to another, so that a user's labels fire our rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import yaml

from rcm_rules.core.document import Relation
from rcm_rules.core.errors import RcmError, did_you_mean
from rcm_rules.core.resources import RULES
from rcm_rules.core.yaml_nodes import Table, locate
from rcm_rules.relations.ontology import Ontology, load_ontology


class Target(NamedTuple):
    label: str
    swap: bool = False


@dataclass(frozen=True)
class LabelMapping:
    targets: Mapping[str, Target]  # by label; a type covers those subtypes that are not listed

    def apply(self, relation: Relation) -> Relation:
        """The relation under its new label, or the relation itself if its label is not mapped."""
        target = self.targets.get(relation.label) or self.targets.get(relation.type)
        if target is None:
            return relation
        name, _, subtype = target.label.partition("/")
        renamed = replace(relation, type=name, subtype=subtype or None)
        return replace(renamed, arg1=relation.arg2, arg2=relation.arg1) if target.swap else renamed


def load_mapping(name_or_path: str | Path) -> LabelMapping:
    table = Table(locate(name_or_path, RULES / "mappings", "mapping"))
    top = table.entries(table.root, ("to", "labels"), required="labels")
    ontology = _ontology(table, top["to"]) if "to" in top else None
    labels = table.entries(top["labels"]) if "labels" in top else {}
    targets = {label: _target(table, node, ontology) for label, node in labels.items()}
    table.check()
    return LabelMapping(targets)


def _ontology(table: Table, node: yaml.Node) -> Ontology | None:
    name = table.word(node)
    beside = table.path.parent / name
    try:
        return load_ontology(beside if beside.is_file() else name)
    except RcmError as error:
        for fault in error.diagnostics:
            if fault.path:
                table.faults.append(fault)
            else:
                table.fault(node, fault.message, fault.hint)
        return None


def _target(table: Table, node: yaml.Node, ontology: Ontology | None) -> Target:
    swap = "false"
    if isinstance(node, yaml.MappingNode):
        fields = table.entries(node, ("label", "swap"), required="label")
        if "swap" in fields:
            swap = table.word(fields["swap"]).lower()
            if swap not in ("true", "yes", "false", "no"):
                table.fault(fields["swap"], "swap is true or false")
        if "label" not in fields:
            return Target("")
        node = fields["label"]
    label = table.word(node)
    if label and ontology and not ontology.knows(label):
        hint = did_you_mean(label, ontology.labels)
        table.fault(node, f'{ontology.name} has no label "{label}"', hint)
    return Target(label, swap in ("true", "yes"))
