"""Trains the English analyser: a large teacher first, then the small networks that ship."""
