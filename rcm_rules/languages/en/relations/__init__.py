"""What the English relation patterns in rules/en/relations need, and the paper's tagger."""

from functools import cache

from rcm_rules.core.resources import MODELS
from rcm_rules.relations.protocols import RelationTagger

EMBEDDED_KNN = MODELS / "en-knn"


@cache
def embedded_knn() -> RelationTagger:
    """The paper's tagger, trained on KnowledgeNet and re3d."""
    from rcm_rules.relations.knn import NearestNeighbourTagger

    return NearestNeighbourTagger.load(EMBEDDED_KNN)
