"""The engine's work on a corpus beside its key: what mining, audits and training all read."""
