"""rcm convert: what is kept, and what is counted as lost."""

import json
from dataclasses import replace

import pytest

from rcm_rules import formats
from rcm_rules.core.document import Chains, Document, Mention, Record, Relation


def record(text, *spans, **more):
    """With one chain of the mentions, each given as the edges of its parts."""
    mentions = [Mention(f"m{n}", edges[0], edges[-1]) for n, edges in enumerate(spans)]
    for mention, edges in zip(mentions, spans, strict=True):
        if len(edges) > 2:
            mention.extra["parts"] = [list(edges[:2]), list(edges[2:])]
    chains = Chains({mention.id: "e" for mention in mentions})
    return Record(Document("d", text, mentions=mentions, **more), chains)


@pytest.fixture
def through(tmp_path):
    """A record after a stay in a format, and the losses."""

    def convert(record, format):
        losses = formats.convert([record], tmp_path / "out", format)
        return next(formats.read(tmp_path / "out", format)), losses

    return convert


def quoted(record):
    return [record.document.text[m.start : m.end] for m in record.document.mentions]


def test_losses_go_to_stderr_with_their_counts(rcm, samples):
    run = rcm("convert", samples / "brat.ann", "--to", "conll")
    assert (run.status, run.out.splitlines()[0]) == (0, "#begin document (brat); part 000")
    assert [" ".join(line.split()) for line in run.err.splitlines()[1:]] == [
        "1 documents' exact spacing",
        "1 events",
        "1 mention kinds",
        "4 mention types",
        "1 notes",
        "1 relations",
    ]


def test_conllu_is_copied_byte_for_byte(rcm, samples):
    path = samples / "corefud.conllu"
    assert rcm("convert", path, "--to", "conllu") == (0, path.read_text("utf-8"), "")


def test_gum_is_copied_byte_for_byte(rcm, corpora):
    paths = sorted((corpora / "en/gum/dev").iterdir())[::6]
    wanted = "".join(path.read_text("utf-8") for path in paths)
    assert rcm("convert", *paths, "--to", "conllu") == (0, wanted, "")


def test_a_response_changes_only_the_coreference_in_conllu(samples, tmp_path):
    def not_ours(path):
        rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        ours = ("Entity=", "Bridge=", "_")
        return [(r[:9], [i for i in r[-1].split("|") if not i.startswith(ours)]) for r in rows]

    source, out = samples / "corefud.conllu", tmp_path / "out.conllu"
    found = [Mention("m0", 0, 1)]
    responses = [
        Record(replace(r.document, mentions=found), layout=r.layout) for r in formats.read(source)
    ]
    formats.write(responses, out)
    assert not_ours(out) == not_ours(source)
    assert [quoted(back) for back in formats.read(out)] == [["Ina"], ["A"]]


def test_removing_what_a_bridge_points_to_leaves_no_dangling_link(samples, tmp_path):
    _, eels = formats.read(samples / "corefud.conllu")
    del eels.document.mentions[1]
    losses = formats.write([eels], out := tmp_path / "out.conllu")
    assert losses["Bridge and SplitAnte values"] == 1
    assert "Bridge" not in out.read_text("utf-8")
    assert quoted(next(formats.read(out))) == ["A report isn't out on eels", "Fins"]


def test_conll_keeps_its_other_columns(rcm, samples):
    path = samples / "ontonotes.conll"
    run = rcm("convert", path, "--to", "conll")
    before, after = (text.splitlines() for text in (path.read_text("utf-8"), run.out))
    assert [line.split()[:-1] for line in after] == [line.split()[:-1] for line in before]


def test_a_brat_span_over_a_line_break_is_one_line_with_two_fragments(through, tmp_path):
    back, _ = through(record("the harbour\r\nboard met", (0, 18)), "brat")
    assert (tmp_path / "out/d.ann").read_bytes() == b"T1\tMention 0 11;13 18\tthe harbour board\n"
    assert quoted(back) == ["the harbour\r\nboard"]


