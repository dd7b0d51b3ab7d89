"""Entities across documents: a second pair table, whose mentions are the documents' entities."""
