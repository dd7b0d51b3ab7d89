import pytest
from harbours import FERRY, harbour, rules

from rcm_rules import load
from rcm_rules.dsl.merging import with_threshold
from rcm_rules.dsl.parser import parse


@pytest.mark.parametrize("imported", [False, True])
def test_mining_again_changes_nothing_if_the_rules_include_the_output(rcm, tmp_path, imported):
    corpus = harbour(tmp_path / "a.jsonl", (40, "ferry", True), (40, "bus", False))
    (folder := tmp_path / "rules").mkdir()
    mined = rules(folder, 'test sails = anaphor.head == "ferry"\n', "mined.rcm")
    text = "template boats:\n    when sails\n    then more_likely\n"
    own = rules(folder, 'import "mined.rcm"\n' * imported + text)
    recipe = rules(tmp_path, "beat_base_rate: false\nleast_weight: 0\n", "lenient.yaml")
    words = corpus, "-o", mined, "--rules", own if imported else folder, "--recipe", recipe
    versions = []
    for _ in range(2):
        assert rcm("mine", *words).status == 0
        versions.append(mined.read_text("utf-8"))
    assert " from boats" in versions[0] and versions[1] == versions[0]


def test_a_users_template_is_tried_whichever_the_model_was_trained_with(rcm, tmp_path):
    corpus = harbour(tmp_path / "a.jsonl", (2, "ferry", True), (2, "bus", False))
    own = rules(tmp_path, FERRY.replace("rule ferry", "template boats"))
    run = rcm("mine", corpus, "-o", tmp_path / "mined.rcm", "--rules", own, "--rejected")
    assert "boats_all" in run.err


def test_weights_of_own_rules_are_fitted_where_they_stand_on_request(rcm, tmp_path):
    corpus = harbour(tmp_path / "a.jsonl", (20, "ferry", False), (20, "bus", True))
    text = '# Mine.\nrule ferries:\n    when anaphor.head == "ferry"\n    then less_likely\n'
    own = rules(tmp_path, text + "    weight 0.01\n")
    recipe = rules(tmp_path, "corrections: 0\n", "recipe.yaml")
    words = corpus, "-o", tmp_path / "mined.rcm", "--rules", own, "--recipe", recipe
    assert rcm("mine", *words).status == 0
    assert own.read_text() == text + "    weight 0.01\n"
    assert rcm("mine", *words, "--fit-weights").status == 0
    [rule] = parse(own.read_text(), own).statements
    assert own.read_text().startswith(text) and rule.weight > 1 and rule.evidence.correct == 20


def test_a_fitted_threshold_is_refreshed_until_a_person_edits_it():
    first = with_threshold("# Mine.\r\n", "a.rcm", 0.3)
    assert first.endswith("\r\nthreshold 0.3\r\n") and with_threshold(first, "a.rcm", 0.3) == first
    assert with_threshold(first, "a.rcm", 0.7) == first.replace("0.3", "0.7")
    assert with_threshold(first, "a.rcm", None).strip() == "# Mine."
    edited = first.replace("\nthreshold 0.3", "\nthreshold 0.4")
    assert with_threshold(edited, "a.rcm", 0.7) == with_threshold(edited, "a.rcm", None) == edited


def test_a_threshold_in_a_file_beats_the_models_and_the_option_beats_both(tmp_path):
    text, strict = "A ferry left. The boat was full.", rules(tmp_path, "threshold 0.99\n")
    assert load(threshold=0.01)(text).clusters()
    assert load(rules=strict)(text).clusters() == []
    assert load(rules=strict, threshold=0.01)(text).clusters()
