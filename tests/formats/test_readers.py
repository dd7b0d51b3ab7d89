"""What each reader makes of its format, on invented files and on published ones."""

import json
import re

import pytest

from rcm_rules import formats
from rcm_rules.core.errors import RcmError

CAFE = [["Ina Voss", "She"], ["Café Münz", "it"]]


def words(record, span):
    return record.document.text[slice(*span)]


def chains(record):
    found = {}
    for m in record.document.mentions:
        found.setdefault(record.chains.entity[m.id], []).append(words(record, (m.start, m.end)))
    return list(found.values())


def relations(record):
    named = {m.id: words(record, (m.start, m.end)) for m in record.document.mentions}
    return [(named[r.arg1], r.label, named[r.arg2]) for r in record.document.relations]


@pytest.mark.parametrize(
    "stem", ["rcm", "e2e", "fastcoref", "dygie", "brat", "muc", "ontonotes", "corefud"]
)
def test_the_suffix_or_else_the_content_tells_the_format(stem, samples, save):
    name = min(samples.glob(f"{stem}.*")).name
    assert chains(next(formats.read(samples / name))) == CAFE
    if name != "brat.ann":  # which needs its text beside it
        assert chains(next(formats.read(save("unnamed", (samples / name).read_bytes())))) == CAFE


@pytest.mark.parametrize("name", ["rcm.jsonl", "dygie.json", "brat.ann"])
def test_relations_keep_their_subtype_and_direction(name, samples):
    record = next(formats.read(samples / name))
    assert relations(record) == [("Ina Voss", "EMP-ORG/Employ-Executive", "Café Münz")]


def test_every_published_sample_is_read(corpora):
    paths = [p for p in sorted((corpora / "samples").rglob("*.*")) if p.suffix != ".txt"]
    records = list(formats.read(corpora / "samples"))
    assert [record.document.path for record in records] == list(map(str, paths))
    assert all(max(map(len, chains(record))) > 3 for record in records)


def test_ontogum_has_the_same_chains_in_both_its_formats(corpora):
    def solid(folder):
        records = formats.read(corpora / "samples" / folder)
        return [sorted(["".join(m.split()) for m in c] for c in chains(r)) for r in records]

    assert solid("conll")[2:] == solid("conllu")


def test_litbank_in_brat_has_kinds_types_and_the_mentions_of_its_conll(corpora):
    brat, conll = (next(formats.read(corpora / "samples" / f)) for f in ("brat", "conll"))
    assert sorted(chains(brat)) == sorted(chains(conll))
    assert all(m.kind and m.type for m in brat.document.mentions)


@pytest.mark.parametrize(
    ("year", "label"), [(2004, "EMP-ORG/Employ-Executive"), (2005, "ORG-AFF/Employment")]
)
def test_ace_offsets_survive_accents_and_entities_and_times_are_no_mentions(year, label, samples):
    (record,) = formats.read(samples / f"ace{year}.apf.xml")
    firm = "Café Münz/Orr &amp; Kay"
    assert chains(record) == [["Ina Voss", "She"], [firm, "it"]]
    assert relations(record) == [("Ina Voss", label, firm)]
    assert [(m.kind, m.type) for m in record.document.mentions[1:3]] == [
        ("name", "ORG"),
        ("pronoun", "PER"),
    ]


def test_chinese_ace_counts_characters(save):
    text = "<DOC>\r\n<TEXT>\r\n张三是港务局的局长，他今天辞职了。\r\n</TEXT>\r\n</DOC>\r\n"
    save("a.sgm", text.encode("gb18030"))
    spans = [(2, 3, "张三"), (12, 12, "他")]
    mentions = "".join(
        f'<entity_mention ID="{a}"><extent><charseq START="{a}" END="{b}">{quoted}</charseq>'
        "</extent></entity_mention>"
        for a, b, quoted in spans
    )
    apf = f"<source_file><document><entity>{mentions}</entity></document></source_file>"
    (record,) = formats.read(save("a.apf.xml", apf).parent)
    assert chains(record) == [["张三", "他"]]


def test_an_ace_mention_with_wrong_offsets_is_reported_by_id(samples, save):
    save("a.sgm", (samples / "ace2005.sgm").read_bytes())
    apf = (samples / "ace2005.apf.xml").read_bytes().replace(b">She<", b">Her<")
    warnings = []
    (record,) = formats.read(save("a.apf.xml", apf), on_warning=warnings.append)
    assert len(record.document.mentions) == 3
    assert ['"E1-2"' in warning.message for warning in warnings] == [True]


