import csv
import io
import json
import re
from collections import Counter
from types import SimpleNamespace

import pytest
from harbours import FERRY, NEWS, NO_CORRECTIONS, harbour, line, news, only_own, rules, write
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules import formats, load
from rcm_rules.audit import audit, wording
from rcm_rules.commands import watching
from rcm_rules.engine import preparation
from rcm_rules.mining import mine
from rcm_rules.scoring import Interval, score
from rcm_rules.study.reliability import Reliability

LATE = 'rule late:\n    when anaphor.head in ["ferry", "bus"]\n    then less_likely\n'
MIXED = """
rule near:
    when sentence_distance < 2 and same_type and anaphor.kind == "nominal"
    then more_likely
    weight 3
rule rivals:
    when same_relation and not partners_corefer
    then less_likely
    weight 4
rule chiefs:
    when antecedent.head == "executive" and anaphor.head == "executive"
    then never
"""


@pytest.fixture(autouse=True)
def narrow(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def corpus(tmp_path):
    groups = (3, "ferry", True), (1, "ferry", False), (90, "bus", False), (6, "ship", True)
    return harbour(tmp_path / "a.jsonl", *groups)


def by_name(run):
    return {rule["name"]: rule for rule in json.loads(run.out)["rules"]}


def test_reliability_and_coverage_are_told_apart(rcm, corpus, tmp_path):
    words = "audit", corpus, "--rules", rules(tmp_path, FERRY)
    table = rcm(*words)
    assert table.status == 0
    assert {"3/4", "75%", "4/100"} <= set(table.out.split())
    row = by_name(rcm(*words, "--to", "json"))["ferry"]
    assert (row["correct"], row["applicable"], row["fired"], row["pairs"]) == (3, 4, 4, 100)
    assert row["low"] < row["reliability"] == 0.75 < row["high"]


def test_a_rule_that_never_fires_has_no_evidence(rcm, corpus, tmp_path):
    words = "audit", corpus, "--rules", rules(tmp_path, FERRY.replace('"ferry"', '"yak"'))
    assert "no evidence: ferry" in rcm(*words).out
    assert by_name(rcm(*words, "--to", "json"))["ferry"]["reliability"] is None


def test_unlabelled_text_shows_coverage_and_says_that_gold_is_needed(rcm, tmp_path):
    corpus = harbour(tmp_path / "a.jsonl", (2, "ferry", None), (3, "bus", None))
    words = "audit", corpus, "--rules", rules(tmp_path, FERRY)
    run = rcm(*words, "--leave-out", "--only", "ferry")
    assert run.status == 0
    assert "no gold chains" in run.out and "2/5" in run.out and "[The ferry]" in run.out
    gated = rcm(*words, "--fail-under", "0.5")
    assert gated.status == 2 and "no gold chains" in gated.err


@pytest.mark.parametrize("format", ["html", "json", "csv"])
@pytest.mark.parametrize("text", ["Hello.", "Ina Voss runs Orrin. She likes it."])
def test_raw_text_gives_every_report(rcm, tmp_path, text, format):
    (tmp_path / "a.txt").write_text(text)
    report = tmp_path / f"report.{format}"
    run = rcm("audit", tmp_path / "a.txt", "--compare", tmp_path / "a.txt", "-o", report)
    assert run.status == 0 and "no gold chains" in run.err
    assert "exact_names" in report.read_text("utf-8")


def test_conflict_and_drift_are_shown(rcm, corpus, tmp_path):
    other = harbour(tmp_path / "b.jsonl", (30, "ferry", False), (30, "bus", False))
    own = rules(tmp_path, FERRY + LATE + NO_CORRECTIONS)
    words = "audit", corpus, "--rules", own, "--compare", other
    report = json.loads((run := rcm(*words, "--to", "json")).out)
    clash = {"rule_for": "ferry", "rule_against": "late", "for_right": 3, "against_right": 1}
    assert clash | {"pairs": 4} in report["conflicts"]
    ferry, late = by_name(run)["ferry"], by_name(run)["late"]
    assert (ferry["conflict"], ferry["overlap"], ferry["drift"]) == (4, 4, -0.75)
    assert ferry["drift_high"] < 0 and late["drift_low"] < 0 < late["drift_high"]
    table = " ".join(rcm(*words).out.split())
    assert "4 pairs: for is right on 3, against on 1 for ferry against late" in table
    assert "75% → 0% -75 * ferry" in table


def test_fixes_and_breaks_of_another_systems_output(rcm, corpus, tmp_path):
    # It links the buses, which is wrong, and nothing else.
    groups = (4, "ferry", False), (90, "bus", True), (6, "ship", False)
    response = harbour(tmp_path / "theirs.jsonl", *groups)
    faint = FERRY.replace("rule ferry", "rule faint") + "weight 0.1\n"
    own = rules(tmp_path, FERRY + LATE.replace('"ferry", ', "") + faint + only_own())
    run = rcm("audit", corpus, "--response", response, "--rules", own, "--to", "json")
    moved = {name: (row["fixes"], row["breaks"]) for name, row in by_name(run).items()}
    assert (moved["ferry"], moved["late"], moved["faint"]) == ((3, 1), (90, 0), (0, 0))
    assert json.loads(run.out)["scores"]["first_pass"]["muc"]["f1"] == 0


def test_a_stated_threshold_leaves_another_systems_chains_as_they_are(corpus, tmp_path):
    records = list(formats.read(corpus))
    for threshold in (0.001, 0.999):
        own = rules(tmp_path, f"threshold {threshold}\n" + only_own())
        result = audit(records, load(rules=own, first_pass="given"), responses=records)
        assert result.scores[0].conll == 1


def test_a_broken_decision_is_shown_with_both_antecedents(rcm, tmp_path):
    corpus = harbour(tmp_path / "a.jsonl", (2, "ferry", True), (1, "bus", False))
    own = rules(tmp_path, FERRY.replace("more_likely", "never") + only_own())
    words = "audit", corpus, "--response", corpus, "--rules", own
    table = " ".join(rcm(*words).out.split())
    assert "Breaks: 2 “The ferry” was linked to “A boat” (right), and now to nothing" in table
    assert "[before: A boat] left" in table
    ferry = by_name(rcm(*words, "--to", "json"))["ferry"]
    assert ferry["meaning"].endswith('never corefer when the anaphor has the head "ferry".')
    moved = [(d["before"]["text"], d["after"], d["result"]) for d in ferry["decisions"]]
    assert moved == [("A boat", None, "broken")] * 2


@given(st.lists(st.floats(0, 1), min_size=3, max_size=3).map(sorted), st.floats(0, 1))
def test_a_rounded_figure_stays_inside_its_rounded_interval(shares, base):
    low, value, high = shares
    rate, interval, _ = wording.rates(Reliability(value, 1, 1, low, high, base))
    least, most = map(float, interval.split("–"))
    assert least <= float(rate.strip("<%")) <= most or rate.startswith("<") or most - least < 1e-6
    change = Interval(value - base, low - base, high - base, 1)
    least, most = map(float, wording.bounds(change, 2).split(" to "))
    assert least <= float(wording.points(change.difference, 2)) <= most


@pytest.mark.parametrize(("least", "status"), [("0.75", 0), ("76%", 1)])
def test_fail_under(rcm, corpus, tmp_path, least, status):
    own = rules(tmp_path, FERRY)
    run = rcm("audit", corpus, "--rules", own, "--only", own, "--fail-under", least)
    assert run.status == status
    assert ("ferry is right on 3 of 4" in run.err) == bool(status)


def test_a_gate_that_checks_nothing_fails(rcm, corpus, tmp_path):
    own = rules(tmp_path, FERRY.replace('"ferry"', '"yak"'))
    assert rcm("audit", corpus, "--rules", own, "--only", "ferry", "--fail-under", "0").status == 1


def test_bad_options_are_refused_and_nothing_is_lost(rcm, corpus, tmp_path):
    before = corpus.read_bytes()
    for words, message in [
        (["-o", corpus, "--to", "json"], "is also an input"),
        (["-o", tmp_path / "report.pdf"], "ends in .html"),
        (["--only", "exact_name"], 'did you mean "exact_names"'),
    ]:
        run = rcm("audit", corpus, *words)
        assert run.status == 2 and message in run.err
    assert corpus.read_bytes() == before


def test_figures_are_those_of_resolution(tmp_path):
    resolver = load(rules=rules(tmp_path, MIXED))
    result = audit(news(), resolver)
    resolved = score(news(), resolver.pipe(news()), singletons=False)
    assert result.scores[1].conll == pytest.approx(resolved.conll)
    fired = Counter({r.name: len(rows) for r, rows in resolver.outcome(news()).firings})
    assert Counter({name: m.fired for name, m in result.rules.items()}) == fired


@pytest.mark.parametrize("name", ["near", "rivals", "chiefs", "exact_names"])
def test_leaving_a_rule_out_is_the_same_as_disabling_it(tmp_path, name):
    own = rules(tmp_path, MIXED)
    result = audit(news(), load(rules=own), only=[name])
    disabled = audit(news(), load(rules=[own, rules(tmp_path, f"disable {name}", "off.rcm")]))
    change = disabled.scores[1].conll - result.scores[1].conll
    assert result.leave_out()[name].difference == pytest.approx(change)


def test_what_your_rules_add_is_told_from_what_the_models_do(rcm, tmp_path):
    text = MIXED + 'mention rule no_it:\n when mention.pronoun == "it"\n then drop'
    result = audit(news(0, 5), load(rules=rules(tmp_path, text), mentions="found"), only=["near"])
    plain = audit(news(0, 5), load(mentions="found"), only=["exact_names"])
    assert plain.own_gain is None and result.baseline.conll == plain.scores[1].conll
    change = result.scores[1].conll - plain.scores[1].conll
    assert result.own_gain.difference == pytest.approx(change) and change


def test_watching_audits_each_save_and_outlives_a_faulty_one(rcm, corpus, tmp_path, monkeypatch):
    (tmp_path / "boats.txt").write_text("ferry\n")
    text = 'words boats from "boats.txt"\n' + FERRY.replace('== "ferry"', "in boats")
    own = rules(tmp_path, text)
    saves = iter([(own, "rule broken"), (own, text), (tmp_path / "boats.txt", "ferry\nship\n")])

    def sleep(seconds):
        if seconds == watching._PAUSE:
            path, content = next(saves, (None, None))
            if path is None:
                raise KeyboardInterrupt
            path.write_text(content)

    monkeypatch.setattr(watching, "time", SimpleNamespace(sleep=sleep))
    run = rcm("audit", corpus, "--rules", own, "--watch")
    assert re.findall(r"(\d+)/100\b", run.out) == ["4", "4", "10"]
    assert run.status == 130 and f"{own}:1:" in run.err


def test_counts_add_up_across_corpora_and_batches(tmp_path, monkeypatch):
    resolver = load(rules=rules(tmp_path, MIXED))

    def counts(records):
        result = audit(records, resolver)
        found = Counter({c[:2]: c.pairs for c in result.conflicts})
        for name, m in result.rules.items():
            each = m.fired, m.fixes, m.breaks, m.overlap, m.conflict, *m.reliability[:3]
            found.update({(name, place): count for place, count in enumerate(each)})
        return +found

    whole = counts(news())
    assert whole["near", "rivals"] and whole["rivals", 1]
    assert counts(news(0, 8)) + counts(news(8, 20)) == whole
    monkeypatch.setattr(preparation, "BATCH_DOCUMENTS", 3)
    assert counts(news()) == whole


def test_examples_mark_the_four_mentions(tmp_path):
    result = audit(news(0, 1), load(rules=rules(tmp_path, MIXED)))
    found = [
        {role: passage.words(role) for role in passage.spans}
        for passage in result.examples("rivals", 20).right
    ]
    assert {
        "antecedent": "the chief executive of Orrin",
        "antecedent.partner": "Orrin",
        "anaphor": "The chief executive of Kaytech",
        "anaphor.partner": "Kaytech",
    } in found


def test_mined_rules_agree_with_their_audit_and_come_with_a_warning(tmp_path):
    path = tmp_path / "news.rcm"
    mined = mine(news(0, 50), path, recipe="paper").rules
    written = path.read_bytes()
    mine(news(0, 50), path, recipe="paper")
    assert mined and path.read_bytes() == written
    resolver = load(rules=path)
    result = audit(news(0, 50), resolver)
    for rule in mined:
        evidence = rule.evidence.correct, rule.evidence.applicable
        assert result.rules[rule.name].reliability[:2] == evidence
    assert "news.rcm were mined from this corpus" in result.warnings[0]
    assert "part of this corpus" in audit(news(0, 25), resolver).warnings[0]
    assert audit(news(50, 70), resolver).warnings == []


def test_the_models_training_documents_come_with_a_warning(corpora):
    first = sorted((corpora / "en/gum/train").iterdir())[0]
    assert "the model's rules were mined from 1 of" in audit(formats.read(first)).warnings[0]


def test_eighty_rules_fit_eighty_columns_with_their_names_whole(rcm, tmp_path):
    names = [f"rule1_emp_org_employ_executive_arg1_head_match_{n}" for n in range(80)]
    text = "".join(
        f"rule {name}:\n when word_distance > {n // 2}\n then {('more', 'less')[n % 2]}_likely\n"
        for n, name in enumerate(names)
    )
    lines = rcm("audit", NEWS, "--rules", rules(tmp_path, text), "--all").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert set(names) <= {line.partition(" ")[0] for line in lines}


def test_corpus_text_stays_text(rcm, tmp_path):
    data = line(0, "ferry", False, name="[/b]\x1b[2J", first="=1+1 [/b] :smile:")
    words = "audit", write(tmp_path / "a.jsonl", [data]), "--rules", rules(tmp_path, FERRY)
    table = rcm(*words, "--only", "ferry").out
    assert "[=1+1 [/b] :smile:]" in table and "\x1b" not in table
    [row] = csv.DictReader(io.StringIO(rcm(*words, "--only", "ferry", "--to", "csv").out))
    assert row["wrong_antecedent"] == "'=1+1 [/b] :smile:"
