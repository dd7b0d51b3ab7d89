"""Resolved documents as people and knowledge graphs want them."""
