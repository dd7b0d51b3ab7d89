"""What the second English analyser puts right, and that it leaves any text in one piece."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rcm_rules
from rcm_rules.core.document import Document
from rcm_rules.languages import load_language


def mentions(text, analyser=None):
    [document] = load_language("en", analyser).analyser.analyse([Document("d", text)])
    return {text[m.start : m.end]: m.type for m in document.mentions}


@pytest.mark.parametrize(
    ("text", "found", "not_found"),
    [
        ("Martin Roe coaches Felix.", {"Martin Roe": "PER"}, "Martin Roe coaches Felix"),
        ("Halden Media sold its radio arm.", {"Halden Media": "ORG"}, "Halden"),
        ("Margaret\r\nHolt teaches piano.", {"Margaret\r\nHolt": "PER"}, "Margaret"),
        ("Ruth_Vane works at home.", {"Ruth_Vane": "PER"}, "Ruth_Vane works at home"),
    ],
)
def test_a_name_is_one_mention(text, found, not_found):
    assert found.items() <= mentions(text).items()
    assert not_found not in mentions(text)
    assert not_found in mentions(text, "en-analyser")  # which version 1 models read


def test_two_names_are_a_group_where_a_plural_follows():
    assert "Wilma and Torben" in mentions("Wilma and Torben opened a shop. They sell bread.")


WORDS = (
    "Ina Voss Mr. Mrs. Jr. King Queen of and , . ; : ( ) \" ' “ ” _ - & \n \n\n ? I you he her its "
    "they said told called named known as also formerly another the a The Orrin Inc. Group CEO "
    "chief boss who help runs chairs name to Section 4 KT410 II van botanist 's Ltd. É 東"
)
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=25).map(" ".join)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(TEXTS, min_size=25, max_size=25))
def test_any_run_of_names_and_marks_gives_trees_and_nested_mentions(texts):
    for result in rcm_rules.load().pipe(texts, on_error=lambda error: None):
        parent = result.document.tokens.parent
        for token in range(len(parent)):
            for _ in parent:
                token = parent[token] if token >= 0 else token
            assert token == -1
        for mention in result.mentions:
            assert mention.start <= mention.head[0] < mention.head[1] <= mention.end
