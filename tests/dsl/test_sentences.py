import pytest

from rcm_rules.attributes import ATTRIBUTES, Type
from rcm_rules.dsl.loading import load
from rcm_rules.dsl.parser import parse, parse_condition
from rcm_rules.dsl.sentences import clause, sentence


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("not same_lemma", "they do not have the same lemma"),
        ("not not anaphor.quoted", "the anaphor stands between quotation marks"),
        ("anaphor.quoted == false", "the anaphor does not stand between quotation marks"),
        ("sentence_distance < 1", "they are in one sentence"),
        ("not (sentence_distance < 1)", "they are in different sentences"),
        ("3 > sentence_distance", "they are fewer than 3 sentences apart"),
        ("not (shared_words > 1)", "they share at most one content word"),
        ("shared_words == 0", "they share no content words"),
        ('anaphor.pronoun != ""', "the anaphor is a pronoun"),
        ('anaphor.role in ["object", "subject"]', "the anaphor is an object or subject"),
        ('anaphor.gender == "unknown"', "the anaphor's gender is unknown"),
        ('anaphor.head == "[a|b] {it}"', 'the anaphor has the head "[a|b] {it}"'),
        ('antecedent.kind == "name" and anaphor.kind == "name"', "each mention is a name"),
        (
            "not (antecedent.quoted and anaphor.quoted)",
            "either mention does not stand between quotation marks",
        ),
        (
            "not (apposition or number_clash)",
            "they do not stand in apposition and do not clash in number",
        ),
        (
            "acronym or (same_lemma and not contains)",
            "one is made of the other's initials or (they have the same lemma"
            " and the anaphor does not lie within the antecedent)",
        ),
        (
            'anaphor.relation is "PHYS" as arg2',
            "the anaphor is the second argument of the relation PHYS",
        ),
    ],
)
def test_a_condition_in_words(condition, words):
    assert clause(parse_condition(condition)) == words


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            'when mention.kind != "name" and mention.length < 2 then drop',
            "dropped when it is not a name and has fewer than 2 words",
        ),
        (
            'find "T-1" then add, set type "T"',
            'added and given the type "T" at each match of /T-1/',
        ),
        (
            "when mention.head in firms then trim to head",
            "trimmed to its head when its head is in the list `firms`",
        ),
    ],
)
def test_a_mention_rule_in_words(body, words):
    [rule] = parse(f"mention rule r: {body}").statements
    assert sentence(rule) == f"A mention is {words}."


def test_a_rule_spells_out_its_named_tests(write):
    text = 'test he = anaphor.pronoun == "he"\nrule r:\n when not he\n then never'
    ruleset = load([[write(text)]])
    rule = ruleset.rules["r"]
    assert sentence(rule, ruleset) == (
        'Two mentions never corefer when the anaphor is not a form of "he".'
    )
    assert sentence(rule).endswith("the test `he` fails.")


def test_every_attribute_reads_differently_under_not_and_leaves_no_slot():
    tests = {Type.BOOLEAN: "", Type.NUMBER: " >= 2", Type.STRING: ' == "x"'}
    for name, attribute in ATTRIBUTES.items():
        if attribute.type in tests:
            condition = parse_condition(name + tests[attribute.type])
            yes, no = (clause(condition, holds=holds) for holds in (True, False))
            assert yes != no and not set("[]{}|") & set(yes + no), name
