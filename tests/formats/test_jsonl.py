"""rcm's own JSON lines hold all that a result has, and whatever else the user put there."""

import json

import pytest

from rcm_rules import formats
from rcm_rules.core.document import (
    Chains,
    Document,
    Entity,
    Link,
    Mention,
    Reason,
    Record,
    Relation,
)
from rcm_rules.formats.jsonl import from_dict, to_dict


def test_a_resolved_record_survives_saving_and_reloading(tmp_path):
    mentions = [
        Mention("m0", 0, 3, (0, 3), "name", "PER"),
        Mention("m1", 8, 14, (10, 14), "nominal", stands_for="Kiln", extra={"note": [1]}),
        Mention("m2", 16, 19, (16, 19), "pronoun"),
        Mention("m3", 26, 28, (26, 28), "pronoun"),
    ]
    text = "Ina has a kiln. She fires it.\u2028Sings \ud83d."
    document = Document("d", text, None, mentions, [Relation("ART", "m0", "m1", "Owner", {"p": 1})])
    document.zeros, document.extra = [(4, 7), (20, 25), (30, 35)], {"page": 3}
    reasons = Reason("gender", "more_likely", 1 / 3), Reason("mine", "always")
    chains = Chains(
        entity={"m0": "e0", "m1": "e1", "m2": "e0", "m3": "e2"},
        links={"m2": Link("m0", 0.1, 0.7, reasons)},
        rejected={"m3": Link("m1", 0.9, 0.0, (Reason("no_kilns", "never"),))},
        entities=[Entity("e0", "Ina", "PER", ("I.",), "Q1"), Entity("e1", "a kiln", None)],
        zeros={(20, 25): None, (30, 35): "m2"},
    )
    path = tmp_path / "out.jsonl"
    assert not formats.write([Record(document, chains)], path)
    assert len(path.read_text("utf-8").splitlines()) == 1
    document.path, document.line = str(path), 1
    assert list(formats.read(path)) == [Record(document, chains)]


def test_the_resolvers_output_is_unchanged_by_reading_and_writing(rcm, save):
    resolved = rcm("resolve", save("a.txt", "Ina has a kiln. She fires it.")).out
    assert json.loads(resolved)["entities"]
    assert rcm("convert", save("a.jsonl", resolved)) == (0, resolved, "")


@pytest.mark.parametrize(
    "more",
    [
        {"meta": {"tags": ["a", None]}, "score": 3},
        {"mentions": [{"id": "a", "start": 0, "end": 3, "score": 17, "rules": "x", "by": "Kay"}]},
        {"zeros": [{"start": 4, "end": 8, "antecedent": None, "case": "ga"}]},
        {"entities": {"hashtags": []}},
        {"entities": [{"id": "Q1", "name": "Ina", "born": 1970}]},
    ],
)
def test_unknown_keys_pass_through(more):
    data = {"id": "d", "text": "Ina runs Orrin."} | more
    assert to_dict(from_dict(data)) == data


def test_only_text_is_required_and_the_id_comes_from_the_file_name(save):
    first, second = formats.read(save("news.jsonl", '{"text": "a"}\n{"text": ""}'))
    assert (first.document.id, second.document.id) == ("news", "news-2")
    assert (first.document.mentions, first.document.relations, first.document.zeros) == (None,) * 3


def test_a_missing_or_null_entity_is_unknown():
    spans = [{"start": 0, "end": 1} | more for more in ({}, {"entity": None}, {"entity": 0})]
    assert from_dict({"text": "a", "mentions": spans}).chains.entity == {"m2": "0"}


def test_a_list_of_documents_is_read_with_line_numbers(save):
    path = save("a.json", json.dumps([{"text": "a"}, {"text": "b"}], indent=2))
    assert [(r.document.text, r.document.line) for r in formats.read(path)] == [("a", 2), ("b", 5)]
