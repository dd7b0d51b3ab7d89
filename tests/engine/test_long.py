"""Long input: nothing is cut off or left out, and the work on each mention is bounded."""

import gc
import json
import sys
from itertools import islice, repeat

import numpy as np
import pytest
from scenes import clusters

import rcm_rules
from rcm_rules.core.document import Document
from rcm_rules.tables import mentions


@pytest.fixture(scope="module")
def resolver():
    return rcm_rules.load()


def test_a_surname_reaches_its_name_50_000_words_back(resolver):
    filler = "It was not raining very much, and so nobody left. " * 5000
    result = resolver(f"Ina Voss chairs Orrin. {filler}Voss resigned.")
    assert ["Ina Voss", "Voss"] in clusters(result)


def test_endless_repetition_adds_no_candidates(resolver):
    most = [
        np.diff(resolver.engine.score([Document("", "Ina met Olle. " * times)]).pairs.edges).max()
        for times in (100, 2000)
    ]
    assert most[0] == most[1] < 2 * resolver.engine.model.recipe.window


def test_forgetting_columns_changes_no_result(resolver, news, monkeypatch):
    kept = [result.to_dict() for result in resolver.pipe(news)]
    monkeypatch.setattr(mentions, "_MOST_BYTES", 0)
    assert [result.to_dict() for result in resolver.pipe(news)] == kept


def test_training_counts_a_long_document(rcm, save, news, tmp_path):
    text = f"{news[2]['text']} {'It was not raining very much, and so nobody left. ' * 1000}"
    corpus = save("long.jsonl", [news[0], news[1], news[2] | {"text": text}])
    status, out, err = rcm("train", corpus, "-o", tmp_path / "model")
    assert status == 0, err
    assert "3 documents" in out + err
    assert len(json.loads((tmp_path / "model" / "model.json").read_bytes())["seen"]) == 3


def test_a_stream_holds_on_to_nothing(resolver):
    results, held = resolver.pipe(repeat("Ina sold her boat.")), []
    for _ in range(3):
        assert sum(1 for _ in islice(results, 1000)) == 1000
        gc.collect()
        held.append(sys.getallocatedblocks())
    assert held[2] - held[1] < 500
