"""JSON whose keys tell, document by document, which tool's format it is in."""

from collections.abc import Iterator
from typing import Any

from rcm_rules.core.document import Record
from rcm_rules.formats import clusters, dygie, fastcoref, jsonl
from rcm_rules.formats.source import Result, Source


def read(source: Source) -> Iterator[Result]:
    return clusters.read(source, from_dict)


def from_dict(data: dict[str, Any], id: str) -> Record:
    if "text" in data:
        chains = data.get("predicted_clusters", data.get("clusters"))
        has_clusters = isinstance(chains, list) and all(isinstance(c, list) for c in chains)
        module = fastcoref if has_clusters and "mentions" not in data else jsonl
    elif "sentences" in data:
        module = dygie if _is_dygie(data) else fastcoref
    else:
        module = fastcoref if "tokens" in data else jsonl
    record: Record = module.from_dict(data, id)
    return record


def _is_dygie(data: dict[str, Any]) -> bool:
    """e2e-coref has "ner" too, but as one flat list of triples."""
    if data.keys() & {"relations", "predicted_relations", "predicted_ner"}:
        return True
    ner = data.get("ner")
    first = ner[0] if isinstance(ner, list) and ner else None
    return isinstance(first, list) and (not first or isinstance(first[0], list))
