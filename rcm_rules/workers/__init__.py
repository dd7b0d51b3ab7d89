"""Working through a corpus in shards: here, in local processes, or on a Dask cluster."""

from rcm_rules.workers.store import resumable

__all__ = ["resumable"]
