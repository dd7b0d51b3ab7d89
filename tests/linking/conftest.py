import json

import pytest

import rcm_rules
from rcm_rules.dsl.parser import parse
from rcm_rules.linking import Collection

NEWS = {
    "a": "Ina Voss founded Orrin Group in 1998. She is married to Olle Berg.",
    "b": "Halden Bank bought Orrin Group on Monday. Halden Bank is based in Oslo.",
    "c": "Tomas Wren works for Halden Bank. He praised Ina Voss.",
    "d": "Hilda Brenner keeps goats near Bergen.",
}


@pytest.fixture(scope="session")
def resolver():
    return rcm_rules.load()


@pytest.fixture(scope="session")
def results(resolver):
    return list(resolver.pipe({"id": id, "text": text} for id, text in NEWS.items()))


@pytest.fixture
def save(tmp_path):
    def save(name, results):
        path = tmp_path / name
        path.write_text("".join(json.dumps(r.to_dict()) + "\n" for r in results), "utf-8")
        return path

    return save


@pytest.fixture
def news(save, results):
    return save("news.jsonl", results)


@pytest.fixture
def joined(resolver):
    """For each entity that spans documents, its names after their documents' numbers."""

    def joined(*texts, rules=None, **options):
        own = rules or options
        chosen = rcm_rules.load(rules=rules and parse(rules), **options) if own else resolver
        with Collection(None, chosen) as collection:
            collection.add(texts)
            nodes = collection.graph(everything=True).nodes.values()
        found = ({f"{a.document} {a.entity.name}" for a in node.appearances} for node in nodes)
        return [names for names in found if len(names) > 1]

    return joined
