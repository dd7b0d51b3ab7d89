"""Training a model on a labelled corpus."""

from rcm_rules.training.trainer import Summary, train

__all__ = ["Summary", "train"]
