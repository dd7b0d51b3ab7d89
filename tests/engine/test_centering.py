import numpy as np
from scenes import over_given, scene

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.attributes.centering import TRANSITIONS, sentence_centers
from rcm_rules.resolver import as_record

STORY = (
    "[Ina|i] met [a potter|p]. [She|i] bought [a bowl|b]. [She|i] paid [him|p]. "
    "[He|p] thanked [her|i]. [The rain|r] stopped."
)


def pairs_of(*texts):
    return over_given().outcome([as_record(scene(text)) for text in texts]).pairs


def column(table, name):
    values = table.derive(ATTRIBUTES[f"anaphor.{name}"].compute).tolist()
    return [table.vocabulary.strings[v] for v in values] if "transition" in name else values


def holding(pairs, name, anaphor):
    return pairs.antecedent[pairs.column(name) & (pairs.anaphor == anaphor)].tolist()


def test_centres_and_transitions_by_clause():
    table = pairs_of(STORY).mentions
    assert column(table, "cf_rank") == [1, 2, 1, 2, 1, 2, 1, 2, 1]
    assert np.flatnonzero(column(table, "is_cb")).tolist() == [2, 4, 6]
    assert column(table, "transition")[::2] == ["null", "establish", "chain", "establish", "null"]


def test_a_clause_with_no_pronoun_chains_if_its_cp_is_the_last_cb():
    story = "[Ina|i] waited. [She|i] yawned. [Ina|i] left. [The rain|r] stopped."
    found = column(pairs_of(story).mentions, "kameyama_transition")
    assert found == ["null", "establish", "chain", "null"]


def test_the_clause_before():
    pairs = pairs_of(STORY)
    assert holding(pairs, "previous_cp", 2) == [0]
    assert holding(pairs, "previous_cb", 2) == []
    assert holding(pairs, "previous_cb", 7) == [4]
    assert holding(pairs, "entity_was_cb", 7) == [0, 2, 4]


def test_a_subordinate_clause_is_a_unit_of_its_own():
    pairs = pairs_of("[Ina] sold [the boat] because [she] needed [money].")
    assert column(pairs.mentions, "cf_rank") == [1, 2, 1, 2]
    assert holding(pairs, "previous_cp", 2) == [0]


def test_transitions_by_sentence():
    pairs = pairs_of(STORY, "[It] rained. [Olle] left.")
    found = [TRANSITIONS[i] for i in sentence_centers(pairs.mentions, pairs.first_pass.entity)[1]]
    assert found[:5] == ["establishment", "establishment", "continue", "retain", "zero"]
    assert found[5:] == ["establishment", "null"]


def test_no_centre_carries_over_from_another_document():
    assert column(pairs_of("[She] left.", "[She] ran.").mentions, "transition") == ["establish"] * 2
