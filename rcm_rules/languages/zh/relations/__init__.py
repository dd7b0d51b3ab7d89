"""The paper's tagger for Chinese. The default one is the patterns in rules/zh/relations."""

from functools import cache

from rcm_rules.core.resources import MODELS
from rcm_rules.relations.knn import NearestNeighbourTagger

EMBEDDED_KNN = MODELS / "zh-knn"


@cache
def embedded_knn() -> NearestNeighbourTagger:
    """No open corpus has Chinese relations, so the patterns taught it."""
    return NearestNeighbourTagger.load(EMBEDDED_KNN)
