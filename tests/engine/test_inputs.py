"""Ordinary hard inputs, as people send them to `rcm resolve` and `load()`."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import clusters, partition, scene

import rcm_rules
from rcm_rules import RcmError, Result, formats, output
from rcm_rules.core.resources import MODELS
from rcm_rules.formats.table import names

KILN = "Mary Smith, the president of Norway, has a kiln. She fires it."


@pytest.fixture(scope="module")
def resolver():
    return rcm_rules.load()


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(MODELS / "en", tmp_path / "m", ignore=shutil.ignore_patterns("folds"))


def check_shape(result, text):
    data = result.to_dict()
    assert data["text"] == text
    ids = {mention["id"] for mention in data["mentions"]}
    assert len(ids) == len(data["mentions"])
    for mention in data["mentions"]:
        start, end = mention["head"]
        assert 0 <= mention["start"] <= start < end <= mention["end"] <= len(text)
        assert mention["kind"] in ("name", "nominal", "pronoun")
        assert mention.get("antecedent", mention["id"]) in ids
    assert {m["entity"] for m in data["mentions"]} == {e["id"] for e in data["entities"]}
    assert Result.from_dict(json.loads(json.dumps(data))).to_dict() == data


def test_a_name_links_across_600_mentions(resolver):
    result = resolver(f"Mary Smith chairs a bank. {'The rain fell. ' * 600}Mary Smith resigned.")
    assert len(result.mentions) > 600
    assert ["Mary Smith", "Mary Smith"] in clusters(result)


def test_a_model_holds_only_data_that_no_library_version_changes(resolver, model):
    assert {path.suffix for path in model.rglob("*.*")} <= {".json", ".npz", ".rcm"}
    assert rcm_rules.load(model)(KILN).links == resolver(KILN).links


def test_a_model_from_the_future_gets_one_clear_line(rcm, save, model):
    settings = json.loads((model / "model.json").read_text()) | {"format_version": 999}
    (model / "model.json").write_text(json.dumps(settings))
    status, _, err = rcm("resolve", save("a.txt", KILN), "--model", model)
    assert (status, err.count("\n")) == (2, 1)
    assert "model.json:1: the model has format version 999" in err


@pytest.mark.parametrize("name", ["model.json", "first-pass.json", "first-pass.npz"])
def test_a_model_cut_in_half_gets_one_clear_line(rcm, save, model, name):
    whole = (model / name).read_bytes()
    (model / name).write_bytes(whole[: len(whole) // 2])
    status, _, err = rcm("resolve", save("a.txt", KILN), "--model", model)
    assert (status, err.count("\n")) == (2, 1)
    assert f"{name}:1: the model file is damaged" in err


def test_a_result_can_be_saved_and_loaded(resolver):
    result = resolver("Ina has a kiln. She fires it.")
    loaded = Result.from_dict(json.loads(json.dumps(result.to_dict())))
    assert (loaded.mentions, loaded.chains) == (result.mentions, result.chains)
    assert loaded.links


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ina  (b. 1970--) left.", "Ina"),
        ("Ina’s  dog saw her .", "Ina’s  dog"),
        ("😀 Ina left.\r\nShe ran.", "She"),
        ("İstanbul\tis big.\u00a0It is old.", "It"),
        ("She thanked the mayor", "the mayor"),
        ("lol @ina. her", "her"),
    ],
)
def test_offsets_slice_the_original_text(resolver, text, words):
    result = resolver(text)
    check_shape(result, text)
    assert words in map(result.words, result.mentions)
    assert result.resolved_text()


PIECES = ["Ina", "She", "her", "the mayor", "of", "said", "'s", "I", '"', "“", ".", ",", "(", "-"]
PIECES += [" ", " ", " ", "\n", "\r\n\r\n", "\0", "\u200b", "\ufeff", "😀", "\ud83d", "İ", "3.5"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_well_formed_result(resolver, text):
    check_shape(resolver(text), text)


@given(st.lists(st.tuples(st.integers(0, len(KILN) - 1), st.integers(1, 30)), max_size=8))
def test_any_given_spans_come_back_exactly(resolver, drawn):
    spans = [
        (f"x{i}", start, min(start + size, len(KILN))) for i, (start, size) in enumerate(drawn)
    ]
    mentions = [dict(zip(("id", "start", "end"), span, strict=True)) for span in spans]
    result = resolver({"text": KILN, "mentions": mentions})
    check_shape(result, KILN)
    assert [(m.id, m.start, m.end) for m in result.mentions] == spans


@pytest.mark.parametrize("text", ["", " \n\t", "..."])
def test_a_text_with_no_mentions_gives_empty_results(resolve, save, text):
    (data,) = resolve(save("a.txt", text))
    assert (data["text"], data["mentions"], data["entities"]) == (text, [], [])


def test_an_empty_stream_gives_nothing(resolver):
    assert list(resolver.pipe([])) == []


def test_own_tokens_are_kept_and_indexed(resolver):
    tokens = ["Ina", "ca", "n't", "find", "her", "e-mail"]
    result = resolver([tokens])
    assert result.document.tokens.word == tokens
    assert {(0, 1), (4, 5), (4, 6)} <= set(map(result.token_span, result.mentions))
    assert len(result.to_dict()["tokens"][0]) == 6


def test_one_list_of_tokens_is_split_into_sentences(resolver):
    assert resolver(["Ina", "left", ".", "She", "ran"]).document.tokens.sentence == [0, 0, 0, 1, 1]


def test_a_mention_may_cross_a_sentence_break(resolver):
    data = scene("[The aunt of Mr. Q. She] is ninety. [She] rows.")
    data["tokens"] = [["The", "aunt", "of", "Mr."], ["Q.", "She", "is", "ninety", "."]]
    data["tokens"].append(["She", "rows", "."])
    result = resolver(data)
    check_shape(result, data["text"])
    assert list(map(result.words, result.mentions)) == ["The aunt of Mr. Q. She", "She"]


def test_a_dangling_pronoun_is_a_singleton(resolver):
    result = resolver("... her")
    assert [list(map(result.words, c)) for c in result.clusters(singletons=True)] == [["her"]]


def test_singletons_can_be_left_out(resolve, save):
    path = save("a.txt", "Mary saw a heron. She smiled.")
    (whole,), (linked,) = resolve(path), resolve(path, "--no-singletons")
    assert partition(linked) == {group for group in partition(whole) if len(group) > 1}
    assert (len(whole["entities"]), len(linked["entities"])) == (2, 1)


def test_a_higher_threshold_only_takes_links_away(news):
    texts = [document["text"] for document in news[:4]]
    linked = []
    for threshold in (0.05, 0.5, 0.95):
        results = list(rcm_rules.load(threshold=threshold, rescore=False).pipe(texts))
        assert all(link.score >= threshold for r in results for link in r.links.values())
        linked.append({(r.document.id, id) for r in results for id in r.links})
    assert linked[0] > linked[1] > linked[2]


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (b"Ina left.", "not bytes"),
        ([["Ina", ""]], "none blank"),
        (["Ina left.", "Olle ran."], "use pipe"),
        ({"txt": "Ina left."}, 'did you mean "text"'),
        ("王芳走了。", "use --lang zh"),
    ],
)
def test_a_bad_item_is_named_and_a_stream_can_keep_the_rest(resolver, item, message):
    with pytest.raises(RcmError, match=message):
        resolver(item)
    with pytest.raises(RcmError, match=r'^(item 1:|document "1")'):
        list(resolver.pipe([KILN, item]))
    errors = []
    results = resolver.pipe([KILN, item, KILN], on_error=errors.append)
    assert [result.document.id for result in results] == ["0", "2"]
    assert len(errors) == 1


@pytest.mark.parametrize("one", [KILN, {"text": KILN}])
def test_pipe_refuses_a_single_document(resolver, one):
    with pytest.raises(RcmError, match="many documents"):
        resolver.pipe(one)


def test_a_run_that_resolves_nothing_keeps_the_earlier_output(rcm, save):
    earlier = save("out.jsonl", "earlier")
    assert rcm("resolve", save("a.txt", KILN), "--mentions", "given", "-o", earlier).status == 2
    assert earlier.read_text() == "earlier"


@pytest.mark.parametrize("format", [name for name in names("writer") if name != "gap"])
def test_every_format_carries_the_entities(rcm, save, resolver, tmp_path, format):
    target = tmp_path / "out"
    assert rcm("resolve", save("a.txt", KILN), "--to", format, "-o", target).status == 0
    (record,) = formats.read(target, format)
    written, expected = (
        [["".join(words.split()) for words in cluster] for cluster in clusters(result)]
        for result in (Result(record.document, record.chains), resolver(KILN))
    )
    assert written == expected != []


def test_gap_gets_its_answers(rcm, save):
    header = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    row = "g1\tMary met John. She smiled.\tShe\t15\tMary\t0\tFALSE\tJohn\t9\tTRUE\t-\n"
    status, out, _ = rcm("resolve", save("a.tsv", header + row), "--to", "gap")
    assert (status, [w for w in out.split() if w in ("TRUE", "FALSE")]) == (0, ["TRUE", "FALSE"])


@pytest.mark.parametrize("view", output.VIEWS)
def test_every_view_shows_the_entity(rcm, save, view):
    shown = {"terminal": "[She]₁", "html": "<!doctype html>", "text": "Mary Smith fires"}
    shown |= {"rewritten": "Mary Smith fires", "triples": '"subject_name": "Mary Smith"'}
    status, out, _ = rcm("resolve", save("a.txt", KILN), "--to", view)
    assert status == 0
    assert shown[view].lower() in out.lower()


def test_a_misspelt_format_gets_a_suggestion(rcm, save):
    for typed, meant in (("conlu", "conllu"), ("tripples", "triples")):
        assert f'did you mean "{meant}"' in rcm("resolve", save("a.txt", KILN), "--to", typed).err


@pytest.mark.parametrize("text", ["  ", "\n", "\u200b", "\x00"])
def test_mentions_without_words_are_refused(resolver, text):
    with pytest.raises(RcmError, match="has mentions but no words"):
        resolver({"text": text, "mentions": [{"start": 0, "end": 1}]})


def test_the_output_never_replaces_an_input(rcm, save):
    path = save("story.txt", "Mary left. She ran.")
    status, _, err = rcm("resolve", path, "-o", path)
    assert (status, path.read_text()) == (2, "Mary left. She ran.")
    assert "also an input" in err
