import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from relations.trees import ENGINE, parsed, tagged

from rcm_rules.core.document import Mention
from rcm_rules.core.heads import with_heads
from rcm_rules.relations.ontology import load_ontology

TITLE = (
    "Harbour/PROPN/2/compound Board/PROPN/3/compound President/PROPN/4/nmod:desc"
    " Ina/PROPN/0/root Voss/PROPN/4/flat"
)
FLAT_TITLE = (
    "Harbour/PROPN/0/root Board/PROPN/1/flat President/PROPN/1/flat"
    " Ina/PROPN/1/flat Voss/PROPN/1/flat"
)
WHOLE = "Harbour Board President Ina Voss"
RUNS = "Ina/PROPN/2/nsubj runs/VERB/0/root/run Orrin/PROPN/2/obj"

CASES = [
    (
        parsed("the/DET/3/det Chilean/ADJ/3/amod leader/NOUN/0/root", PER="the Chilean leader"),
        {("the Chilean leader", "Employ-Executive", "=Chile")},
    ),
    (
        parsed(
            "South/ADJ/2/amod Korean/ADJ/3/amod voters/NOUN/0/root/voter", PER="South Korean voters"
        ),
        {("South Korean voters", "Citizen-or-Resident", "=South Korea")},
    ),
    (
        parsed(
            "a/DET/2/det spokesman/NOUN/0/root for/ADP/5/case the/DET/5/det board/NOUN/2/nmod",
            person="a spokesman for the board",
            organization="the board",
        ),
        {("a spokesman for the board", "Employ-Staff", "the board")},
    ),
    (
        parsed("her/PRON/2/nmod:poss husband/NOUN/0/root", PER="her|her husband"),
        {("her husband", "Family", "her")},
    ),
    (
        parsed(
            "its/PRON/2/nmod:poss headquarters/NOUN/0/root in/ADP/4/case Lyon/PROPN/2/nmod",
            ORG="its",
            FAC="its headquarters in Lyon",
            GPE="Lyon",
        ),
        {
            ("its", "User-or-Owner", "its headquarters in Lyon"),
            ("its headquarters in Lyon", "Part-Whole", "Lyon"),
            ("its", "Based-In", "Lyon"),
        },
    ),
    (parsed(TITLE, PER=WHOLE, ORG="Harbour Board"), {(WHOLE, "Employ-Executive", "Harbour Board")}),
    (parsed(TITLE, PER=WHOLE), {(WHOLE, "Employ-Executive", "=Harbour Board")}),
    (parsed(TITLE, PER="Ina Voss"), {("Ina Voss", "Employ-Executive", "=Harbour Board")}),
    (parsed(FLAT_TITLE, PER=WHOLE), {(WHOLE, "Employ-Executive", "=Harbour Board")}),
    (
        parsed(
            "Voss/PROPN/2/compound campaign/NOUN/3/compound officials/NOUN/0/root/official",
            PER="Voss campaign officials",
        ),
        {("Voss campaign officials", "Employ-Staff", "=Voss campaign")},
    ),
    (
        parsed("Orrin/PROPN/3/nmod:poss 's/PART/1/case chief/NOUN/0/root", PER="Orrin 's chief"),
        {("Orrin 's chief", "Employ-Executive", "=Orrin")},
    ),
    (
        parsed(
            "Defence/PROPN/2/compound Minister/PROPN/3/nmod:desc Voss/PROPN/0/root",
            PER="Defence Minister Voss",
        ),
        set(),
    ),
    (parsed(RUNS, PER="Ina", ORG="Orrin"), {("Ina", "Employ-Executive", "Orrin")}),
    (
        parsed(
            "Ina/PROPN/3/nsubj never/ADV/3/advmod ran/VERB/0/root/run Orrin/PROPN/3/obj",
            PER="Ina",
            ORG="Orrin",
        ),
        set(),
    ),
    (
        parsed(
            "Orrin/PROPN/3/nsubj:pass is/AUX/3/aux:pass/be based/VERB/0/root/base"
            " in/ADP/5/case Lyon/PROPN/3/obl",
            ORG="Orrin",
            GPE="Lyon",
        ),
        {("Orrin", "Based-In", "Lyon")},
    ),
    (
        parsed(
            "Ina/PROPN/0/root who/PRON/3/nsubj works/VERB/1/acl:relcl/work"
            " for/ADP/5/case Orrin/PROPN/3/obl",
            PER="Ina",
            ORG="Orrin",
        ),
        {("Ina", "Employ-Staff", "Orrin")},
    ),
    (
        parsed(
            "She/PRON/3/nsubj is/AUX/3/cop/be mayor/NOUN/0/root of/ADP/5/case Lyon/PROPN/3/nmod",
            PER="She|mayor of Lyon",
            GPE="Lyon",
        ),
        {("She", "Employ-Executive", "Lyon"), ("mayor of Lyon", "Employ-Executive", "Lyon")},
    ),
    (
        parsed(
            "In/ADP/4/case her/PRON/4/nmod:poss diplomatic/ADJ/4/amod debut/NOUN/8/obl"
            " for/ADP/6/case Chile/PROPN/4/nmod Voss/PROPN/8/nsubj spoke/VERB/0/root/speak",
            PER="her|Voss",
            GPE="Chile",
        ),
        {("her", "Employ-Executive", "Chile"), ("Voss", "Employ-Executive", "Chile")},
    ),
    (parsed("his/PRON/2/nmod:poss hand/NOUN/0/root", PER="his", OBJECT="his hand"), set()),
]


