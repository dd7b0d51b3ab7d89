from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules.languages.en.lemmas import Lemmatiser
from rcm_rules.languages.en.sentences import Gap, gaps_before
from rcm_rules.languages.en.tokeniser import tokenise


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, won’t and cannot.", "I ca n't , wo n’t and can not ."),
        ("Ina’s dogs' O'Neill's", "Ina ’s dogs ' O'Neill 's"),
        ("a 10-year-old non-profit co-founder", "a 10 - year - old non-profit co-founder"),
        (
            "Dr. J. Voss of Orrin Inc.'s U.S.-led unit",
            "Dr. J. Voss of Orrin Inc. 's U.S. - led unit",
        ),
        ("No. 5 said no.", "No. 5 said no ."),
        ("$5,000.50 (3.5%) at 9:30", "$ 5,000.50 ( 3.5 % ) at 9:30"),
        (
            "See https://a.example/b?c=1, or bo@a.example.",
            "See https://a.example/b?c=1 , or bo@a.example .",
        ),
        ("“Wait...”—AT&T", "“ Wait ... ” — AT&T"),
        ("ok👍🏽👩‍👩‍👧🇫🇷", "ok 👍🏽 👩‍👩‍👧 🇫🇷"),
        ("\ufeffcafe\u0301\u00a0ouvert\x00", "cafe\u0301 ouvert"),
    ],
)
def test_tokens(text, words):
    assert tokenise(text)[0] == words.split()


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("an't.-@ \n’5")))
def test_tokens_cover_all_that_is_visible(text):
    words, starts, ends = tokenise(text)
    assert all(words)
    assert words == [text[a:b] for a, b in zip(starts, ends, strict=True)]
    for (_, end), (start, _) in pairwise([(0, 0), *zip(starts, ends, strict=True), (len(text), 0)]):
        assert end <= start
        assert regex.fullmatch(r"[\p{Z}\p{Cc}\p{Cf}]*", text[end:start])


@pytest.mark.parametrize("unit", ["a", "1", "a.", "1,", "a-", "a'", "www.", "a@", "word "])
def test_long_runs_lose_nothing(unit):
    text = unit * (50_000 // len(unit))
    assert "".join(tokenise(text)[0]) == text.replace(" ", "")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_gaps_tell_a_heading_from_a_wrapped_line(newline):
    lines = ["Ferry sold", "The council sold the last of its ferries to", "Orrin.", " ", "Ends"]
    text = newline.join(lines)
    words, starts, ends = tokenise(text)
    gaps = dict(zip(words, gaps_before(text, starts, ends), strict=True))
    assert [gaps[word] for word in ("The", "council", "Orrin", ".", "Ends")] == [
        *(Gap.SHORT_LINE, Gap.SPACE, Gap.FULL_LINE, Gap.NOTHING, Gap.PARAGRAPH)
    ]


@pytest.mark.parametrize(
    ("word", "xpos", "lemma"),
    [
        ("Companies", "NNS", "company"),
        ("movies", "NNS", "movie"),
        ("churches", "NNS", "church"),
        ("spokesmen", "NNS", "spokesman"),
        ("children", "NNS", "child"),
        ("Democrats", "NNPS", "Democrat"),
        ("Athens", "NNP", "Athens"),
        ("hoped", "VBD", "hope"),
        ("hopping", "VBG", "hop"),
        ("authorised", "VBN", "authorise"),
        ("went", "VBD", "go"),
        ("fled", "VBD", "flee"),
    ],
)
def test_lemmas(word, xpos, lemma):
    ranks = {known: rank for rank, known in enumerate(["company", "movie", "hop", "hope"])}
    assert Lemmatiser({"went VBD": "go"}, ranks).lemma(word, xpos) == lemma
