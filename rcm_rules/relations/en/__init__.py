"""ACE 2004 relations in English."""

from rcm_rules.relations.en.tagger import EnglishTagger

__all__ = ["EnglishTagger"]
