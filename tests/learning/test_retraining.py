"""Training loses no edit to a model's folder, and never leaves a starting model worse."""

import os
from dataclasses import replace

import pytest
from harbours import news, rules

import rcm_rules
from rcm_rules.engine.first_pass.ranker import Ranker
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.languages import load_model
from rcm_rules.scoring import score
from rcm_rules.training import train

QUICK = replace(load_recipe(), folds=2, corrections=0, drop_harmful_heuristics=False)


def never(noun):
    return f'\nrule no_{noun}:\n    when anaphor.head == "{noun}"\n    then never\n'


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def in_force(folder):
    return set(rcm_rules.load(folder).engine.ruleset.rules)


def adapt(folder, start=None, **options):
    return train(news(0, 3), folder, recipe=QUICK, start=load_model(start), **options)


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.filterwarnings("error::UserWarning")
def test_edits_and_links_stay_in_force_however_often_it_is_trained(tmp_path):
    adapt(model := tmp_path / "m")
    append(next(model.glob("rules/*-tests.rcm")), never("ferry"))
    append(model / "rules" / "mined.rcm", never("tug"))
    rules(model / "rules", never("barge"), "added.rcm")
    rules(tmp_path, never("yacht"), "outside.rcm")
    links = {"rules/link.rcm": "../../outside.rcm", "corpus": "..", "dangling": "nowhere"}
    for name, target in links.items():
        (model / name).symlink_to(target)
    for start in (model, None):
        adapt(model, start)
        assert in_force(model) >= {"no_ferry", "no_tug", "no_barge", "no_yacht"}
        assert {name: str((model / name).readlink()) for name in links} == links


def test_an_edit_beats_a_changed_source_aloud(tmp_path):
    adapt(model := tmp_path / "m", rules=[own := rules(tmp_path, never("ferry"))])
    append(next(model.glob("rules/*-own.rcm")), never("tug"))
    append(own, never("barge"))
    with pytest.warns(UserWarning, match="own.rcm: warning: your edits stay in force"):
        adapt(model, rules=[own])
    assert "no_tug" in in_force(model)
    assert "no_barge" in next(model.glob("rules/*-own.rcm.new")).read_text()
    adapt(tmp_path / "next", model)
    assert "no_tug" in in_force(tmp_path / "next")


def test_training_that_goes_wrong_leaves_the_starting_model(tmp_path, monkeypatch):
    def ruined(examples, anaphors, recipe, start):
        return Ranker(
            examples.features, learn(examples, anaphors, recipe, start).weights | upside_down
        )

    learn = Ranker.train
    upside_down = {name: -load_model().first_pass.weights[name] for name in ("out", "new")}
    monkeypatch.setattr(Ranker, "train", ruined)

    def held_out(model):
        key = news(50, 70)
        return score(key, rcm_rules.load(model).pipe(key), singletons=False).conll

    recipe = replace(QUICK, train_on=["given", "found"])
    summary = train(news(0, 10), tmp_path, recipe=recipe, start=load_model())
    assert [comparison.mentions for comparison in summary.comparisons] == ["given", "found"]
    assert "against the starting model" in str(summary)
    assert summary.restored and "keeps the starting weights" in str(summary)
    assert held_out(tmp_path) > held_out(None) - 0.02


def test_nor_do_mined_rules_that_go_wrong(tmp_path, monkeypatch):
    def harmful(model, batches, path, text, progress):
        path.write_text(f'{text}rule apart: when anaphor.kind == "pronoun" then never\n')
        return 1, 0.0

    monkeypatch.setattr("rcm_rules.training.trainer._mine", harmful)
    assert adapt(tmp_path).rules == 0
    assert "apart" not in in_force(tmp_path)


def test_a_model_that_is_worse_than_the_embedded_one_says_so(tmp_path):
    assert "The embedded model does better" in str(train(news(0, 2), tmp_path, recipe=QUICK))
