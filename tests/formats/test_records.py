"""Texts in the rows of a table, or in one field of a JSON record."""

import json

import pytest

from rcm_rules import formats
from rcm_rules.core.errors import RcmError

TABLE = 'id,body,year\r\na,"Zoë said ""no"",\nand left.",007\r\nb,,8\r\n'


def read(path, **options):
    found = formats.read(path, **{"text_field": "body"} | options)
    return [(r.document.id, r.document.text, r.document.extra) for r in found]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeff" + TABLE,
        TABLE.replace(",", ", ").replace(", \n", ",\n"),
        TABLE.encode("utf-16"),
        "Interviews, 2020\r\n\r\n" + TABLE + ",,\r\n\r\n",
        "sep=;\n" + TABLE.replace(",", ";").replace(";\n", ",\n"),
        TABLE.replace(",", "\t").replace("\t\n", ",\n"),
        TABLE.replace("body,", " Body ,").replace("\r\n", ",\r\n"),
    ],
)
def test_a_table_as_spreadsheets_save_it(save, content):
    assert read(save("t.csv", content)) == [
        ("a", 'Zoë said "no",\nand left.', {"year": "007"}),
        ("b", "", {"year": "8"}),
    ]


def test_tsv_may_quote_nothing(save):
    path = save("t.tsv", 'n\ttext\n1\t"Go," she said.\n2\t"Stay\n3\tA 12" disc\n')
    texts = [text for _, text, _ in read(path, text_field=None)]
    assert texts == ['"Go," she said.', '"Stay', 'A 12" disc']


def test_a_bad_row_is_named_and_costs_no_other(save):
    errors = []
    path = save("t.csv", 'id,body\na,one, two\nb,"open\nc,"fine"\nd\n')
    assert read(path, on_error=errors.append) == [("c", "fine", {})]
    assert [error.diagnostics[0].line for error in errors] == [2, 3, 5]


@pytest.mark.parametrize(("name", "content"), [("t.csv", TABLE), ("t.json", '{"body": "Hi"}')])
def test_a_missing_field_lists_the_others(save, name, content):
    with pytest.raises(RcmError, match=r'--text-field picks the text from .*"body"'):
        read(save(name, content), text_field=None)
    with pytest.raises(RcmError, match='did you mean "body"'):
        read(save(name, content), text_field="bodyy")


def test_no_field_of_a_record_is_lost_or_taken_for_ours(rcm, save):
    record = {"id": 7, "body": "Ann lost her map.", "text": "x", "mentions": ["@ann"], "n": [1]}
    run = rcm("resolve", save("r.json", json.dumps([record])), "--text-field", "body")
    out = json.loads(run.out)
    assert (out["id"], out["text"], out["n"]) == ("7", record["body"], [1])
    assert (out["input_text"], out["input_mentions"]) == ("x", ["@ann"])
    assert rcm("convert", save("out.jsonl", run.out), "--text-field", "body").out == run.out


def test_a_nested_field(save):
    path = save("r.jsonl", '{"post": {"body": "Hi"}}')
    assert read(path, text_field="post.body") == [("r", "Hi", {"post": {"body": "Hi"}})]


def test_a_table_among_texts_is_read_only_if_asked_for(save):
    save("all/t.csv", TABLE)
    folder = save("all/a.txt", "Hi").parent
    assert (len(read(folder, text_field=None)), len(read(folder))) == (1, 3)
