"""Writing a linked collection: its documents, or its graph for another program."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from rcm_rules.core import files
from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.extras import require
from rcm_rules.formats import jsonl
from rcm_rules.output.flat import suffix_of, write_flat

if TYPE_CHECKING:
    from rcm_rules.output.graph import Graph

FORMATS = ("jsonl", "triples", "entities", "graphml", "neo4j", "rdf", "html")
OF_SUFFIX = {".jsonl": "jsonl", ".json": "jsonl", ".ndjson": "jsonl", ".graphml": "graphml"}
OF_SUFFIX |= {".csv": "triples", ".tsv": "triples", ".html": "html", ".htm": "html"}
_SYNTAX = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".jsonld": "json-ld"}
OF_SUFFIX |= dict.fromkeys(_SYNTAX, "rdf")
BASE = "urn:rcm:"
_LIBRARIES = {"graphml": "networkx", "rdf": "rdflib"}
_NODES = {"id": "id:ID", "documents": "documents:int"}
_NODES |= {"mentions": "mentions:int", "labels": ":LABEL"}
_EDGES = {"subject": ":START_ID", "object": ":END_ID", "predicate": ":TYPE"}
_EDGES |= {"score": "score:float", "documents": "documents:int"}
_NODE_FIELDS = ("id", "name", "type", "aliases", "known_id", "documents", "mentions")
_EDGE_FIELDS = ("subject", "object", "predicate", "score", "documents", "document", "evidence")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def check(path: Path | None, format: str) -> None:
    """Raise now what would otherwise stop `export` after a long run."""
    if format not in FORMATS:
        hint = did_you_mean(format, FORMATS) or f"choose from {', '.join(FORMATS)}"
        raise RcmError(Diagnostic(f'a collection cannot be written as "{format}"', hint=hint))
    if format in _LIBRARIES:
        require(_LIBRARIES[format], "graph", f"writing {format}")
    if format == "neo4j" and path is None:
        raise RcmError(Diagnostic("Neo4j takes two files", hint="name a folder for them with -o"))


def export(
    records: Iterable[Record],
    path: Path | None,
    format: str,
    *,
    everything: bool = False,
    base: str = BASE,
) -> None:
    """`everything` adds unnamed entities and vague relations. RDF's IRIs begin with `base`."""
    check(path, format)
    if format == "jsonl":
        write_flat(map(jsonl.to_dict, records), (), path, table=False)
        return
    from rcm_rules.output.graph import Graph
    from rcm_rules.output.triples import FIELDS

    graph = Graph.of(records, everything=everything)
    if format == "triples":
        write_flat(graph.triples(), FIELDS, path)
    elif format == "entities":
        write_flat((node.to_dict() for node in graph.nodes.values()), _NODE_FIELDS, path)
    elif format == "neo4j" and path:
        _neo4j(graph, path)
    else:
        with files.writing(path) as stream:
            stream.writelines(
                _NOT_XML.sub("\ufffd", piece) for piece in _text(graph, format, path, base)
            )


def _text(graph: "Graph", format: str, path: Path | None, base: str) -> Iterator[str]:
    if format == "html":
        from rcm_rules.output.entity_page import page

        yield from page(graph)
    elif format == "graphml":
        import networkx

        yield '<?xml version="1.0" encoding="utf-8"?>\n'
        cleaned = graph.to_networkx()
        for *_, values in [*cleaned.nodes(data=True), *cleaned.edges(data=True)]:
            values.update(_clean(values))
        for line in networkx.generate_graphml(cleaned, named_key_ids=True):
            yield line + "\n"
    else:
        yield _rdf(graph, base).serialize(format=_SYNTAX.get(suffix_of(path), "turtle"))


def _clean(values: dict[Any, Any]) -> dict[Any, Any]:
    """XML cannot hold most control characters, even escaped."""
    return {k: _NOT_XML.sub("\ufffd", v) if isinstance(v, str) else v for k, v in values.items()}


def _neo4j(graph: "Graph", folder: Path) -> None:
    def renamed(rows: Iterable[dict[str, Any]], names: dict[str, str]) -> Iterator[dict[str, Any]]:
        return ({names.get(key, key): value for key, value in row.items()} for row in rows)

    def labels(type: str | None) -> str:
        return "Entity" + (f";{type.replace(';', '_')}" if type else "")

    nodes = (node.to_dict() | {"labels": labels(node.type)} for node in graph.nodes.values())
    edges = (edge.to_dict() for edge in graph.edges)
    with files.adding_to_folder(folder) as draft:
        for name, rows, fields, names in (
            ("nodes.csv", nodes, (*_NODE_FIELDS, "labels"), _NODES),
            ("edges.csv", edges, _EDGE_FIELDS, _EDGES),
        ):
            write_flat(renamed(rows, names), [names.get(f, f) for f in fields], draft / name)


def _rdf(graph: "Graph", base: str) -> Any:
    """Each fact is a plain triple, and also an rdf:Statement that bears its score and evidence."""
    import rdflib
    from rdflib.namespace import RDF, RDFS, SKOS

    def literals(subject: Any, values: dict[Any, Any]) -> None:
        for predicate, value in _clean(values).items():
            if value is not None:
                found.add((subject, predicate, rdflib.Literal(value)))

    def term(space: Any, name: str) -> Any:
        return space[re.sub(r"[^\w-]", "_", name)]

    found = rdflib.Graph()
    entity, terms = (rdflib.Namespace(f"{base}{name}/") for name in ("entity", "term"))
    found.bind("entity", entity)
    found.bind("rcm", terms)
    for node in graph.nodes.values():
        subject = entity[quote(node.id)]
        found.add((subject, RDF.type, term(terms, node.type or "Entity")))
        literals(subject, {RDFS.label: node.name, terms.knownId: node.known_id})
        for alias in node.aliases:
            literals(subject, {SKOS.altLabel: alias})
        for document in node.documents:
            literals(subject, {terms.document: document})
    for number, fact in enumerate(graph.triples()):
        ends = [entity[quote(fact[side])] for side in ("subject", "object")]
        triple, statement = (
            (ends[0], term(terms, fact["predicate"]), ends[1]),
            rdflib.BNode(f"s{number}"),
        )
        found.add(triple)
        found.add((statement, RDF.type, RDF.Statement))
        for role, value in zip((RDF.subject, RDF.predicate, RDF.object), triple, strict=True):
            found.add((statement, role, value))
        literals(statement, {terms[name]: fact[name] for name in ("score", "document", "evidence")})
    return found
