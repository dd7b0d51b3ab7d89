import copy
import textwrap
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rcm_rules.core.document import KINDS, Document, Mention
from rcm_rules.core.errors import RcmError
from rcm_rules.core.heads import head_token
from rcm_rules.formats import read
from rcm_rules.formats.words import joined, sentence_ranges
from rcm_rules.languages.en.analyser import EnglishAnalyser
from rcm_rules.languages.en.parser import trees
from rcm_rules.languages.en.sentences import LONGEST_SENTENCE

ANALYSER = EnglishAnalyser()
NEWS = (
    "Egyptian President Hosni Mubarak met the governor of the Bank of England in London on "
    "Tuesday. It is clear that he wanted a loan. Maria Lopez, a spokeswoman who works for the "
    "bank, said that her husband was arrested by the police."
)
PIECES = [*NEWS.split(" "), " ", " ", " ", "\n", "\r\n\r\n", ".", "“", "’s", "😀", "\ud800", "東京"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map(" ".join) | st.text()


def analysed(text, **given):
    return ANALYSER.analyse([Document("d", text, **given)])[0]


def sentences(text):
    t = analysed(text).tokens
    return [" ".join(text[t.start[r[0]] : t.end[r[-1]]].split()) for r in sentence_ranges(t)]


def assert_tree(parent, rows):
    assert sum(parent[i] == -1 for i in rows) == 1
    for word in rows:
        for _ in rows:
            assert word in rows
            if (word := parent[word]) == -1:
                break
        assert word == -1


def assert_complete(document):
    tokens = document.tokens
    for column in (tokens.lemma, tokens.upos, tokens.xpos, tokens.parent, tokens.deprel):
        assert len(column) == len(tokens)
    for rows in sentence_ranges(tokens):
        assert_tree(tokens.parent, rows)
    assert [d == "root" for d in tokens.deprel] == [p == -1 for p in tokens.parent]
    for mention in document.mentions:
        assert mention.start <= mention.head[0] < mention.head[1] <= mention.end
        assert mention.kind in KINDS
        assert mention.type


def test_mentions_in_news():
    found = {
        NEWS[m.start : m.end]: (NEWS[slice(*m.head)], m.kind, m.type)
        for m in analysed(NEWS).mentions
    }
    expected = {
        "Egyptian President Hosni Mubarak": ("Hosni Mubarak", "name", "PER"),
        "the governor of the Bank of England": ("governor", "nominal", "PER"),
        "the Bank of England": ("Bank of England", "name", "ORG"),
        "London": ("London", "name", "GPE"),
        "Tuesday": ("Tuesday", "name", "TIME"),
        "he": ("he", "pronoun", "PER"),
        "her": ("her", "pronoun", "PER"),
        "her husband": ("husband", "nominal", "PER"),
    }
    assert {text: found.get(text) for text in expected} == expected
    assert "who" not in found


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("Australian captain Ricky Ponting", "Ricky Ponting"),
        ("Sen. John McCain", "John McCain"),
        ("Pentagon spokesperson Lawrence T. DiRita", "Lawrence T. DiRita"),
        ("Microsoft founder Bill Gates", "Bill Gates"),
    ],
)
def test_a_title_belongs_to_the_mention_of_its_name(phrase, name):
    text = f"The claim was disputed by {phrase}."
    document = analysed(text)
    assert_complete(document)
    [mention] = [m for m in document.mentions if text[m.start : m.end] == phrase]
    assert (text[slice(*mention.head)], mention.kind, mention.type) == (name, "name", "PER")


def test_word_lists_and_syntax_weigh_in_on_types():
    text = "Airbus chief executive Ina Voss crossed the river to the airport in Lyon."
    found = {text[slice(*m.head)]: m.type for m in analysed(text).mentions}
    assert (
        found.items() >= {"Airbus": "ORG", "river": "LOC", "airport": "FAC", "Lyon": "GPE"}.items()
    )


