"""Mining from ten documents of raw text, whose key marks names alone."""

import re
from dataclasses import replace

import pytest
from harbours import news, write

import rcm_rules
from rcm_rules import formats
from rcm_rules.core.document import Chains, Record, Relation
from rcm_rules.dsl.parser import parse
from rcm_rules.formats.jsonl import to_dict
from rcm_rules.mining import mine
from rcm_rules.scoring import score
from rcm_rules.study.leaks import reveal_chains


def names_only(first, last):
    for record in news(first, last):
        names = [m for m in record.document.mentions if m.kind == "name"]
        document = replace(record.document, mentions=names, relations=None)
        yield Record(document, Chains({m.id: record.chains.entity[m.id] for m in names}))


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    path = tmp_path_factory.mktemp("names") / "names.rcm"
    return path, mine(names_only(0, 10), path, rcm_rules.load(mentions="found"))


def test_the_convention_is_found_and_holds_on_other_documents(mined):
    path, report = mined
    assert report.mention_rules and report.validation.after.conll > report.validation.before.conll
    key = list(names_only(40, 60))
    before, after = (
        score(key, rcm_rules.load(rules=rules, mentions="found").pipe(key), match="head").conll
        for rules in (None, path)
    )
    assert after > before + 0.15


def test_the_file_explains_itself_and_quotes_only_on_request(mined, tmp_path, rcm):
    text = mined[0].read_text("utf-8")
    assert re.search(r"#: A mention is dropped when .*\.\n#: In \S+, it rightly drops the", text)
    assert rcm("check", mined[0]).status == rcm("fmt", "--check", mined[0]).status == 0
    corpus = write(tmp_path / "names.jsonl", map(to_dict, names_only(0, 10)))
    (again := tmp_path / "again.rcm").write_text(text, "utf-8")
    run = rcm("mine", corpus, "-o", again, "--mentions", "found", "--quote")
    assert "CoNLL F1 under cross-validation" in run.err and "95% interval" in run.err
    quoted = again.read_text("utf-8")
    assert 'it rightly drops "' in quoted and 'drops "' not in text
    assert parse(quoted, again).statements == parse(text, again).statements


def test_finding_nothing_comes_with_advice(tmp_path, rcm):
    corpus = write(tmp_path / "two.jsonl", map(to_dict, news(0, 2)))
    err = rcm("mine", corpus, "-o", tmp_path / "none.rcm").err
    assert "0 rules" in err and "label more documents" in err and "--mentions found" in err


def test_relations_that_were_copied_along_chains_teach_nothing(tmp_path):
    def copied(record):
        entity, document = record.chains.entity, record.document
        relations = [
            Relation(r.type, mention, r.arg2, r.subtype)
            for r in document.relations
            for mention in entity
            if entity[mention] == entity[r.arg1] and mention != r.arg2
        ]
        return replace(record, document=replace(document, relations=relations))

    assert not reveal_chains(news(0, 20))
    corpus = write(tmp_path / "c.jsonl", (to_dict(copied(record)) for record in news(0, 20)))
    with pytest.warns(UserWarning, match="gives the chains away"):
        leaky = mine(formats.read(corpus), tmp_path / "a.rcm")
    assert (
        leaky.rules
        == mine(news(0, 20), tmp_path / "b.rcm", rcm_rules.load(relations="tagged")).rules
    )