@pytest.mark.parametrize(("document", "expected"), CASES, ids=[case[0].text for case in CASES])
def test_patterns(document, expected):
    assert tagged(document) == expected


def test_a_demonym_takes_the_name_that_the_text_uses():
    tree = "British/ADJ/2/amod envoys/NOUN/3/nsubj/envoy praised/VERB/0/root UK/PROPN/3/obj"
    assert tagged(parsed(tree, PER="British envoys")) == {("British envoys", "Employ-Staff", "=UK")}


def test_a_modifier_never_takes_a_given_id():
    document = parsed("Chilean/ADJ/2/amod leader/NOUN/0/root", PER="Chilean leader")
    document.mentions[0].id = "x0"
    assert [m.id for m in ENGINE.model.language.modifiers(document)] == ["x1"]


def test_every_pattern_has_an_ace_label():
    labels = {ENGINE.ruleset.relation_rules[name].label for name in ENGINE.ruleset.stock}
    assert labels <= set(load_ontology("ace2004").labels)


WORDS = "Chilean Orrin chief of for 's her based - company be run headquarters in debut who".split()  # noqa: SIM905
TAGS = ["NOUN", "PROPN", "VERB", "ADJ", "PRON", "PART"]
DEPRELS = "nsubj obj obl case nmod nmod:poss compound amod conj appos cop acl:relcl xcomp".split()  # noqa: SIM905


@st.composite
def jumbles(draw):
    """Any words under any heads, cycles included."""
    size = draw(st.integers(1, 9))
    word = st.tuples(*map(st.sampled_from, (WORDS, TAGS, range(size + 1), DEPRELS)))
    document = parsed(" ".join("/".join(map(str, draw(word))) for _ in range(size)))
    place = st.integers(0, size - 1)
    for number in range(draw(st.integers(0, 5))):
        first, last = sorted((draw(place), draw(place)))
        span = document.tokens.start[first], document.tokens.end[last]
        label = draw(st.sampled_from(["PER", "ORG", "GPE", None]))
        document.mentions.append(Mention(f"m{number}", *span, type=label))
    return with_heads(document)


@given(jumbles())
def test_any_parse_gives_relations_between_two_mentions_and_is_left_unchanged(document):
    before = copy.deepcopy(document)
    assert all(first != second or first[0] == "=" for first, _, second in tagged(document))
    assert document == before
