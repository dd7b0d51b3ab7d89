import json
import sys

import pytest
from harbours import FERRY, harbour, line, news, only_own, rules

from rcm_rules import formats, load
from rcm_rules.audit import audit
from rcm_rules.core.document import Record
from rcm_rules.formats import jsonl
from rcm_rules.mining import mine
from rcm_rules.review import Judgments, review

BOTH = 'rule both:\n    when anaphor.head in ["ferry", "bus"]\n    then more_likely\n'


@pytest.fixture
def judgments(tmp_path):
    return Judgments.load(tmp_path / "judgments.jsonl", missing_ok=True)


def answer_all(session, corefer):
    for question in session.questions:
        session.answer(question, "yes" if corefer(question) else "no")


def is_ferry(question):
    return "ferry" in question.words("anaphor")


def test_answers_for_one_rule_do_not_skew_another(tmp_path, judgments):
    corpus = harbour(tmp_path / "a.jsonl", (60, "ferry", None), (60, "bus", None))
    records, resolver = list(formats.read(corpus)), load(rules=rules(tmp_path, FERRY + BOTH))
    answer_all(review(records, judgments, resolver, only=["ferry"], per_rule=60), is_ferry)
    answer_all(review(records, judgments, resolver, only=["both"], per_rule=30), is_ferry)
    result = audit(records, resolver, judgments=judgments)
    assert result.rules["ferry"].reliability[:2] == (60, 60)
    both = result.rules["both"].reliability
    # Pooling every answer would give about 60 of 75, where the truth is a half.
    assert 30 <= both.applicable < 40 and both.low < 0.5 < both.high
    assert both.base_rate is None and result.scores is None


def test_the_sample_does_not_follow_the_order_of_the_corpus(tmp_path):
    records = [jsonl.from_dict(line(number, "ferry", None)) for number in range(400)]
    resolver = load(rules=rules(tmp_path, FERRY))
    drawn = [
        [q.document.id for q in review(r, Judgments(tmp_path), resolver, per_rule=100).questions]
        for r in (records, records[::-1])
    ]
    assert drawn[0] == drawn[1]
    assert 35 < sum(int(name[1:]) < 200 for name in drawn[0]) < 65


def test_judgments_survive_renaming_and_narrowing_a_rule(tmp_path, judgments):
    corpus = harbour(tmp_path / "a.jsonl", (20, "ferry", None), (20, "bus", None))
    records = list(formats.read(corpus))
    answer_all(review(records, judgments, load(rules=rules(tmp_path, BOTH))), is_ferry)
    saved = Judgments.load(judgments.path)
    result = audit(records, load(rules=rules(tmp_path, FERRY)), judgments=saved)
    ferries = list(saved.answers.values()).count("yes")
    assert 0 < ferries < 20 and result.rules["ferry"].reliability[:2] == (ferries, ferries)


def test_judgments_on_templates_serve_mine_as_a_key(tmp_path, judgments):
    labelled = news(0, 70)
    entity = {
        (r.document.id, m.start, m.end): r.chains.entity[m.id]
        for r in labelled
        for m in r.document.mentions
    }

    def corefer(q):
        return (
            len({entity.get((q.document.id, *q.spans[s])) for s in ("antecedent", "anaphor")}) < 2
        )

    bare = [Record(record.document) for record in labelled]
    answer_all(review(bare, judgments, only=["rule1"], per_rule=150), corefer)
    mined = mine(bare, tmp_path / "own.rcm", judgments=judgments).rules
    assert any(rule.origin == "rule1" and rule.weight > 0 for rule in mined)
    result = audit(labelled, load(rules=tmp_path / "own.rcm"), only=["own.rcm"])
    found = [measured.reliability for measured in result.rules.values()]
    assert sum(r.correct for r in found) > 0.7 * sum(r.applicable for r in found)


def test_it_asks_about_changed_decisions_first(tmp_path, judgments):
    # Of 60 firings, the rule changes the four on which the other system made a link.
    groups = [(4, "ferry", True), (56, "ferry", False)]
    response = list(formats.read(harbour(tmp_path / "theirs.jsonl", *groups)))
    records = list(formats.read(harbour(tmp_path / "a.jsonl", (60, "ferry", None))))
    own = rules(tmp_path, FERRY.replace("more_likely", "never") + only_own())
    resolver = load(rules=own, first_pass="given")
    options = {"only": ["ferry"], "responses": response}
    session = review(records, judgments, resolver, per_rule=5, **options)
    first = session.questions[: session.on_decisions]
    assert {question.document.id for question in first} == {"d0", "d1", "d2", "d3"}
    for question, answer in zip(first, ["yes", "no", "no", "skip"], strict=True):
        session.answer(question, answer)
    assert session.results() == {"ferry": {"broken": 1, "fixed": 2, "unknown": 1}}
    ferry = audit(records, resolver, judgments=judgments, **options).rules["ferry"]
    assert (ferry.changes, ferry.fixes, ferry.breaks) == (4, 2, 1)
    assert review(records, judgments, resolver, per_rule=5, **options).on_decisions == 0


def test_bad_judgments_are_refused_by_line(rcm, tmp_path, judgments):
    corpus = harbour(tmp_path / "a.jsonl", (2, "ferry", None))
    judgments.record(news()[0].document, (0, 5), (30, 37), "no")
    words = "audit", corpus, "--judgments", judgments.path
    assert "no yes or no in this file is about this corpus" in rcm(*words).err
    judgments.path.write_text(judgments.path.read_text() + '{"corefer": "maybe"}\n')
    run = rcm(*words)
    assert run.status == 2 and run.err.startswith(f"{judgments.path}:2:")


def test_it_needs_a_terminal(rcm, tmp_path):
    run = rcm("review", harbour(tmp_path / "a.jsonl", (2, "ferry", None)))
    assert run.status == 2 and "needs a terminal" in run.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_in_a_terminal_answers_are_saved_as_they_are_given(rcm, tmp_path):
    pexpect = pytest.importorskip("pexpect")
    corpus = harbour(tmp_path / "a.jsonl", (4, "ferry", None))
    saved, own = tmp_path / "judgments.jsonl", rules(tmp_path, FERRY)

    def start():
        code = "import sys; from rcm_rules.commands import main; sys.exit(main())"
        words = ["-c", code, "review", str(corpus), "--rules", str(own), "-o", str(saved)]
        return pexpect.spawn(sys.executable, words, encoding="utf-8", timeout=60)

    def press(child, count, key):
        child.expect_exact(count)
        child.expect_exact("refer to the same thing?")
        child.waitnoecho()  # it is now reading a key
        child.send(key)

    def answers():
        return [json.loads(text)["corefer"] for text in saved.read_text().splitlines()]

    with start() as child:
        for count, key in [(1, "n"), (2, "b"), (1, "Y"), (2, "m"), (2, "n")]:
            press(child, f"{count} of 4", key)
        press(child, "3 of 4", "")
        assert answers() == ["no", "yes", "no"]
        child.sendintr()
        child.expect_exact("2 answers saved, 2 to go")
        assert child.wait() == 0
    with start() as child:
        press(child, "1 of 2", "s")
        press(child, "2 of 2", "y")
        child.expect_exact("2/3")
        child.expect(pexpect.EOF)
    assert "2/3" in rcm("audit", corpus, "--rules", own, "--judgments", saved).out
