"""A collection's entities as one HTML page: aliases, facts, documents and the reason for each."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from rcm_rules.core.document import GlobalLink
from rcm_rules.core.pages import templates
from rcm_rules.core.plurals import counted
from rcm_rules.output.graph import Graph, GraphEdge

MOST_NODES = 10_000  # beyond which a browser stalls
MOST_ROWS = 50  # of facts, and of documents, for each node


def page(graph: Graph) -> Iterator[str]:
    nodes = list(graph.nodes.values())[:MOST_NODES]
    facts: dict[str, list[GraphEdge]] = defaultdict(list)
    for edge in sorted(graph.edges, key=lambda edge: -len(edge.statements)):
        for id in {edge.subject, edge.object}:
            facts[id].append(edge)
    environment = templates(Path(__file__).with_name("templates"), counted=counted, reason=reason)
    return environment.get_template("entities.html").generate(
        graph=graph,
        nodes=nodes,
        shown={node.id for node in nodes},
        facts=facts,
        most=MOST_ROWS,
        names={
            (seen.document, seen.entity.id): seen.entity.name
            for node in nodes
            for seen in node.appearances
        },
    )


def reason(link: GlobalLink) -> str:
    rules = (
        f"rule {rule.rule}" + (f" ({rule.weight:+.1f})" if rule.weight else f" ({rule.verdict})")
        for rule in link.rules
    )
    return ", ".join([*link.because, *rules])
