"""The shipped model, whose encoder is downloaded on the first run."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from harbours import NEWS, news

import rcm_rules
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.resources import MODELS
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.formats.words import joined
from rcm_rules.languages import load_model
from rcm_rules.languages.en import large
from rcm_rules.training import train

pytest.importorskip("transformers")

TEXT = "Ina Voss, the mayor of Halden, met Olle Berg on Friday. She thanked him for the plans."


@pytest.fixture(scope="module")
def resolver():
    return rcm_rules.load("en-large")


def clusters(result):
    return [list(map(result.words, cluster)) for cluster in result.clusters()]


def test_it_finds_types_and_links_from_raw_text(resolver):
    result = resolver(TEXT)
    assert clusters(result) == [["Ina Voss", "the mayor of Halden", "She"], ["Olle Berg", "him"]]
    types = {result.words(mention): mention.type for mention in result.document.mentions}
    assert (types["Olle Berg"], types["Halden"], types["Friday"]) == ("PER", "GPE", "TIME")


def test_a_rule_corrects_it_and_explain_says_so(rcm, tmp_path):
    (text := tmp_path / "a.txt").write_text(TEXT)
    (rules := tmp_path / "a.rcm").write_text('rule no_him: when anaphor.text == "him" then never')
    result = rcm_rules.load("en-large", rules=rules)(TEXT)
    assert clusters(result) == [["Ina Voss", "the mayor of Halden", "She"]]
    status, out, _ = rcm(
        "explain", text, "--rule", "no_him", "--model", "en-large", "--rules", rules
    )
    assert status == 0
    assert "no_him" in out


def test_a_group_is_a_mention(resolver):
    result = resolver("Sunniva and Bram mended the net. They sold it.")
    assert ["Sunniva and Bram", "They"] in clusters(result)


def test_a_name_heads_the_one_mention_that_a_noun_and_it_make():
    text, tokens = joined([["its", "leader", "Ina", "Voss"]])
    tokens.upos, tokens.parent = ["PRON", "NOUN", "PROPN", "PROPN"], [1, -1, 1, 2]
    tokens.deprel, tokens.states = ["nmod:poss", "root", "appos", "flat"], np.eye(4)
    whole = Mention("m0", 0, len(text), (4, 10), "nominal")
    large._head_by_names(Document("", text, tokens, [whole]), 1)
    assert (text[slice(*whole.head)], whole.kind) == ("Ina Voss", "name")
    assert tokens.states[2].tolist() == [0, 1, 0, 0]


def test_shipped_corrections_weigh_less_and_a_users_do_not(tmp_path):
    own = "pinned rule own from missed_link: when same_text then more_likely weight 2"
    (rules := tmp_path / "a.rcm").write_text(own)
    small, big = (rcm_rules.load(m, rules=rules).engine.ruleset.rules for m in ("en", "en-large"))
    assert big["own"].effect == 2
    assert 0 < big["subject_goes_on"].effect < small["subject_goes_on"].effect


def test_given_mentions_are_kept_and_linked(resolver):
    spans = [(TEXT.index(words), TEXT.index(words) + len(words)) for words in ("Olle Berg", "him")]
    mentions = [{"id": f"x{a}", "start": a, "end": b} for a, b in spans]
    result = resolver({"text": TEXT, "mentions": mentions})
    assert [(m.start, m.end) for m in result.document.mentions] == spans
    assert clusters(result) == [["Olle Berg", "him"]]


@pytest.mark.parametrize("text", ["", " \n", ".", "<s> </s> <mask>", "a" * 999, "Ina \ud800 left."])
def test_odd_texts_keep_their_words(resolver, text):
    assert "".join(resolver(text).document.tokens.word) == "".join(text.split())


def test_a_long_text_is_read_in_stretches_whose_states_lie_on_disk(resolver, monkeypatch):
    monkeypatch.setattr(large, "_STRETCH", 15)
    monkeypatch.setattr(large, "_MOST_BYTES", 1000)
    result = resolver(f"{TEXT} The weather was cold all day. Berg smiled, and he went home.")
    assert ["Olle Berg", "him", "Berg", "he"] in clusters(result)


def test_spacy_takes_it_by_name():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("rcm", config={"model": "en-large"})
    doc = nlp(TEXT)
    assert [span.text for span in doc.spans["coref_clusters_2"]] == ["Olle Berg", "him"]


def test_a_second_audit_needs_no_encoder(rcm, tmp_path, monkeypatch):
    corpus = tmp_path / "news.jsonl"
    corpus.write_text("".join(NEWS.read_text("utf-8").splitlines(True)[:3]), "utf-8")
    first = rcm("audit", corpus, "--model", "en-large")
    monkeypatch.delattr(large.Transformer, "states")
    assert rcm("audit", corpus, "--model", "en-large")[:2] == (0, first.out)


def test_training_adapts_every_member(tmp_path, monkeypatch):
    monkeypatch.setattr("rcm_rules.training.trainer.is_worse", lambda comparisons: False)
    start, recipe = load_model("en-large"), replace(load_recipe(), folds=2, corrections=0)
    train(news(0, 4), tmp_path / "m", recipe=recipe, start=start)
    assert json.loads((tmp_path / "m/model.json").read_text())["analyser"][0] == "en-large-analyser"
    before, after = (m.first_pass.weights["query"] for m in (start, load_model(tmp_path / "m")))
    change = np.abs(after - before).max((1, 2))
    assert ((change > 0) & (change < 0.01)).all()
    assert ["Olle Berg", "him"] in clusters(rcm_rules.load(tmp_path / "m")(TEXT))


def test_the_default_model_does_not_import_torch():
    code = "import sys, rcm_rules; rcm_rules.load()('Ina rows.'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_its_files_take_under_15_megabytes():
    assert sum(path.stat().st_size for path in MODELS.glob("en-large*/*")) < 15e6
