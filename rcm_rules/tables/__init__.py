"""Mentions, candidate pairs and relations as NumPy columns, batched across documents."""
