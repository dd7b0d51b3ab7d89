"""ACE 2004 relations in Chinese."""

from functools import cache

from rcm_rules.core.resources import MODELS
from rcm_rules.languages.zh.relations.tagger import ChineseTagger
from rcm_rules.relations.knn import NearestNeighbourTagger

__all__ = ["EMBEDDED_KNN", "ChineseTagger", "embedded_knn"]

EMBEDDED_KNN = MODELS / "zh-knn"


@cache
def embedded_knn() -> NearestNeighbourTagger:
    """The paper's tagger. No open corpus has Chinese relations, so the patterns taught it."""
    return NearestNeighbourTagger.load(EMBEDDED_KNN)
