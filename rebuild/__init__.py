"""Rebuilds the embedded models from the corpora. Not part of the wheel."""
