import json
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from output.marked import resolved
from rich.cells import cell_len

from rcm_rules import output
from rcm_rules.core.document import Document, Entity, Link, Reason, Record, Relation
from rcm_rules.core.errors import RcmError
from rcm_rules.core.marking import Mark, marked_html
from rcm_rules.core.zeros import zero_id
from rcm_rules.formats import jsonl
from rcm_rules.output.html import fragment
from rcm_rules.output.triples import triples


def example():
    record = resolved("[Ina]1 runs [Orrin]2. [She]1 met [[its]2 chief]3. Left.", {"1": "PER"})
    record.chains.links["m2"] = Link("m0", 0.41, 0.87, (Reason("one_chief", "more_likely", 1.8),))
    record.chains.rejected["m4"] = Link("m0", 0.9, 0.0, (Reason("apart", "never"),))
    record.chains.zeros = {(35, 39): "m0"}
    return record


def written(tmp_path, view, *records):
    output.write(records, tmp_path / "out", view, "en")
    return (tmp_path / "out").read_text("utf-8")


class Page(HTMLParser):
    """The text, and for each `id` the text inside its elements."""

    def __init__(self, html):
        super().__init__()
        self.text, self.inside, self.open, self.tags = "", {}, [], set()
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.open.append(dict(attributes).get("id"))
        self.inside.setdefault(self.open[-1], "")

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        self.text += data
        for name in self.open:
            self.inside[name] += data


@given(st.text("ab<&>\"' ", min_size=9, max_size=9), st.lists(st.tuples(*[st.integers(0, 9)] * 2)))
def test_marks_cover_their_text_however_they_cross(text, spans):
    marks = [Mark(*sorted(span), {"id": f'"{i}'}) for i, span in enumerate(spans)]
    page = Page(marked_html(text, marks))
    assert page.text == text and not page.open
    assert page.inside == {mark.value["id"]: text[mark.start : mark.end] for mark in marks}


def test_terminal_shows_chains_and_reasons(tmp_path):
    shown = " ".join(written(tmp_path, "terminal", example()).split())
    assert "[Ina]₁ runs [Orrin]₂. [She]₁ met [its]₂ chief. [∅]₁Left." in shown
    assert "She Ina 0.41 → 0.87 one_chief (+1.80)" in shown
    assert "its chief not Ina 0.90 → 0.00 apart (never)" in shown


def test_wide_characters_line_up(tmp_path):
    record = resolved("[*伊娜·沃斯]1[她]1 [Olle]2 [he]2")
    record.chains.links = {"m1": Link("m0", 0.5, 0.75), "m3": Link("m2", 0.5, 0.75)}
    rows = [row for row in written(tmp_path, "terminal", record).splitlines() if "0.75" in row]
    assert len(rows) == 2 and len({cell_len(row.partition("0.75")[0]) for row in rows}) == 1


def test_text_is_never_obeyed(tmp_path):
    record = example()
    hostile = "<img src=x>\x1b[2J[/b]:smile:"
    record.document.text += hostile
    record.document.id = hostile
    record.chains.entities = [Entity("e1", hostile, hostile, (hostile,), hostile)]
    record.chains.links["m2"] = Link("m0", rules=(Reason(hostile, "always"),))
    shown = written(tmp_path, "terminal", record)
    assert "\x1b" not in shown and "[/b]:smile:" in shown
    assert "img" not in Page(written(tmp_path, "html", record)).tags


def test_the_page_stands_alone_and_gives_reasons(tmp_path):
    html = written(tmp_path, "html", example(), example())
    assert html.count("<section") == 2 and "http" not in html and "src=" not in html
    assert (
        "linked to “Ina” (no. 1), score 0.87, first pass 0.41, one_chief (+1.80)" in Page(html).text
    )
    assert "omitted subject" in Page(html).text
    assert "<html" not in fragment(example()) and "one_chief" in fragment(example())


def test_triples_merge_repeats_and_keep_their_support(tmp_path):
    record = resolved("[Ina]1 [Orrin]2 [she]1 [it]2 [Olle]3")
    record.chains.entities = [Entity("e2", "Orrin", "ORG", (), "Q7")]
    record.document.relations = [
        Relation("EMP-ORG", "m2", "m3", "Employ-Staff"),
        Relation("EMP-ORG", "m0", "m1", "Employ-Staff"),
        Relation("EMP-ORG", "m0", "m1", "Employ-Staff"),
        Relation("PER-SOC", "m0", "m4", "Family"),
        Relation("PER-SOC", "m4", "m2", "Family"),
        Relation("pays", "m0", "m4"),
        Relation("pays", "m4", "m0"),
    ]
    work, family, *pays = map(json.loads, written(tmp_path, "triples", record).splitlines())
    assert (work["subject_name"], work["relation"]) == ("Ina", "EMP-ORG/Employ-Staff")
    assert (work["object_name"], work["object_type"], work["object_known_id"]) == (
        "Orrin",
        "ORG",
        "Q7",
    )
    assert (family["subject_name"], family["object_name"]) == ("Ina", "Olle")
    assert [[(a.id, b.id) for a, b in triple.support] for triple in triples(record)[:2]] == [
        [("m0", "m1"), ("m2", "m3")],
        [("m0", "m4"), ("m2", "m4")],
    ]
    assert len(pays) == 2


def test_one_text_comes_alone_on_stdout(capsys):
    output.write([resolved("[Ina]1 ran. [She]1 won.")], None, "text", "en")
    assert capsys.readouterr().out == "Ina ran. Ina won.\n"


@pytest.mark.parametrize("view", output.VIEWS)
def test_a_failed_run_leaves_the_earlier_file(tmp_path, view):
    def failing():
        yield example()
        raise RcmError("a bad document")

    earlier = written(tmp_path, view, Record(Document("empty", "")))
    with pytest.raises(RcmError):
        output.write(failing(), tmp_path / "out", view, "en")
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [earlier]


def test_a_rules_name_stays_whole(tmp_path):
    record = resolved("[The managing director of Orrin Shipping]1 met [the Orrin Shipping boss]1.")
    rule = "rule3_emp_org_employ_executive_arg1"
    record.chains.links["m1"] = Link("m0", 0.4, 0.9, (Reason(rule, "more_likely", 2.0),))
    assert rule in written(tmp_path, "terminal", record)


def test_an_omitted_subject_shows_its_scores_and_rules(tmp_path):
    record = example()
    record.document.zeros = [(35, 39)]
    reasons = (Reason("same_topic", "more_likely", 0.7),)
    record.chains.links[zero_id((35, 39))] = Link("m0", 0.33, 0.52, reasons)
    record.chains.rejected[zero_id((35, 39))] = Link("m1", 0.61, 0.0, (Reason("no_firm", "never"),))
    for view in ("terminal", "html"):
        shown = written(tmp_path, view, record)
        assert all(part in shown for part in ("0.33", "0.52", "same_topic", "no_firm"))
    data = jsonl.to_dict(record)
    assert data["zeros"][0]["score"] == 0.52
    again = jsonl.from_dict(data)
    assert (again.chains.links, again.chains.rejected) == (
        record.chains.links,
        record.chains.rejected,
    )
