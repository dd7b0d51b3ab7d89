"""The files in v1/ were written by release 0.1.0. Never write them again with a later rcm."""

import json
import shutil
from pathlib import Path

import pytest

import rcm_rules
from rcm_rules import formats
from rcm_rules.audit import audit
from rcm_rules.review import Judgments

STORED = Path(__file__).parent / "v1"
LINES = [json.loads(line) for line in (STORED / "resolved.jsonl").read_text("utf-8").splitlines()]


def chains(line):
    entities = {}
    for mention in line["mentions"]:
        entities.setdefault(mention["entity"], set()).add((mention["start"], mention["end"]))
    return {frozenset(spans) for spans in entities.values()}


def test_a_model_under_a_rule_file_gives_the_same_chains():
    resolver = rcm_rules.load(STORED / "model", rules=STORED / "rules.rcm")
    results = resolver.pipe(line["text"] for line in LINES)
    assert [chains(result.to_dict()) for result in results] == list(map(chains, LINES))


def test_json_lines_open_whole(tmp_path):
    formats.write(formats.read(STORED / "resolved.jsonl"), tmp_path / "again.jsonl")
    again = (tmp_path / "again.jsonl").read_text("utf-8").splitlines()
    assert list(map(json.loads, again)) == LINES


def test_judgments_still_find_their_pairs():
    judgments = Judgments.load(STORED / "judgments.jsonl")
    resolver = rcm_rules.load(STORED / "model", rules=STORED / "rules.rcm")
    report = audit(formats.read(STORED / "resolved.jsonl"), resolver, judgments=judgments)
    assert len(judgments.answers) == 9
    assert not any("judgments" in warning for warning in report.warnings)


def test_a_saved_spacy_component_gives_the_same_chains(tmp_path):
    spacy = pytest.importorskip("spacy")
    shutil.copytree(STORED / "model", tmp_path / "model")
    shutil.copy(STORED / "component.json", tmp_path / "rcm.json")
    nlp = spacy.blank("en")
    nlp.add_pipe("rcm", config={"model": "elsewhere", "singletons": True}).from_disk(tmp_path)
    doc = nlp(LINES[0]["text"])
    groups = doc.spans.values()
    found = {frozenset((span.start_char, span.end_char) for span in group) for group in groups}
    assert found == chains(LINES[0])
    assert "Q1" in {group.attrs.get("known_id") for group in groups}
