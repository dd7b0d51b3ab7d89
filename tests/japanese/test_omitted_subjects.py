import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcm_rules
from rcm_rules.core.document import Document, Record
from rcm_rules.formats import read
from rcm_rules.languages.ja.parsing import LONGEST, pieces
from rcm_rules.languages.ja.selection import log_likelihood_ratios
from rcm_rules.scoring import score

TEXT = "山田花子は日本の陶芸家である。京都で工房を営んでいる。"
pytestmark = pytest.mark.usefixtures("japanese")


def subjects(result):
    """By predicate, the first mention of its subject's entity."""
    first = {}
    for mention in result.mentions:
        first.setdefault(result.chains.entity[mention.id], result.words(mention))
    return {
        result.text[start:end]: first.get(result.chains.entity.get(to))
        for (start, end), to in result.chains.zeros.items()
    }


def test_raw_text(japanese):
    result = japanese(TEXT)
    assert subjects(result) == {"営んでいる": "山田花子"}
    assert "工房を[山田花子が]営んでいる" in result.resolved_text()
    assert {mention.kind for mention in result.mentions} == {"name", "nominal"}


def test_given_words_are_kept_however_ginza_cuts_them(japanese):
    words = [
        ["山田花子", "は", "陶", "芸家", "で", "ある", "。"],
        ["工房", "を", "営んでいる", "。"],
    ]
    result = japanese(words)
    assert result.document.tokens.word == [*words[0], *words[1]]
    assert subjects(result) == {"営んでいる": "山田花子"}


def test_knp_without_tags(rcm, knp):
    bare = knp(lambda text: re.sub("<rel [^>]*>", "", text), "bare.knp")
    status, out, _ = rcm("resolve", bare, "--lang", "ja")
    found = subjects(rcm_rules.Result.from_dict(json.loads(out)))
    assert status == 0
    assert found["生まれ"] == found["設立した"] == "花子"


def test_a_given_first_pass_keeps_its_omitted_subjects(knp):
    key = next(read(knp()))
    result = rcm_rules.load(lang="ja", first_pass="given", rescore=False)(key)
    assert result.chains.zeros == key.chains.zeros


def test_given_predicates_are_used_unless_mentions_are_to_be_found(japanese):
    data = {"text": TEXT, "zeros": []}
    assert subjects(japanese(data)) == {}
    assert "営んでいる" in subjects(rcm_rules.load(lang="ja", mentions="found")(data))


def test_a_rule_places_an_omitted_subject_and_joins_no_entities(tmp_path):
    path = tmp_path / "own.rcm"
    path.write_text('rule r: when omitted and antecedent.category == "place" then always', "utf-8")
    result = rcm_rules.load(lang="ja", rules=path)(TEXT)
    assert subjects(result) == {"営んでいる": "京都"}
    assert not any("日本" in map(result.words, cluster) for cluster in result.clusters())


def test_explain_shows_an_omitted_subject(rcm, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    assert "∅" in rcm("explain", tmp_path / "a.txt", "--lang", "ja").out


def listed(japanese, text):
    """For the last anaphor: each candidate's slot in the list, and the preferred one."""
    zero = {"start": text.rindex("帰った"), "end": len(text) - 1}
    pairs = japanese.outcome([rcm_rules.resolver.as_record({"text": text, "zeros": [zero]})]).pairs
    table, rows = pairs.mentions, np.flatnonzero(pairs.anaphor == pairs.anaphor[-1])
    words = [table.vocabulary.strings[code] for code in table["text"][pairs.antecedent[rows]]]
    preferred = words[pairs.column("srl_preferred")[rows].argmax()]
    return dict(zip(words, pairs.column("srl_order")[rows].tolist(), strict=True)), preferred


def test_the_salience_reference_list_keeps_the_latest_for_each_particle(japanese):
    slots, preferred = listed(japanese, "兄は本を読んだ。犬が吠えた。妹は母に皿を渡した。帰った。")
    assert slots == {"兄": 6, "本": 6, "犬": 2, "妹": 1, "母": 3, "皿": 4}
    assert preferred == "妹"


def test_a_quotation_leaves_the_list_outside_it_alone(japanese):
    assert listed(japanese, "兄は「妹は眠い」と言った。帰った。") == ({"兄": 1, "妹": 6}, "兄")


def test_the_log_likelihood_ratio():
    ratios = log_likelihood_ratios(np.array([[10.0, 0], [0, 10]]))
    assert ratios == pytest.approx(40 * np.log(2) * np.array([[1, -1], [-1, 1]]))
    assert log_likelihood_ratios(np.array([[2.0, 4], [3, 6]])) == pytest.approx(0)


@given(st.lists(st.sampled_from(["あ" * 700, "い" * 40, "。", "\n", " ", "\r\n"]), max_size=12))
def test_pieces_fit_the_analyser_and_lose_only_spaces(parts):
    text = "".join(parts)
    cut = [text[start:end] for start, end in pieces(text)]
    assert all(len(piece) <= LONGEST for piece in cut)
    assert "".join("".join(cut).split()) == "".join(text.split())


def test_a_line_beyond_the_input_limit(japanese):
    text = "あ" + "\u3000" * 17_000 + TEXT
    assert len(text.encode()) > 49_149
    assert "営んでいる" in subjects(japanese(text))


@settings(max_examples=25)
@given(st.lists(st.sampled_from([*"彼はが「」。、 \n\r\t\0😀ｱ㍿a", "走った", "東京", "\ud800"])))
def test_offsets_hold_on_odd_text(japanese, parts):
    result = japanese("".join(parts))
    tokens = result.document.tokens
    assert [result.text[a:b] for a, b in zip(tokens.start, tokens.end, strict=True)] == tokens.word
    assert set(result.chains.zeros.values()) <= {None, *(m.id for m in result.mentions)}


def test_wac_dev_without_its_labels(japanese, corpora):
    key = list(read(corpora / "ja/wac/dev"))
    bare = [Record(Document(r.document.id, r.document.text, r.document.tokens)) for r in key]
    assert score(key, japanese.pipe(bare), match="head").zeros.f1 > 0.55


def test_the_detector_spreads_all_its_belief(japanese):
    tokens = japanese(TEXT + "山田花子は京都に住む。毎日働く。").document.tokens
    _, reading = japanese.engine.model.language.analyser.reading(tokens)
    assert [sum(place) for place in reading.places.values()] == pytest.approx([1] * 4)
    head = max(reading.subjects)
    shares = reading.subjects[head]
    assert all(noun < head for noun in shares)
    # Both uses of the name, and its definition, hold one share between them.
    title = [share for noun, share in shares.items() if tokens.word[noun][-1] in "子家"]
    assert len(title) == 3
    assert len(set(title)) == 1
    assert title[0] > 0.5


@pytest.mark.parametrize("text", ["走った。", "東京。", "。"])
def test_a_text_without_a_noun_or_a_predicate(japanese, text):
    assert not any(japanese(text).chains.zeros.values())


def test_an_entity_beside_the_predicate(japanese):
    text = "山田花子は陶芸家である。山田花子は京都で働く。"
    zero = {"start": text.index("働く"), "end": len(text) - 1}
    pairs = japanese.outcome([rcm_rules.resolver.as_record({"text": text, "zeros": [zero]})]).pairs
    table = pairs.mentions
    beside = pairs.column("entity_beside")
    assert table.equals("kind", "zero")[pairs.anaphor[beside]].all()
    assert 0 in pairs.antecedent[beside]  # only its later mention depends on the predicate
