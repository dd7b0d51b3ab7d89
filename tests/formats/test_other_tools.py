"""Files as other tools write them."""

import json

import pytest

from rcm_rules import formats
from rcm_rules.core.errors import RcmError


def chains(record):
    found = {}
    for m in record.document.mentions:
        found.setdefault(record.chains.entity[m.id], []).append(
            record.document.text[m.start : m.end]
        )
    return list(found.values())


def conll(row):
    tokens = zip(["Ann", "lost", "her", "map"], ["NNP", "VBD", "PRP$", "NN"], strict=True)
    lines = [
        row.format(n=n, word=word, tag=tag, name="-" if n else "(P0)", cell="-" if n % 2 else "(0)")
        for n, (word, tag) in enumerate(tokens)
    ]
    return "\n".join(lines).replace(" ", "\t") + "\n"


@pytest.mark.parametrize(
    "row",
    [
        "{word} {cell}",
        "{n} {word} {cell}",
        "doc {word} {cell}",
        "{word} {tag} {cell}",
        "doc {n} {word} {cell}",
        "{word} Bob {name} {cell}",
        "{n} {word} {tag} {cell}",
        "{word} {tag} {name} {cell}",
        "{n} {word} {word}s {tag} {name} {cell}",
        "doc {n} {word} {tag} {cell}",
        "{word} {tag} * {name} - {cell}",
        "doc 0 {n} {word} {cell}",
        "doc 0 {n} {word} {tag} * {cell}",
    ],
)
def test_conll_words_are_found_in_any_column(load, row):
    record = load("a.conll", conll(row))
    assert (record.document.text, chains(record)) == ("Ann lost her map", [["Ann", "her"]])


def test_a_conll_column_in_doubt_is_asked_for(save):
    path = save("a.conll", "Ann\tBob\t(P0)\t(0)\n")
    with pytest.raises(RcmError, match=r'(?s)column 1 \("Ann"\) or column 2.*--text-field 1'):
        list(formats.read(path))
    assert next(formats.read(path, text_field="2")).document.text == "Bob"
    with pytest.raises(RcmError, match="column 1 to 3"):
        list(formats.read(path, text_field="4"))


def test_fastcoref_predictions_on_split_words_end_exclusive(load):
    words = ["Ann", "Lee", "lost", "her", "map", ".", "She", "left"]
    line = {"text": words, "clusters": [[[0, 2], [3, 4], [6, 7]], [[7, 8]]], "clusters_strings": []}
    record = load("a.jsonl", json.dumps(line))
    assert chains(record) == [["Ann Lee", "her", "She"], ["left"]]
    assert record.document.tokens.sentence[-1] == 1


@pytest.mark.parametrize("label", ["Coref", "Equiv", "Alias", "CorefChain", "same_as"])
def test_a_brat_set_is_a_chain_only_if_its_name_says_so(load, save, label):
    save("a.txt", "Ann met Bob. She left.")
    spans = "T1\tPER 0 3\tAnn\nT2\tPER 8 11\tBob\nT3\tPER 13 16\tShe\n"
    record = load("a.ann", f"{spans}*\tSpouse T1 T2\n*\t{label} T1 T3\n")
    assert chains(record) == [["Ann", "She"], ["Bob"]]
    assert [(r.type, r.arg1, r.arg2) for r in record.document.relations] == [("Spouse", "T1", "T2")]


@pytest.mark.parametrize("rest", ["board", "The board", "\nR2 unit", "old\r\n* board"])
def test_a_brat_quotation_may_run_over_lines(load, save, rest):
    words = f"harbour\n{rest}"
    save("a.txt", f"It: {words}")
    record = load(
        "a.ann", f"T1\tORG 4 {4 + len(words)}\t{words}\nT2\tORG 0 2\tIt\n*\tCoref T1 T2\n"
    )
    assert chains(record) == [["It", words]]


@pytest.mark.parametrize("array", [True, False])
def test_a_file_in_an_unknown_dialect_gets_one_message(rcm, save, array):
    items = [{"title": str(n), "sents": [["Ann"]], "vertexSet": []} for n in range(500)]
    path = save("a.json", json.dumps(items) if array else "\n".join(map(json.dumps, items)))
    run = rcm("convert", path)
    assert (run.status, run.err.count('has no "text"')) == (2, 1)
    assert "500 documents in a row" in run.err


@pytest.mark.parametrize("cell", [" {} ", '"{}"', ' "{}" ', "{}\xa0"])
def test_gap_values_may_have_spaces_around_them(load, samples, cell):
    header, row = (samples / "gap.tsv").read_text("utf-8").splitlines()[:2]
    rows = ["\t".join(map(cell.format, line.split("\t"))) for line in (header, row)]
    assert chains(load("a.tsv", "\n".join(rows))) == chains(load("b.tsv", f"{header}\n{row}"))
