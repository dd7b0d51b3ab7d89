"""A rule engine for coreference."""
