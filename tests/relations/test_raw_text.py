"""The taggers on the analyser's own output, faults included."""

from dataclasses import replace

import pytest
from relations.trees import ENGINE

from rcm_rules.core.document import Document
from rcm_rules.engine.engine import Engine
from rcm_rules.languages.en.relations import embedded_knn
from rcm_rules.relations.ontology import load_ontology

MODEL = ENGINE.model
PAPER = Engine(replace(MODEL, recipe=replace(MODEL.recipe, relation_tagger="knn")))


def relations(text, engine=ENGINE, nouns=False):
    """Each as "arg1 Subtype arg2", by the heads."""
    document = engine.resolve([Document("d", text)])[0].document
    name = {m.id: m.stands_for or text[slice(*m.head)] for m in document.mentions}
    found = [r for r in document.relations if (r.type == "NOUN") == nouns]
    return {f"{name[r.arg1]} {r.subtype or r.type} {name[r.arg2]}" for r in found}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Syrian leader refused to comment.", "leader Employ-Executive Syria"),
        ("A spokesman for the board denied it.", "spokesman Employ-Staff board"),
        ("She said that her husband was ill.", "husband Family her"),
        ("The firm closed its headquarters in Lyon.", "its Based-In Lyon"),
        ("Airbus chief executive Maria Lopez resigned.", "Maria Lopez Employ-Executive Airbus"),
        ("The bank's chief financial officer resigned.", "officer Employ-Executive bank"),
        ("Brazilian captain Paulo Costa scored twice.", "Paulo Costa Employ-Executive Brazil"),
        ("Orrin is a software company based in Lyon.", "Orrin Based-In Lyon"),
        ("It is a subsidiary of Siemens.", "It Subsidiary Siemens"),
        ("The bank sued its parent company.", "its Subsidiary company"),
        ("She was born and raised in Lyon.", "She Citizen-or-Resident Lyon"),
        ("He earned a degree from Yale University.", "He Member-of-Group Yale University"),
        ("He left Yale University, where he studied law.", "he Member-of-Group Yale University"),
        ("It snowed in Portland, Oregon, last week.", "Portland Part-Whole Oregon"),
        ("Bush campaign officials decided to leave.", "officials Employ-Staff campaign"),
        (
            "Assad met Sunday with Egyptian President Hosni Mubarak in talks on Mideast peace.",
            "Hosni Mubarak Employ-Executive Egypt",
        ),
        ("The director general of the agency resigned.", "general Employ-Executive agency"),
    ],
)
def test_a_relation_is_found(text, expected):
    assert expected in relations(text)


@pytest.mark.parametrize(
    "text",
    [
        "The city of Lyon is growing.",
        "The European Union has grown.",
        "She has never worked for the bank.",
        "Tourists like France, Spain and Italy.",
        "They wore crowns on their heads.",
    ],
)
def test_no_relation_is_found(text):
    assert relations(text) == set()


def test_a_possessor_skips_the_modifiers_of_its_noun():
    assert relations("He met his Turkish counterpart.") == {
        "counterpart Citizen-or-Resident Turkey",
        "counterpart Business his",
    }


def test_the_embedded_neighbours_tag_with_ace_labels():
    assert "He Citizen-or-Resident Lyon" in relations("He was born in Lyon.", PAPER)
    assert relations("The idea has a long history.", PAPER) == set()
    labels = {f"{one.type}/{one.subtype}" for one in embedded_knn().classes}
    assert labels <= set(load_ontology("ace2004").labels)


def test_any_noun_types_a_relation():
    text = "Her garden is larger than the harbour of Oban."
    assert relations(text, nouns=True) == {"garden garden Her", "harbour harbour Oban"}


def test_mentions_that_corefer_are_not_related():
    assert relations("She hired herself.") == relations("Ina married herself.") == set()
