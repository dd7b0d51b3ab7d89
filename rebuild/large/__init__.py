"""Rebuild the large English model."""
