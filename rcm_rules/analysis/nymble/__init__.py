"""The paper's front end, for any language: an HMM name tagger and a maxent nominal chunker."""

from rcm_rules.analysis.nymble.front_end import FrontEnd, embedded, embedded_folder

__all__ = ["FrontEnd", "embedded", "embedded_folder"]
