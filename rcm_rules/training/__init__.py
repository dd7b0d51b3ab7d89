"""Training a model on a labelled corpus."""

from rcm_rules.training.summary import Summary
from rcm_rules.training.trainer import train

__all__ = ["Summary", "train"]