def test_xml_expands_no_entity(save):
    save("a.sgm", "Ina")
    path = save("a.apf.xml", '<!DOCTYPE x [\n<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><x>&b;</x>')
    with pytest.raises(RcmError, match=r"a.apf.xml:2: .* entities are never expanded"):
        list(formats.read(path))


def test_xml_loads_no_dtd(save, load):
    save("a.sgm", "Ina")
    dtd = save("apf.dtd", '<!ATTLIST document DOCID CDATA "from-the-dtd">')
    apf = f'<!DOCTYPE source_file SYSTEM "{dtd}"><source_file><document/></source_file>'
    assert load("a.apf.xml", apf).document.id == "a"


def test_muc_has_heads_forward_links_and_bare_ampersands(samples):
    cafe, oar = formats.read(samples / "muc.sgml")
    assert words(cafe, cafe.document.mentions[0].head) == "Voss"
    assert "R&D & all" in cafe.document.text
    assert (oar.document.id, chains(oar)) == ("oar", [["Olle", "his"], ["his oar"]])


def test_gap_answers_become_chains_even_after_a_spreadsheet(samples, load):
    assert chains(list(formats.read(samples / "gap.tsv"))[1]) == [["Olle"], ["Kay", "He"]]
    header = "ID\tText\tPronoun\tPronoun offset\tA\tA_offset\tA-coref\tB\tB-offset\tB-coref\r\n"
    row = '1\t"Olle told Kay: ""Row!"" He did."\tHe\t22.0\tOlle\t0\tFalse\tKay\t10\tTrue\r\n'
    assert chains(load("saved.tsv", header + row)) == [["Olle"], ["Kay", "He"]]


def test_conll_parts_are_documents_and_openings_come_first(samples, load):
    ids = [record.document.id for record in formats.read(samples / "ontonotes.conll")]
    assert ids == ["nw/cafe", "nw/cafe_1"]
    assert chains(load("a.conll", "a\t(0\nb\t0)|(0\nc\t0)\n")) == [["a b c", "b"]]


def test_conllu_has_multiword_tokens_empty_nodes_and_gaps(samples):
    cafe, eels = formats.read(samples / "corefud.conllu")
    assert cafe.document.tokens.parent[:7] == [2, 0, -1, 4, 2, 2, 7]
    assert cafe.document.tokens.speaker == ["Olle"] * 6 + [""] * 4
    tokens, report = eels.document.tokens, eels.document.mentions[0]
    assert eels.document.text == "A report isn't out on eels\n\nFins glint"
    assert [words(eels, s) for s in zip(tokens.start, tokens.end, strict=True)] == tokens.word
    assert [words(eels, part) for part in report.extra["parts"]] == ["A report", "on eels"]
    assert words(eels, report.head) == "report"


def conllu(*rows):
    """From rows of id, word, head and MISC."""
    cells = (row.split() for row in rows)
    return "".join(f"{i}\t{w}\t_\t_\t_\t_\t{head}\t_\t_\t{misc}\n" for i, w, head, misc in cells)


def test_words_share_out_a_multiword_token_that_does_not_spell_them(load):
    rows = "1-2 del _ _", "1 de _ _", "2 el _ _", "3-4 à _ _", "3 a _ _", "4 a _ _", "5 x _ _"
    record = load("a.conllu", conllu(*rows))
    spans = zip(record.document.tokens.start, record.document.tokens.end, strict=True)
    assert [words(record, span) for span in spans] == ["de", "l", "à", "à", "x"]


@pytest.mark.parametrize(
    "data",
    [
        {"sentences": [["Ina", "ca", "n't", "find", "her", "e-mail"]]},
        {"tokens": [["Ina", "ca", "n't", "find", "her", "e-mail"]]},
        {"tokens": ["Ina", "ca", "n't", "find", "her", "e-mail"]},
        {
            "text": "Ina can't find her e-mail",
            "tokens": [["Ina", "ca", "n't", "find", "her", "e-mail"]],
        },
    ],
)
def test_own_tokens_are_kept(data, save, rcm):
    run = rcm("convert", save("a.jsonl", json.dumps(data)), "--to", "e2e")
    assert json.loads(run.out)["sentences"] == [["Ina", "ca", "n't", "find", "her", "e-mail"]]


