import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from harbours import NEWS, line, news, write

import rcm_rules
from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.errors import RcmError
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.languages import load_model
from rcm_rules.scoring import score
from rcm_rules.training import train

QUICK = replace(load_recipe(), folds=2)


def files_of(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def held_out_score(model):
    key = news(50, 70)
    response = rcm_rules.load(model).pipe(record.document for record in key)
    return score(key, response, singletons=False).conll


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    train(news(0, 50), folder, recipe=QUICK)
    return folder


def test_a_trained_model_resolves_documents_that_it_never_saw(model):
    assert held_out_score(model) > 0.7


@pytest.mark.filterwarnings("error::FutureWarning")
def test_the_papers_recipe_trains_all_its_parts(tmp_path):
    train(news(0, 50), tmp_path / "m", recipe=replace(load_recipe("paper"), folds=2))
    assert set(load_model(tmp_path / "m").parts) == {"rules", "tagger", "front-end", "rescorer"}
    assert held_out_score(tmp_path / "m") > 0.7
    result = rcm_rules.load(tmp_path / "m")("Ina Voss runs a bakery. She sells rye bread.")
    assert ["Ina Voss", "She"] in [list(map(result.words, c)) for c in result.clusters()]

    engine = rcm_rules.load(tmp_path / "m").engine
    assert set(engine.ruleset.templates) == {"rule1", "rule2", "rule3"}
    written = {rule.name: rule.heuristic for rule in engine.rules if not rule.origin}
    assert written == dict.fromkeys(["exact_names", "different_number", "in_apposition"], True)
    # Rule 2 is kept whole, and is weighed by the relations on which it fires.
    assert [rule.name for rule in engine.rules if rule.origin == "rule2"] == ["rule2_all"]
    kinds = {name.split()[1] for name in engine.model.rescorer.weights if name.startswith("rule2 ")}
    assert {"type", "subtype", "direction"} <= kinds

    first_pass = engine.model.first_pass
    names = np.array([name for name, _ in first_pass.features.pair_features])
    name, nominal, pronoun = (set(names[row != 0]) for row in first_pass.weights["bits"])
    assert "names_differ" in name - nominal - pronoun and "same_pronoun" in pronoun - name
    read = [ATTRIBUTES[each] for each in (*names, *first_pass.features.mention_features)]
    assert {a.group for a in read} == {"Mentions", "Agreement", "Wording", "Distance", "Syntax"}
    later = {"head_similarity", "anaphor.cf_rank", "anaphor.transition", "anaphor.speaker"}
    assert later.isdisjoint(attribute.name for attribute in read)


def test_a_model_is_arrays_json_and_rules_and_holds_no_sentence(model):
    stored = files_of(model)
    assert {name.rpartition(".")[2] for name in stored} == {"json", "npz", "rcm"}
    assert json.loads(stored["model.json"])["format_version"] == 2
    everything = b"".join(stored.values()).lower()
    for record in news(0, 50):
        assert record.document.text[:60].lower().encode() not in everything


def test_training_again_gives_the_same_bytes_and_keeps_what_a_person_added(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "model")
    (folder / "notes.txt").write_text("mine")
    train(reversed(news(0, 50)), folder, recipe=QUICK)
    assert files_of(folder) == files_of(model) | {"notes.txt": b"mine"}


@pytest.mark.parametrize("name", ["thesis.txt", "model.json"])
def test_a_folder_of_other_things_is_not_replaced(name, tmp_path, rcm):
    (tmp_path / name).write_text("years of work")
    status, _, err = rcm("train", NEWS, "-o", tmp_path)
    assert (status, files_of(tmp_path)) == (2, {name: b"years of work"})
    assert "holds no model" in err


def test_a_long_document_is_counted_like_any_other(tmp_path, rcm):
    long = line(2, "ferry", True)
    long["text"] += " It rained all day." * 2400
    corpus = write(tmp_path / "c.jsonl", [line(0, "ferry", True), line(1, "tug", False), long])
    status, _, err = rcm("train", corpus, "-o", tmp_path / "m", "--start-from", "en")
    assert status == 0
    assert "trained on 3 documents with 6 mentions" in err


def test_own_rules_and_their_imports_are_built_in(tmp_path):
    (tmp_path / "words.rcm").write_text('words boats = ["ferry"]\n')
    (own := tmp_path / "own.rcm").write_text(
        'import "words.rcm"\nrule apart: when anaphor.head in boats then never\n'
    )
    train(news(0, 6), tmp_path / "m", recipe=QUICK, rules=[own], start=load_model())
    (tmp_path / "words.rcm").unlink()
    own.unlink()
    assert rcm_rules.load(tmp_path / "m")("A ferry left. The ferry was late.").clusters() == []


def test_training_documents_are_studied_by_a_fold_that_never_saw_them(model):
    from rcm_rules.study.corpus import gather

    engine = rcm_rules.load(model).engine
    assert {batch.scored.fold for batch in gather(news(0, 50), engine)} == {0, 1}
    assert {batch.scored.fold for batch in gather(news(50, 70), engine)} == {None}


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_blank_documents_may_fill_a_whole_fold(tmp_path, rcm, recipe):
    lines = [line(0, "ferry", True), line(1, "tug", False), {"text": ""}]
    corpus = write(tmp_path / "c.jsonl", lines)
    status, _, err = rcm("train", corpus, "-o", tmp_path / "m", "--recipe", recipe)
    assert status == 0
    assert "(no chains in 1 document)" in err


def test_starting_from_a_model_that_knew_the_documents_is_reported(model, tmp_path):
    summary = train(news(48, 54), tmp_path / "m", recipe=QUICK, start=load_model(model))
    assert "too good: the starting model knew 2 documents" in str(summary)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("model.json", '"analyser": ["', '"analyser": ["x', 'reads the analyser "xen-analyser'),
        ("model.json", '"], "recipe"', '0"], "recipe"', "which this rcm lacks"),
        ("model.json", '"lang": "en", ', "", 'model.json:1: the model file lacks "lang"'),
        ("model.json", '"lang": "en"', '"lang": "fr"', 'model.json:1: there is no language "fr"'),
        ("model.json", '"lang"', '"beam": 1, "lang"', ':1: a model has no setting "beam"'),
        ("model.json", '"window": 30', '"window": "50"', ":1: window cannot be '50'"),
        ("model.json", '"best_first"', '"beam"', ":1: search is one of"),
        ("model.json", '"symmetric"', '"threshold": "1", "symmetric"', ":1: threshold is a number"),
        ("first-pass.json", '"kind": ', '"sort": ', "first-pass.json:1: the model file lacks"),
        ("first-pass.json", '"sentence_distance"', '"novel"', '"novel", which this rcm lacks'),
    ],
)
def test_an_edited_or_later_model_gets_one_line(model, tmp_path, name, old, new, message):
    path = shutil.copytree(model, tmp_path / "m") / name
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(RcmError) as raised:
        rcm_rules.load(tmp_path / "m")("Ina left. She ran.")
    (fault,) = raised.value.diagnostics
    assert message in str(fault)


def test_a_model_does_not_run_without_its_folder_of_rules(model, tmp_path):
    shutil.copytree(model, tmp_path / "m", ignore=shutil.ignore_patterns("rules"))
    with pytest.raises(RcmError, match="rules: this folder of the model is missing"):
        rcm_rules.load(tmp_path / "m")


def test_one_document_is_too_few(tmp_path):
    with pytest.raises(RcmError, match="at least two"):
        train(news(0, 1), tmp_path / "m")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("folds: 3\nwindo: 5\n", ':2: a recipe has no setting "windo"; did you mean "window"?'),
        ("search: best\n", ":1: search is one of"),
        ("reliability: 70\n", ":1: reliability cannot be 70; it must be `float` <= 1.0"),
        ("beat_base_rate: 3\n", ":1: beat_base_rate cannot be 3; it must be `bool`"),
    ],
)
def test_a_faulty_recipe_names_its_line(tmp_path, rcm, text, message):
    (recipe := tmp_path / "r.yaml").write_text(text)
    status, _, err = rcm("train", NEWS, "-o", tmp_path / "m", "--recipe", recipe)
    assert status == 2
    assert err.startswith(f"{recipe}{message}")
