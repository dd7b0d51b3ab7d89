"""A list in a file goes wherever its rules do."""

from pathlib import Path

import pytest

from rcm_rules import load
from rcm_rules.dsl import loading
from rcm_rules.training.folder import copy_rules
from rcm_rules.workbench.examples import run_examples

RULES = 'words w from "w.csv"\nmention rule r: when mention.text in w then set type "DRUG"'
TEXT = "Ina took aspirin."
PACKS = sorted((Path(__file__).parents[2] / "examples" / "packs").glob("*.rcm"))


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "w.csv").write_text('aspirin,"ASA, ""plain"""\n')
    (tmp_path / "mine.rcm").write_text(RULES)
    return tmp_path / "mine.rcm"


def test_into_a_models_folder(rules, tmp_path):
    copy_rules(tmp_path / "model", loading.stock_patterns("en"), [rules])
    (tmp_path / "w.csv").unlink()
    [copy] = (tmp_path / "model" / "rules").glob("*.rcm")
    assert loading.load([[copy]]).words["w"].rows == (("aspirin", 'ASA, "plain"'),)


def test_to_workers(rules, tmp_path):
    resolver = load(rules=rules)
    (tmp_path / "w.csv").unlink()
    [result] = resolver.pipe([TEXT], jobs=2)
    assert "DRUG" in {mention.type for mention in result.document.mentions}


def test_into_a_saved_spacy_pipeline(rules, tmp_path):
    spacy = pytest.importorskip("spacy")
    saved = spacy.blank("en").add_pipe("rcm", config={"rules": str(rules)}).to_bytes()
    (tmp_path / "w.csv").unlink()
    nlp = spacy.blank("en")
    nlp.add_pipe("rcm", config={"singletons": True}).from_bytes(saved)
    doc = nlp(TEXT)
    assert "DRUG" in {span.label_ for group in doc.spans.values() for span in group}


@pytest.mark.parametrize("pack", PACKS, ids=lambda path: path.name)
def test_an_example_pack_is_small_and_its_examples_pass(pack):
    resolver = load(rules=pack)
    assert sum(map(bool, resolver.engine.ruleset.layer.values())) <= 12
    assert [(t.example.text, t.reason) for t in run_examples(resolver, [pack]) if not t.ok] == []