def test_syntax_in_news():
    t = analysed(NEWS).tokens
    assert set(zip(t.word, t.deprel, (t.word[p] for p in t.parent), strict=True)) >= {
        ("Mubarak", "flat", "Hosni"),
        ("It", "expl", "clear"),
        ("is", "cop", "clear"),
        ("spokeswoman", "appos", "Maria"),
        ("works", "acl:relcl", "spokeswoman"),
        ("her", "nmod:poss", "husband"),
        ("husband", "nsubj:pass", "arrested"),
        ("police", "obl:agent", "arrested"),
    }


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [45, 60, 72, 80, 1000])
def test_a_headline_ends_a_sentence_and_a_hard_wrap_does_not(width, newline):
    text = newline.join(["Bank agrees to new loan", *textwrap.wrap(NEWS, width)])
    assert sentences(text) == ["Bank agrees to new loan", *sentences(NEWS)]
    assert len(sentences(NEWS)) == 3


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Voss met Sen. J. Hale at 9 a.m. on Monday.", "They talked."],
        ["“Is it over?” she asked.", "“No.”", "He left."],
        ["The firm moved to the U.S.", "It now employs 40 people."],
        ["The U.S. Army bought trucks from Orrin Corp. last year.", "They broke down."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_blank_line_always_ends_a_sentence():
    assert sentences("She met the\n \nmayor") == ["She met the", "mayor"]


@given(TEXTS)
def test_any_text_gets_a_whole_analysis(text):
    document = analysed(text)
    assert_complete(document)
    spans = [(m.start, -m.end) for m in document.mentions]
    assert spans == sorted(set(spans))
    assert [m.id for m in document.mentions] == [f"m{i}" for i in range(len(spans))]
    for a, b in combinations(document.mentions, 2):
        assert not a.start < b.start < a.end < b.end


def test_a_text_without_full_stops_is_cut_into_sentences():
    document = analysed("the ferry and the harbour " * 4000)
    assert_complete(document)
    assert max(Counter(document.tokens.sentence).values()) <= LONGEST_SENTENCE


@pytest.mark.parametrize(
    "words", [["Ina", "can't", "visit", "New York"], ["and", "so", "on"] * 201]
)
def test_given_tokens_are_kept(words):
    text, tokens = joined([words, ["She", "left"]])
    document = analysed(text, tokens=tokens)
    assert_complete(document)
    assert (document.tokens.word, document.tokens.sentence) == (tokens.word, tokens.sentence)
    assert tokens.upos is None


def test_given_syntax_is_kept():
    text, tokens = joined([["Ina", "runs", "Orrin"]])
    tokens = replace(tokens, upos=["X", "X", "X"], parent=[-1, 0, 1], deprel=["root", "a", "b"])
    after = analysed(text, tokens=tokens).tokens
    assert (after.upos, after.parent, after.deprel) == (tokens.upos, tokens.parent, tokens.deprel)
    assert after.lemma == ["Ina", "run", "Orrin"]


@given(st.sampled_from([NEWS, "  ", "a"]), st.data())
def test_given_mentions_keep_what_they_have(text, data):
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    mentions = [Mention(f"x{i}", *span) for i, span in enumerate(data.draw(st.lists(edges)))]
    mentions.append(Mention("full", 0, 1, (0, 1), "pronoun", "ship"))
    before = copy.deepcopy(mentions)
    document = analysed(text, mentions=mentions)
    assert_complete(document)
    assert mentions == before
    assert [(m.id, m.start, m.end) for m in document.mentions] == [
        (m.id, m.start, m.end) for m in before
    ]
    assert document.mentions[-1] == before[-1]


def test_an_empty_list_of_mentions_stays_empty():
    assert analysed(NEWS, mentions=[]).mentions == []


def test_weights_are_read_only_when_something_is_missing(tmp_path):
    complete, without_weights = analysed(NEWS), EnglishAnalyser(tmp_path)
    assert without_weights.analyse([complete]) == [complete]
    with pytest.raises(RcmError, match="missing"):
        without_weights.analyse([Document("d", NEWS)])


def test_a_batch_gives_what_each_document_gives_alone():
    documents = [Document("a", NEWS), Document("b", ""), analysed("Ina left."), Document("c", "Hi")]
    assert ANALYSER.analyse(documents) == [ANALYSER.analyse([d])[0] for d in documents]


@given(arrays(np.float32, (3, 7, 7), elements=st.integers(-9, 9)))
def test_any_scores_give_trees(scores):
    lengths = np.array([7, 4, 1])
    scores = np.where(np.arange(7) < lengths[:, None, None], scores, -1e4)
    for parents, length in zip(trees(scores, lengths), lengths, strict=True):
        assert_tree([-1 if p == i else p for i, p in enumerate(parents)], range(length))


def test_vectors():
    vectors = ANALYSER.vectors(["Company", "firm", "banana", "", "zxqv😀", "New York"])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    assert ANALYSER.vectors([]).shape == (0, vectors.shape[1])


def test_most_heads_of_mentions_in_unseen_news_are_found(corpora):
    def heads(document):
        t = document.tokens
        return {t.start[head_token(t, *(m.head or (m.start, m.end)))] for m in document.mentions}

    for record in read(sorted((corpora / "en/gum/dev").glob("*_news_*"))):
        true, found = heads(record.document), heads(analysed(record.document.text))
        assert 2 * len(true & found) / (len(true) + len(found)) > 0.88