def test_predictions_are_read_and_null_spans_are_not(load):
    data = {"sentences": [["Ina", "saw", "her"]], "clusters": [[[0, 0]], [[2, 2]]]}
    data["predicted_clusters"] = [[[0, 0], [2, 2]]]
    assert chains(load("a.jsonl", json.dumps(data))) == [["Ina", "her"]]
    data = {"text": "Ina’s  dog saw her .", "clusters": [[[0, 3], None, [None, None], [15, 18]]]}
    assert chains(load("a.jsonl", json.dumps(data))) == [["Ina", "her"]]


@pytest.mark.parametrize(
    ("text", "quoted", "right", "wrong", "hint"),
    [
        ("Ina left.\r\nShe ran.", "She", "11 14", "10 13", "CRLF line ending"),
        ("Ina left.\nShe ran.", "She", "10 13", "11 14", "the text has LF"),
        ("😀 Ina left.", "Ina", "2 5", "3 6", "UTF-16"),
        ("Cafe\u0301 Ina left.", "Ina", "6 9", "5 8", "NFC"),
    ],
)
def test_shifted_brat_offsets_get_their_likely_cause(text, quoted, right, wrong, hint, save, load):
    save("a.txt", text)
    record = load("a.ann", f"T1\tPER {right}\t{quoted}\n")
    assert [words(record, (m.start, m.end)) for m in record.document.mentions] == [quoted]
    with pytest.raises(RcmError, match=rf"a.ann:1: .*{hint}"):
        load("a.ann", f"T1\tPER {wrong}\t{quoted}\n")


def test_a_repeated_span_is_reported_with_its_document_and_line(save):
    lines = "#begin document (d); part 000\n" + "Ina\t(3)|(4)\n" * 11 + "#end document\n"
    warnings = []
    list(formats.read(save("a.conll", lines), on_warning=warnings.append))
    assert [warning.line for warning in warnings] == list(range(2, 13))
    assert all('document "d"' in warning.message for warning in warnings)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", conllu("1 a 2 _", "2 b 3 _", "3 c 2 _"), "the heads form a cycle"),
        ("a.conllu", conllu("1 a 0 _", "2 b 3 _"), '2: the head "3" is not in the sentence'),
        ("a.conllu", conllu("1 a 0 _", "1 b 0 _"), "2: expected word 2, not"),
        ("a.conllu", conllu("1-2 ab _ _", "1 a 0 _"), "1: the multiword token"),
        ("a.conllu", conllu("1 a 0 _", "2 b 1 Entity=(e1"), '2: the mention "(e1" is never closed'),
        ("a.conllu", "# newdoc\n1 a _ _ _ _ 0 _ _ _\n", "2: a word needs 10 columns"),
        ("a.conll", "#begin document\na\t-\n", '1: the document has no "#end document"'),
        ("a.conll", "a\t-\nb\t7)\n", '2: "7)" closes a mention that was never opened'),
        ("a.jsonl", '\n{"txt": "a"}', '2: the document has no "text"; it has "txt"'),
        ("a.jsonl", '{"text": "a", "mentions": [{"start": 0, "end": 2}]}', "lies outside the text"),
        ("a.jsonl", '{"text": "a", "relations": [{"type": "R", "arg1": "x"}]}', "no mention's id"),
        ("a.jsonl", '{"sentences": [["a"]], "subtoken_map": [0]}', "1: the document is in word"),
        ("a.jsonl", '{"sentences": [["a"]], "clusters": [[[0, 1]]]}', "end inclusive"),
        ("a.jsonl", '{"text": ' + "[" * 5000, "1: the JSON nests too deeply"),
        ("a.sgml", '<DOC>\n<COREF ID="1">a</DOC>', "2: <COREF> is never closed"),
        ("a.tsv", "ID\tPronoun-offset\n", "1: GAP needs the columns"),
        ("a.ann", "T1\tPER 0 1\ta\n", "1: this format needs the file a.txt beside it"),
        ("a.pdf", "%PDF", '1: the suffix ".pdf" does not tell the format'),
    ],
    ids=lambda value: value[:30],
)
def test_faults_are_located_and_named(name, content, message, load):
    with pytest.raises(RcmError, match=rf"{name}:.*{re.escape(message)}"):
        load(name, content)