def test_brat_declares_every_label_that_it_uses(rcm, samples, tmp_path):
    rcm("convert", samples / "rcm.jsonl", "--to", "brat", "-o", tmp_path)
    lines = (tmp_path / "annotation.conf").read_text("utf-8").splitlines()
    assert [line.split()[0] for line in lines if line] == [
        *("[entities]", "Mention", "ORG", "PER"),
        *("[relations]", "EMP-ORG__Employ-Executive", "Coreference", "<OVERLAP>"),
        *("[events]", "[attributes]", "Kind"),
    ]


def test_brat_file_names_stay_inside_the_folder_and_apart(tmp_path):
    ids = ["../a", "A", "a", "b/c", "README", "d.txt"]
    formats.write([Record(Document(id, id)) for id in ids], tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(back.document.text for back in formats.read(tmp_path / "out")) == sorted(ids)


def test_a_relation_across_a_false_sentence_break_is_kept_or_counted(through, load):
    text, relations = "Dr. Voss of Orrin Inc. Europe", [Relation("EMP-ORG", "m0", "m1")]
    back, _ = through(record(text, (0, 8), (23, 29), relations=relations), "dygie")
    assert len(back.document.relations) == 1
    data = {"sentences": [["Voss"], ["Europe"]], "relations": [[[0, 0, 1, 1, "EMP-ORG"]], []]}
    _, losses = through(load("given.jsonl", json.dumps(data)), "dygie")
    assert losses["relations between sentences"] == 1


@pytest.mark.parametrize("format", ["jsonl", "conll", "conllu", "brat", "e2e", "dygie"])
def test_mentions_over_a_sentence_break_and_at_the_very_end_are_kept(format, through):
    back, _ = through(record("The aunt of Mr. Q. She thanked the mayor", (0, 22), (31, 40)), format)
    assert [words.replace(" ", "") for words in quoted(back)] == ["TheauntofMr.Q.She", "themayor"]


@pytest.mark.parametrize("format", ["jsonl", "fastcoref", "brat"])
def test_offsets_slice_the_original_text(format, through):
    back, _ = through(record("Ina  (b. 1970--) left. She’s", (0, 3), (23, 26)), format)
    assert (back.document.text, quoted(back)) == ("Ina  (b. 1970--) left. She’s", ["Ina", "She"])


@pytest.mark.parametrize("format", ["jsonl", "conllu", "brat", "conll", "e2e", "fastcoref"])
def test_a_discontinuous_mention_is_kept_or_counted(format, through):
    back, losses = through(record("a report came out on eels", (0, 8, 18, 25)), format)
    kept = back.document.mentions[0].extra.get("parts") == [[0, 8], [18, 25]]
    assert kept == (format in ("jsonl", "conllu", "brat"))
    assert losses["gaps in discontinuous mentions"] == (not kept)


@pytest.mark.parametrize("format", ["conll", "conllu", "brat", "e2e", "fastcoref", "dygie"])
def test_a_repeated_span_is_written_once_and_counted(format, through):
    back, losses = through(record("Ina saw her", (0, 3), (0, 3), (8, 11)), format)
    assert quoted(back) == ["Ina", "her"]
    assert [count for what, count in losses.items() if "as another" in what] == [1]


def test_discontinuous_mentions_with_the_same_bounds_clash_in_conll(through):
    _, losses = through(
        record("a report came out on eels", (0, 8, 18, 25), (0, 1, 21, 25)), "conll"
    )
    assert losses["mentions on the same tokens as another"] == 1


@pytest.mark.parametrize(
    "format", ["jsonl", "conll", "conllu", "brat", "e2e", "fastcoref", "dygie"]
)
@pytest.mark.parametrize("text", ["", " \n\n", "Rain."])
def test_a_document_without_words_or_mentions_is_still_a_document(format, text, through):
    back, _ = through(record(text), format)
    assert (back.document.id, back.document.mentions or []) == ("d", [])


def test_an_unknown_format_gets_a_suggestion(rcm, samples):
    run = rcm("convert", samples / "rcm.jsonl", "--to", "conlu")
    assert (run.status, run.out) == (2, "")
    assert 'did you mean "conllu"' in run.err
