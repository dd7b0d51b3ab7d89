from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules.core.document import Document, Mention
from rcm_rules.core.heads import head_token, token_range, with_heads
from rcm_rules.formats.words import joined


def parsed(words):
    """A document from words written as form/UPOS/parent/deprel, with parents counted from 1."""
    word, upos, parent, deprel = zip(*(w.split("/") for w in words.split()), strict=True)
    text, tokens = joined([word])
    parents = [int(p) - 1 for p in parent]
    tokens = replace(tokens, upos=list(upos), parent=parents, deprel=list(deprel))
    return Document("d", text, tokens, [Mention("m0", 0, len(text))])


PRESIDENT = parsed(
    "Egyptian/ADJ/2/amod President/PROPN/3/nmod:desc Hosni/PROPN/0/root Mubarak/PROPN/3/flat"
)
BANK = parsed("the/DET/2/det Bank/PROPN/0/root of/ADP/4/case England/PROPN/2/nmod")
PHRASES = [
    (PRESIDENT, "Hosni Mubarak", "name"),
    (BANK, "Bank of England", "name"),
    (
        parsed("The/DET/4/det New/ADJ/3/amod York/PROPN/4/compound Times/PROPN/0/root"),
        "New York Times",
        "name",
    ),
    (parsed("Bo/PROPN/0/root Li/PROPN/1/flat of/ADP/4/case Orrin/PROPN/1/nmod"), "Bo Li", "name"),
    (parsed("Lyon/PROPN/0/root ,/PUNCT/3/punct France/PROPN/1/nmod:unmarked"), "Lyon", "name"),
    (parsed("Ina/PROPN/0/root and/CCONJ/3/cc Bo/PROPN/1/conj"), "Ina", "name"),
    (parsed("Hale/PROPN/0/root &/CCONJ/3/cc Voss/PROPN/1/conj"), "Hale & Voss", "name"),
    (parsed("Egypt/PROPN/3/nmod:poss 's/PART/1/case Mubarak/PROPN/0/root"), "Mubarak", "name"),
    (parsed("a/DET/2/det mayor/NOUN/0/root of/ADP/4/case Lyon/PROPN/2/nmod"), "mayor", "nominal"),
    (parsed("that/DET/0/root"), "that", "pronoun"),
]


@pytest.mark.parametrize(("document", "head", "kind"), PHRASES)
def test_head_and_kind(document, head, kind):
    [mention] = with_heads(document).mentions
    assert (document.text[slice(*mention.head)], mention.kind) == (head, kind)
    assert head_token(document.tokens, *mention.head) == document.tokens.parent.index(-1)
    assert document.mentions[0].head is None


def test_given_head_and_kind_stay():
    mentions = [Mention("a", 0, 19, head=(12, 19)), Mention("b", 0, 19, kind="nominal")]
    first, second = with_heads(replace(BANK, mentions=mentions)).mentions
    assert (first.head, first.kind) == ((12, 19), "name")
    assert (second.head, second.kind) == ((4, 8), "nominal")


@pytest.mark.parametrize(
    ("span", "expected"),
    [((0, 19), (0, 4)), ((5, 10), (1, 3)), ((3, 4), (1, 2)), ((19, 19), (3, 4))],
)
def test_token_range(span, expected):
    assert token_range(BANK.tokens, *span) == expected


def test_a_span_that_is_no_phrase_is_headed_nearest_the_root():
    document = parsed("old/ADJ/2/amod men/NOUN/4/nsubj often/ADV/4/advmod sing/VERB/0/root")
    assert head_token(document.tokens, 0, 13) == 1


def test_without_syntax_the_head_is_the_noun_before_the_preposition():
    assert head_token(replace(BANK.tokens, parent=None, deprel=None), 0, 19) == 1


@given(st.sampled_from([phrase[0] for phrase in PHRASES]), st.data())
def test_the_head_of_any_span_lies_within_it(document, data):
    start = data.draw(st.integers(0, len(document.text) - 1))
    end = data.draw(st.integers(start + 1, len(document.text)))
    [mention] = with_heads(replace(document, mentions=[Mention("m", start, end)])).mentions
    assert start <= mention.head[0] < mention.head[1] <= end
