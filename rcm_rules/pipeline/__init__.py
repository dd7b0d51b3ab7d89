"""The one way from documents to entities, stage by stage."""
