"""The parts of a name, and which names of a text are forms of one another."""

import pytest
from scenes import clusters

import rcm_rules
from rcm_rules.dsl.parser import parse
from rcm_rules.languages.en.names import name_parts


@pytest.mark.parametrize(
    ("name", "titles", "words", "sort", "sex"),
    [
        ("Mrs. Dunn", "mrs.", "dunn", "person", "female"),
        ("Foreign Minister Carl Rudd", "foreign minister", "carl rudd", "person", ""),
        ("Martin Luther King Jr.", "", "martin luther king", "person", ""),
        ("Zoë_Müller", "", "zoe muller", "person", ""),
        ("General Motors", "", "general motors", "organization", ""),
        ("Bright Logistics Ltd.", "", "bright logistics", "organization", ""),
        ("King Street", "", "king street", "place", ""),
    ],
)
def test_the_parts_of_a_name(name, titles, words, sort, sex):
    parts = name_parts(tuple(name.split()))
    assert (" ".join(parts.titles), " ".join(parts.words)) == (titles, words)
    assert (parts.sort, parts.sex) == (sort, sex)


def full_names(text):
    table = rcm_rules.load().explainer(text).outcome.pairs.mentions
    return [table.vocabulary.strings[code] for code in table["full_name"] if code]


def test_a_short_form_takes_the_one_full_name_that_it_fits():
    text = "Elizabeth Crane met Peter Moss. Dr. Crane thanked Peter. Liz Crane left."
    crane, moss = "elizabeth crane", "peter moss"
    assert full_names(text) == [crane, moss, crane, moss, crane]


def test_a_surname_with_two_bearers_is_left_to_the_model():
    assert full_names("Anna Berg met Karl Berg. Berg left.") == ["anna berg", "karl berg"]


def test_a_mention_rule_overrules_what_the_word_lists_say():
    text = "Peter Lang came in. She sat down."
    assert clusters(rcm_rules.load()(text)) == []
    rule = 'mention rule her: when mention.head == "peter lang" then set gender "female"'
    assert clusters(rcm_rules.load(rules=parse(rule, "her"))(text)) == [["Peter Lang", "She"]]
