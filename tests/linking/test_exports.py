import json

import networkx
import pandas
import pytest
import rdflib
from browsers import CHROMIUM, chromium

from rcm_rules import Result

FACTS = {
    ("Ina Voss", "FOUNDED", "Orrin Group"),
    ("Halden Bank", "BOUGHT", "Orrin Group"),
    ("Halden Bank", "BASED_IN", "Oslo"),
    ("Tomas Wren", "WORKS_FOR", "Halden Bank"),
}
AWKWARD = '=1+1 <b>"x\x0b'


@pytest.fixture
def written(rcm, news, tmp_path):
    def written(name, *options, source=news):
        assert rcm("link", source, "-o", f"{tmp_path}/{name}", *options) == (0, "", "")
        return tmp_path / name

    return written


def test_json_lines_are_those_of_resolve_with_global_ids(written, results):
    lines = list(map(json.loads, written("out.jsonl").read_text("utf-8").splitlines()))
    assert [Result.from_dict(line).to_dict() for line in lines] == lines
    for line in lines:
        for entity in line["entities"]:
            assert entity.pop("global_id")
            entity.pop("global_links", None)
    assert lines == [result.to_dict() for result in results]


def test_raw_text_gives_the_same_graph_in_several_jobs(written, results, tmp_path):
    raw = tmp_path / "raw.jsonl"
    raw.write_text(
        "\n".join(json.dumps({"id": r.document.id, "text": r.text}) for r in results[::-1])
    )
    assert written("a.csv", "--jobs", 2, source=raw).read_text() == written("b.csv").read_text()


def test_triples_load_into_pandas_and_networkx(written):
    table = pandas.read_csv(written("t.csv"))
    lines = pandas.read_json(written("t.jsonl", "--to", "triples"), lines=True)
    for triples in (table, lines):
        facts = set(zip(triples.subject_name, triples.predicate, triples.object_name, strict=True))
        assert facts > FACTS and len(facts) == 5
        graph = networkx.from_pandas_edgelist(triples, "subject", "object", edge_attr=True)
        assert len(graph) == 6 and networkx.is_connected(graph)
    bought = table[table.predicate == "BOUGHT"].iloc[0]
    assert (bought.document, bought.evidence) == ("b", "Halden Bank bought Orrin Group on Monday.")


def test_graphml_loads_into_networkx(written):
    graph = networkx.read_graphml(written("g.graphml"))
    name = dict(graph.nodes(data="name"))
    assert {(name[a], its, name[b]) for a, b, its in graph.edges(data="predicate")} > FACTS
    assert "Hilda Brenner" in name.values() and "Monday" not in name.values()


def test_neo4j_tables_refer_to_each_other(written):
    folder = written("neo/")
    nodes = pandas.read_csv(folder / "nodes.csv", index_col="id:ID")
    edges = pandas.read_csv(folder / "edges.csv")
    ends = (nodes.name[edges[column]] for column in (":START_ID", ":END_ID"))
    assert {(a, its, b) for a, b, its in zip(*ends, edges[":TYPE"], strict=True)} > FACTS
    assert set(nodes[nodes.name == "Ina Voss"][":LABEL"]) == {"Entity;PER"}


@pytest.mark.parametrize("suffix", ["ttl", "nt", "rdf", "jsonld"])
def test_rdf_loads_into_rdflib(written, suffix):
    graph = rdflib.Graph().parse(written(f"g.{suffix}"))
    [(buyer, bought)] = graph.subject_objects(rdflib.URIRef("urn:rcm:term/BOUGHT"))
    labels = [str(graph.value(node, rdflib.RDFS.label)) for node in (buyer, bought)]
    assert labels == ["Halden Bank", "Orrin Group"]


def test_names_stay_text(written, tmp_path):
    mentions = [
        {"id": "a", "start": 0, "end": 3, "kind": "name", "entity": "e0"},
        {"id": "b", "start": 9, "end": 12, "kind": "name", "entity": "e1"},
    ]
    entities = [{"id": "e0", "name": AWKWARD, "type": "a b"}, {"id": "e1", "name": "Ola\ud83d"}]
    relations = [{"type": "pays <well>", "arg1": "a", "arg2": "b"}]
    line = {
        "text": "Ina pays Ola.",
        "mentions": mentions,
        "entities": entities,
        "relations": relations,
    }
    (source := tmp_path / "odd.jsonl").write_text(json.dumps(line))
    assert pandas.read_csv(written("t.csv", source=source)).subject_name[0] == f"'{AWKWARD}"
    assert networkx.read_graphml(written("g.graphml", source=source)).number_of_edges() == 1
    assert len(rdflib.Graph().parse(written("g.rdf", source=source))) > 5
    assert "=1+1 &lt;b&gt;" in written("p.html", source=source).read_text("utf-8")


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_is_searched_and_followed(written):
    with chromium() as browser:
        page = browser.new_page()
        page.goto(written("p.html").as_uri())
        page.fill("input", "halden")
        assert page.locator("details:visible").count() == 1
        page.click("details:visible summary")
        assert "the same full name" in page.inner_text("details[open]")
        page.click("details[open] a:text('Orrin Group')")
        assert "FOUNDED" in page.inner_text("details[open]:has(summary:has-text('Orrin Group'))")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--to", "graphmll"], 'did you mean "graphml"'),
        (["--to", "neo4j"], "name a folder"),
        (["-o", "all.db"], "kept with --store"),
        (["--link-threshold", "2"], "between 0 and 1"),
    ],
)
def test_bad_options_are_named(rcm, news, options, message):
    status, out, err = rcm("link", news, *options)
    assert (status, out) == (2, "") and message in err


def test_no_output_replaces_an_input_or_the_store(rcm, news, tmp_path):
    store, before = tmp_path / "s.db", news.read_bytes()
    assert rcm("link", news, "--store", store) == (0, "", f"{store}: 4 documents, 4 new\n")
    for options in (["-o", news], ["--store", store, "-o", store, "--to", "jsonl"]):
        assert "also an input" in rcm("link", news, *options).err
    assert news.read_bytes() == before
    assert rcm("link", "--store", store, "--to", "entities").out.count("Ina Voss") == 1
