import csv
import json

import pytest

from rcm_rules.audit import audit, diff, render
from rcm_rules.resolver import as_record

TEXT = "Dr. Ina Voss runs Orrin Group. She left on Monday and came back on Friday."
RULES = """mention rule no_times: when mention.category == "time" then drop
mention rule bare: when mention.kind == "name" then trim to head
mention rule verbs: find "left|Orrin Group" then add
relation rule heads: find ["runs"] arg1 agent arg2 patient then add "HEADS"
"""


def key():
    def mention(words, entity):
        start = TEXT.index(words)
        return {"id": words, "start": start, "end": start + len(words), "entity": entity}

    spans = {"Ina Voss": "a", "She": "a", "Orrin Group": "b", "Monday": "c"}
    relations = [{"type": "HEADS", "arg1": "She", "arg2": "Orrin Group"}]
    mentions = [mention(*item) for item in spans.items()]
    return [as_record({"text": TEXT, "mentions": mentions, "relations": relations})]


def test_how_often_the_key_agrees(under):
    report = audit(key(), under(RULES, mentions="found", relations="tagged"))
    figures = {name: (m.fired, *m.reliability[:2]) for name, m in report.stage_rules.items()}
    expected = {"no_times": (2, 1, 2), "bare": (1, 1, 1), "verbs": (2, 1, 2), "heads": (1, 1, 1)}
    assert {name: figures[name] for name in expected} == expected
    assert [m.name for m in report.below(0.7) if m.name in expected] == ["no_times", "verbs"]
    listed = {rule["name"]: rule for rule in json.loads(render(report, "json"))["stage_rules"]}
    assert listed["no_times"]["examples"]["wrong"][0]["mention"]["text"] == "Monday"
    rows = {row["name"]: row for row in csv.DictReader(render(report, "csv").splitlines())}
    assert rows["no_times"]["reliability"] == "0.5"
    assert 'id="stage-no_times"' in render(report, "html")


def test_with_given_mentions_the_audit_says_why_nothing_fires(under):
    assert "use --mentions found" in audit(key(), under(RULES), only="no_times").warnings[0]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "old.rcm").write_text("")
    (tmp_path / "new.rcm").write_text(RULES + 'mention rule no_she: find "She" then drop')
    return tmp_path / "old.rcm", tmp_path / "new.rcm"


def test_a_diff_names_the_rule_behind_each_change(files):
    found = diff(*files, [as_record(TEXT)])
    assert set(found.rules) == {"no_times", "bare", "verbs", "heads", "no_she"}
    assert [(link.passage.words("anaphor"), link.rules) for link in found.lost] == [
        ("She", ["no_she", "bare"])
    ]
    removed = {f.passage.words("mention"): f.rules for f in found.removed if f.what == "mention"}
    assert removed["Monday"] == ["no_times"]
    assert "HEADS" in [finding.label for finding in found.added]


def test_the_commands_show_them(rcm, files, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    assert "mentions removed" in rcm("diff", *files, tmp_path / "a.txt").out
    assert "no_times  2 firings" in rcm("audit", tmp_path / "a.txt", "--rules", files[1]).out
