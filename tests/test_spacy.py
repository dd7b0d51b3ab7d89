import pickle
import shutil

import pytest

import rcm_rules
from rcm_rules.core.resources import MODELS

spacy = pytest.importorskip("spacy")

TEXT = "Mary Smith  runs a bakery.\n\nMary Smith says that she loves her work."
NEVER = 'rule no_she: when anaphor.text == "she" or antecedent.text == "she" then never'


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("rcm", config=config)  # found through the entry point
    return nlp


def entities(doc):
    return {
        key: ([(s.start, s.end, s.label_, s.id_, s.kb_id_) for s in group], group.attrs)
        for key, group in doc.spans.items()
    }


def words(doc):
    return [[span.text for span in group] for group in doc.spans.values()]


def test_entities_are_those_of_the_resolver_on_spacys_own_tokens():
    doc, result = pipeline()(TEXT), rcm_rules.load()(TEXT)
    assert [token.text for token in doc] == [token.text for token in spacy.blank("en")(TEXT)]
    assert words(doc) == [list(map(result.words, cluster)) for cluster in result.clusters()]
    mary = doc.spans["coref_clusters_1"]
    assert mary.attrs["name"] == "Mary Smith"
    assert "she" in [span.text for span in mary]
    assert all(0 < mention["score"] <= 1 for mention in mary.attrs["mentions"][1:])


def test_a_mention_inside_a_token_widens_to_it():
    nlp = pipeline()
    tokens = ["Mary Smith", "bakes.", "Mary Smith's", "bread", "sells."]
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words=tokens))
    assert [token.text for token in doc] == tokens
    assert words(doc)[0] == ["Mary Smith", "Mary Smith's"]


def test_pipe_resolves_in_batches_with_the_same_result(monkeypatch):
    nlp, texts = pipeline(), [TEXT, "", "  ", "John left. He ran.", TEXT]
    alone = [words(nlp(text)) for text in texts]
    engine, sizes = nlp.get_pipe("rcm").resolver.engine, []
    score = engine.score
    monkeypatch.setattr(engine, "score", lambda b, *rest: sizes.append(len(b)) or score(b, *rest))
    assert [words(doc) for doc in nlp.pipe(texts, batch_size=3)] == alone
    assert sizes == [3, 2]


def test_a_refused_text_goes_to_the_pipelines_error_handler():
    nlp, texts = pipeline(), ["Anna hat einen Hund. Sie liebt ihn.", TEXT]
    with pytest.raises(rcm_rules.RcmError, match="not in English"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(spacy.util.ignore_error)
    assert [doc.text for doc in nlp.pipe(texts)] == [TEXT]


def test_a_second_run_replaces_its_own_groups_only():
    doc = pipeline(singletons=True)(TEXT)
    assert ["a bakery"] in words(doc)
    doc.spans["mine"] = [doc[:1]]
    again = pipeline()(doc)
    assert ["a bakery"] not in words(again)
    assert "mine" in again.spans


def test_a_docbin_keeps_entities_and_reasons():
    doc = pipeline()(TEXT)
    stored = spacy.tokens.DocBin().from_bytes(spacy.tokens.DocBin(docs=[doc]).to_bytes())
    (loaded,) = stored.get_docs(spacy.blank("en").vocab)
    assert entities(loaded) == entities(doc) != {}


def test_a_saved_pipeline_needs_none_of_the_original_files(tmp_path):
    own = tmp_path / "own"
    shutil.copytree(MODELS / "en", own / "model", ignore=shutil.ignore_patterns("folds"))
    (own / "never.rcm").write_text(NEVER)
    (own / "rules.rcm").write_text('import "never.rcm"')
    (own / "known.csv").write_text("id,type,aliases\nQ1,,Mary Smith\n")
    names = {"model": "model", "rules": "rules.rcm", "known": "known.csv"}
    nlp = pipeline(**{key: str(own / name) for key, name in names.items()})
    doc = nlp(TEXT)
    assert doc.spans["coref_clusters_1"][0].kb_id_ == "Q1"
    assert not any("she" in group for group in words(doc))
    nlp.to_disk(tmp_path / "saved")
    saved = nlp.to_bytes()
    shutil.rmtree(own)
    restored = spacy.util.load_model_from_config(nlp.config).from_bytes(saved)
    assert entities(restored(TEXT)) == entities(doc)
    assert (
        restored.get_pipe("rcm").to_bytes()
        == pickle.loads(pickle.dumps(restored.get_pipe("rcm"))).to_bytes()
    )
    loaded = spacy.load(tmp_path / "saved")
    assert entities(loaded(TEXT)) == entities(doc)
    loaded.to_disk(tmp_path / "saved")
    assert entities(spacy.load(tmp_path / "saved")(TEXT)) == entities(doc)


def test_a_used_component_can_be_sent_to_another_process():
    nlp = pipeline()
    doc = nlp(TEXT)
    sent = pickle.loads(pickle.dumps(nlp.get_pipe("rcm")))
    assert entities(sent(nlp.make_doc(TEXT))) == entities(doc)


def test_a_faulty_rule_file_is_reported_with_its_line(tmp_path):
    (tmp_path / "a.rcm").write_text("")
    (tmp_path / "b.rcm").write_text('import "a.rcm"\nrule r: when head_mach then never')
    with pytest.raises(rcm_rules.RcmError, match=r"b\.rcm:2:.*head_match"):
        pipeline(rules=[str(tmp_path / "b.rcm")])(TEXT)
