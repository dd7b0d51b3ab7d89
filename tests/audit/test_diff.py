import json

import pytest
from harbours import FERRY, harbour, news, rules

from rcm_rules import load
from rcm_rules.audit import diff
from rcm_rules.scoring import score

JOIN = FERRY.replace("more_likely", "always")
PART = FERRY.replace("more_likely", "never")


def test_links_gained_and_lost_with_their_rule(rcm, tmp_path):
    corpus = harbour(tmp_path / "a.jsonl", (9, "ferry", True), (1, "ferry", False))
    old, new = rules(tmp_path, PART, "old.rcm"), rules(tmp_path, JOIN, "new.rcm")
    run = rcm("diff", old, new, corpus)
    assert run.status == 0
    for part in ("edited", "10 links gained: 9 right, 1 wrong", "0 links lost", "[The ferry]"):
        assert part in run.out
    assert "wrong link in d9, by ferry" in run.out
    back = json.loads(rcm("diff", new, old, corpus, "--json").out)
    assert back["gained"] == [] and [link["rules"] for link in back["lost"]] == [["ferry"]] * 10
    assert back["scores"]["change"]["high"] < 0


def test_without_a_key_there_are_links_but_no_score(rcm, tmp_path):
    corpus = harbour(tmp_path / "a.jsonl", (2, "ferry", None))
    run = rcm("diff", rules(tmp_path, PART, "old.rcm"), rules(tmp_path, JOIN), corpus)
    assert "2 links gained\n" in run.out and "no gold chains" in run.out


def test_the_scores_are_those_of_resolving_with_each_file(tmp_path):
    text = "rule rivals:\n when same_relation and not partners_corefer\n then less_likely\n weight "
    files = [rules(tmp_path, text + weight, f"{weight}.rcm") for weight in ("0.1", "12")]
    result = diff(*files, news())
    expected = [score(news(), load(rules=f).pipe(news()), singletons=False).conll for f in files]
    assert [scores.conll for scores in result.scores] == pytest.approx(expected)
    assert result.rules == {"rivals": "reweighted"}
    assert ["rivals"] in [link.rules for link in result.lost]
    same = diff(files[0], files[0], news())
    assert (same.rules, same.gained, same.lost, same.change.difference) == ({}, [], [], 0)


def test_a_missing_file_is_named(rcm, tmp_path):
    corpus = harbour(tmp_path / "a.jsonl", (1, "ferry", True))
    run = rcm("diff", tmp_path / "gone.rcm", rules(tmp_path, JOIN), corpus)
    assert run.status == 2 and "gone.rcm" in run.err
