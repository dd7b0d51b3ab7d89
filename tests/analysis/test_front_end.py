from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules.analysis.nymble import FrontEnd, embedded, states
from rcm_rules.analysis.nymble.postprocessing import mend
from rcm_rules.analysis.nymble.words import Chunk
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.errors import RcmError
from rcm_rules.formats.words import joined
from rcm_rules.languages.en.analyser import EnglishAnalyser

TAGS = {"说": "VERB", "在": "ADP", "。": "PUNCT", "他": "PRON", "记者": "NOUN", "工作": "VERB"}


def chinese(person, place):
    words = [person, "说", "他", "在", place, "工作", "。", "记者", "说", "。"]
    text, tokens = joined([words[:7], words[7:]])
    tokens = replace(tokens, upos=[TAGS.get(word, "PROPN") for word in words])
    marked = {0: ("name", "PER"), 2: ("pronoun", "PER"), 4: ("name", "GPE"), 7: ("nominal", "PER")}
    spans = list(zip(tokens.start, tokens.end, strict=True))
    mentions = [Mention(f"m{i}", *spans[i], spans[i], *labels) for i, labels in marked.items()]
    return Document("d", text, tokens, mentions)


def found(front_end, document):
    [mentions] = front_end.find([document])
    return [(document.text[m.start : m.end], m.kind, m.type) for m in mentions]


@pytest.fixture(scope="module")
def trained():
    pairs = zip(["王明", "李华", "张伟", "刘洋"], ["北京", "上海", "广州", "成都"], strict=True)
    return FrontEnd.train([chinese(*pair) for pair in pairs] * 3)


def test_unseen_names_are_typed_by_their_neighbours_in_any_language(trained):
    assert found(trained, chinese("陈静", "杭城")) == [
        ("陈静", "name", "PER"),
        ("他", "pronoun", "PER"),
        ("杭城", "name", "GPE"),
        ("记者", "nominal", "PER"),
    ]


def test_a_saved_front_end_finds_the_same(trained, tmp_path):
    trained.save(tmp_path)
    document = chinese("陈静", "杭城")
    assert found(FrontEnd.load(tmp_path), document) == found(trained, document)


def test_a_corpus_without_mentions_is_refused():
    with pytest.raises(RcmError, match="no mentions"):
        FrontEnd.train([replace(chinese("王明", "北京"), mentions=[])])


def test_a_surname_and_an_untagged_repeat_follow_the_full_name():
    _, tokens = joined([["Ina", "Voss", "left"], ["Voss", "wept"], ["Ina", "Voss", "ran"]])
    names = mend(tokens, [Chunk(0, 2, "PER"), Chunk(3, 4, "GPE")])
    assert names == [Chunk(0, 2, "PER"), Chunk(3, 4, "PER"), Chunk(5, 7, "PER")]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), st.integers(0, 1))))
def test_names_survive_the_trip_through_legal_states(layout):
    families, names, stop = [states.Family("PER"), states.Family("ORG")], [], 0
    for gap, length, family in layout:
        names.append((stop + gap, stop := stop + gap + length, family))
    path, edge = states.encode(stop + 1, names), states.count(families)
    assert states.legal(families)[[edge, *path], [*path, edge]].all()
    assert states.decode(path, 0, families) == [(a, b, families[f].type) for a, b, f in names]


def test_the_embedded_front_end_reads_english():
    [document] = EnglishAnalyser().analyse([Document("d", "John Smith met her husband in Paris.")])
    assert found(embedded(), document) == [
        ("John Smith", "name", "person"),
        ("her husband", "nominal", "person"),
        ("her", "pronoun", "person"),
        ("Paris", "name", "place"),
    ]


@given(st.text())
def test_any_text_gives_heads_inside_their_mentions(text):
    [mentions] = embedded().find(EnglishAnalyser().analyse([Document("d", text)]))
    assert all(m.start <= m.head[0] < m.head[1] == m.end for m in mentions)
