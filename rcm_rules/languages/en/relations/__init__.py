"""ACE 2004 relations in English."""

from functools import cache

from rcm_rules.core.resources import MODELS
from rcm_rules.languages.en.relations.modifiers import find_modifiers
from rcm_rules.languages.en.relations.tagger import EnglishTagger
from rcm_rules.relations.knn import NearestNeighbourTagger

__all__ = ["EMBEDDED_KNN", "EnglishTagger", "embedded_knn"]

EMBEDDED_KNN = MODELS / "en-knn"


@cache
def embedded_knn() -> NearestNeighbourTagger:
    """The paper's tagger, trained on KnowledgeNet and re3d."""
    return NearestNeighbourTagger.load(EMBEDDED_KNN, find_modifiers)
