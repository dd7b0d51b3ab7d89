"""The first pass: heuristics, and the models that score the remaining pairs."""
