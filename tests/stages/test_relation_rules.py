import pytest

from rcm_rules import load

BLOCKS = """relation rule blocks:
    find [token.lemma == "block"]
    arg1 agent
    arg2 patient
    {}
    then add "BLOCKS"
"""


def facts(result, nouns=False):
    document = result.document
    name = {m.id: m.stands_for or document.text[slice(*m.head)] for m in document.mentions}
    wanted = [r for r in document.relations if (r.type == "NOUN") == nouns and r.type != "FACT"]
    return {f"{name[r.arg1]} {r.subtype or r.type} {name[r.arg2]}" for r in wanted}


@pytest.fixture(scope="module")
def resolve():
    return load()


def test_a_rule_of_ones_own_with_the_shipped_paths(under):
    resolver = under(BLOCKS.format(""))
    for text in ("The drug blocks the enzyme.", "The enzyme is blocked by the drug."):
        result = resolver(text)
        assert facts(result) == {"drug BLOCKS enzyme"}
        assert result.document.relations[0].extra == {"rule": "blocks"}


@pytest.mark.parametrize(
    "text",
    [
        "The drug does not block the enzyme.",
        "The drug never blocks the enzyme.",
        "The drug no longer blocks the enzyme.",
        "No drug has blocked the enzyme.",
        "If the drug blocks the enzyme, we win.",
        "The drug blocks the enzyme if we wait.",
        "We asked whether the drug blocks the enzyme.",
        "The drug might block the enzyme.",
        "The drug failed to block the enzyme.",
        "They doubt that the drug blocks the enzyme.",
        "Has the drug blocked the enzyme?",
    ],
)
def test_only_what_is_asserted_counts_unless_the_rule_says_otherwise(under, text):
    assert facts(under(BLOCKS.format(""))(text)) == set()
    assert facts(under(BLOCKS.format("unless [false]"))(text)) == {"drug BLOCKS enzyme"}


def test_a_pattern_over_words_alone(under):
    rule = (
        'relation rule r: find ["reports to"] arg1 mention_before arg2 mention_after then add "R"'
    )
    assert facts(under(rule)("Ina Voss reports to Olle Berg.")) == {"Ina Voss R Olle Berg"}


def test_a_shipped_rule_can_be_disabled_and_its_words_extended(under):
    assert facts(under("disable executive_of")("The mayor of Lyon spoke.")) == set()
    more = under('words person.executive += ["alderman"]')
    assert facts(more("The alderman of Lyon spoke.")) == {"alderman Employ-Executive Lyon"}


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ('"It is weak," said Tomas Wren, a Lisbon-based analyst with Halden and Grove.', "Employ"),
        ("Ina Voss, a Paris-based lawyer, agreed.", "Employ"),
        ("The Berlin-based director Olle Berg won.", "Employ"),
        ("Lucy was crossing the road and I took her arm.", "Employ"),
        ("The swan hurt her wing, and Ina rang her bank.", "Employ"),
        ("He walked to his school and then to his church.", "Employ"),
        ("If Tomas became king, he would be the governor of the Church of Norland.", "Employ"),
        ("Ina is not the president of the company.", "Employ"),
        ("Tom left his office and drove to his club.", "Employ"),
        pytest.param(
            "Should he win, he will be the leader of the party.",
            "Employ",
            marks=pytest.mark.xfail(
                strict=True, reason="an inverted condition that the paths miss"
            ),
        ),
        ("Had she been the chief of the company, it would have survived.", "Employ"),
        ("Olle hopes to become the mayor of Lyon.", "Employ"),
        ("She might have been the director of the museum.", "Employ"),
    ],
)
def test_no_false_employer(resolve, text, wrong):
    result = resolve(text)
    assert not [fact for fact in facts(result) if wrong in fact]


def test_a_description_under_if_still_holds(resolve):
    assert "mayor Employ-Executive Lyon" in facts(resolve("If the mayor of Lyon comes, we win."))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mayor of Lyon spoke.", "mayor mayor Lyon"),
        ("They flew to the French capital.", "capital capital France"),
        ("Ina's father sings.", "father father Ina"),
    ],
)
def test_a_noun_types_its_relation(resolve, text, expected):
    assert facts(resolve(text), nouns=True) == {expected}


@pytest.mark.parametrize(
    "path", ["(parent child)*", "(((((next or previous)*)*)*)*)*", "parent child " * 30]
)
def test_a_path_that_goes_in_circles_ends(under, path):
    rule = f'relation rule r: find ["ina"] arg1 head arg2 {path} then add "R"'
    assert "Ina R Olle" in facts(under(rule)("Yesterday, Ina quickly and gladly saw Olle."))
