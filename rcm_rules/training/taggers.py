"""The parts that a corpus trains before its first pass: the mention finder and relation tagger."""

from collections.abc import Sequence
from dataclasses import replace

from rcm_rules.core.document import Document, Record
from rcm_rules.engine.model import Model, fingerprint
from rcm_rules.relations.mapping import LabelMapping, load_mapping
from rcm_rules.relations.ontology import Ontology, load_ontology, shipped_ontologies

TAGGED = "ace2004"  # the ontology of the shipped taggers


def adopt_labels(model: Model, records: Sequence[Record]) -> set[str]:
    """Set the model's mapping and symmetric labels. Returns the corpus's labels, once mapped."""
    recipe = model.recipe
    mapping = load_mapping(recipe.mapping) if recipe.mapping else LabelMapping({})
    labels = {mapping.apply(r).label for record in records for r in record.document.relations or ()}
    ontologies = [load_ontology(recipe.ontology)] if recipe.ontology else _fitting(labels)
    model.mapping = dict(mapping.targets)
    model.symmetric = sorted(
        {label for o in (*ontologies, load_ontology(TAGGED)) for label in o.symmetric}
    )
    return labels


def _fitting(labels: set[str]) -> list[Ontology]:
    return [o for o in shipped_ontologies() if labels and all(map(o.knows, labels))]


def needs_own_tagger(model: Model, labels: set[str]) -> bool:
    """The shipped tagger serves a corpus with no relations, or with relations of its own kind."""
    if not labels:
        return False
    return model.recipe.relation_tagger == "knn" or not all(
        map(load_ontology(TAGGED).knows, labels)
    )


def train_taggers(model: Model, analysed: Sequence[Document], folds: int) -> None:
    """One on all the documents, and one without each fold."""
    from rcm_rules.relations.knn import NearestNeighbourTagger

    rename = model.label_mapping.apply
    documents = [
        replace(d, relations=[*map(rename, d.relations)])
        for d in analysed
        if d.relations is not None
    ]
    NearestNeighbourTagger.train(documents).save(model.folder)
    for fold in range(folds):
        rest = [d for d in documents if model.seen[fingerprint(d)] != fold]
        NearestNeighbourTagger.train(rest).save(model.without_fold(fold).folder)
    model.parts.append("tagger")


def train_front_end(model: Model, analysed: Sequence[Document]) -> None:
    from rcm_rules.analysis.nymble import FrontEnd

    FrontEnd.train(analysed).save(model.folder)
    model.parts.append("front-end")
