import pytest
from harbours import FERRY, harbour, rules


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
