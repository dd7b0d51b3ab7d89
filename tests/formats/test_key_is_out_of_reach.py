"""Nothing that the engine is handed leads to the key, whatever the format."""

import gc
import json
from pathlib import Path
from types import FunctionType, ModuleType

import pytest

import rcm_rules
from rcm_rules import formats
from rcm_rules.core.document import Chains, Record
from rcm_rules.engine.engine import Engine
from rcm_rules.study.corpus import gather

SAMPLES = [p for p in sorted((Path(__file__).parent / "samples").iterdir()) if p.suffix != ".txt"]
GIVEAWAYS = (
    "SECRET",
    "Entity=",
    "Bridge=",
    "Discourse=",
    "meta::",
    "transition =",
    "<COREF",
    "(0)",
)
GUM = """\
# newdoc id = d
# global.Entity = GRP-etype-infstat-link-identity
# meta::salientEntities = SECRET
# transition = SECRET
1	Ann	Ann	PROPN	NNP	_	2	nsubj	_	Discourse=SECRET|Entity=(1-person-new-ana-SECRET)
2	hid	hide	VERB	VBD	_	0	root	_	PDTB=SECRET
3	herself	herself	PRON	PRP	_	2	obj	_	Entity=(1-person-giv-ana-SECRET)
"""
LABELLED = {
    "text": "Ann hid herself",
    "mentions": [
        {"id": "a", "start": 0, "end": 3, "entity": "SECRET", "wikidata": "SECRET"},
        {"id": "b", "start": 8, "end": 15, "entity": "SECRET", "wikidata": "SECRET"},
    ],
    "relations": [{"type": "hides", "arg1": "a", "arg2": "b", "fact": "SECRET"}],
    "repeated_relations": [{"type": "SECRET", "arg1": "b", "arg2": "a"}],
}


def reachable(root):
    seen, waiting = {}, [root]
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType):
            seen[id(item)] = item
            waiting += gc.get_referents(item)
    return list(seen.values())


def leaks(root):
    return [
        item
        for item in reachable(root)
        if isinstance(item, Chains | Record)
        or (isinstance(item, str) and any(sign in item for sign in GIVEAWAYS))
    ]


@pytest.fixture(scope="module")
def resolver():
    return rcm_rules.load()


@pytest.fixture
def leaked(resolver, monkeypatch):
    """What of the key reaches the engine, as records are resolved, explained and studied."""

    def through(records):
        handed = []
        for name in ("resolve", "run", "score", "prepare", "score_prepared"):
            method = getattr(Engine, name)
            monkeypatch.setattr(Engine, name, lambda e, *a, m=method: handed.append(a) or m(e, *a))
        results = list(resolver.pipe(records))
        for use in (
            lambda: resolver.explainer(records[0]),
            lambda: gather(records, resolver.engine),
        ):
            before = len(handed)
            use()
            assert 0 < before < len(handed)
        return leaks(handed), results

    return through


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_in_each_format(path, leaked):
    records = list(formats.read(path))
    assert leaks([record.document for record in records]) == []
    assert leaked(records)[0] == []


@pytest.mark.parametrize("suffix", ["knp", "gda"])
def test_in_the_japanese_formats(suffix, corpora, save):
    pytest.importorskip("rhoknp")
    gda = '<gda><su><n id="SECRET">太郎</n>が来た。</su><su><n eq="SECRET">彼</n>だ。</su></gda>'
    path = save("a.gda", gda) if suffix == "gda" else min((corpora / "ja/wac").rglob("*.knp"))
    [record] = formats.read(path)
    assert record.chains.entity and leaks(record.document) == []


def test_gums_other_annotations_go_to_the_writer_alone(leaked, save, tmp_path):
    found, results = leaked(list(formats.read(save("a.conllu", GUM))))
    formats.write(results, tmp_path / "out.conllu")
    assert found == []
    assert (tmp_path / "out.conllu").read_text("utf-8").count("SECRET") == 4


def test_unknown_keys_go_to_the_writer_alone(leaked, save):
    found, [result] = leaked(list(formats.read(save("a.jsonl", json.dumps(LABELLED)))))
    out = result.to_dict()
    assert found == []
    assert [mention["wikidata"] for mention in out["mentions"]] == ["SECRET"] * 2
    assert all(out[key] == LABELLED[key] for key in ("relations", "repeated_relations"))
