import pytest

from rcm_rules import load
from rcm_rules.engine.known import KnownEntities, KnownEntity

KNOWN = KnownEntities(
    [
        KnownEntity("orrin", "ORG", ("Orrin", "Big Blue Boats")),
        KnownEntity("mills", "ORG", ("Orrin Mills",)),
        KnownEntity("brown", "PER", ("Gordon Brown",)),
        KnownEntity("ina", "PER", ("Ina Voss", "Voss")),
        KnownEntity("apple", "ORG", ("Apple",)),
        KnownEntity("will", "PER", ("Will",)),
        KnownEntity("us", "GPE", ("US", "United States")),
        KnownEntity("asp", "DRUG", ("aspirin", "acetylsalicylic acid")),
        KnownEntity("band", "ORG", ("Take That",)),
    ]
)


@pytest.fixture(scope="module")
def resolve():
    return load(known=KNOWN)


def known(result):
    """By id, the heads of the entity's mentions."""
    ids = {entity.id: entity.known_id for entity in result.chains.entities}
    found = {}
    for m in sorted(result.document.mentions, key=lambda m: m.start):
        if known_id := ids[result.chains.entity[m.id]]:
            found.setdefault(known_id, []).append(result.document.text[slice(*m.head)])
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Olle likes Orrin. Big Blue Boats grew.", {"orrin": ["Orrin", "Big Blue Boats"]}),
        ("Orrin Mills closed. Orrin grew.", {"mills": ["Orrin Mills"], "orrin": ["Orrin"]}),
        ("Chancellor Gordon Brown spoke.", {"brown": ["Gordon Brown"]}),
        ("Prime Minister Gordon Brown's plan failed.", {"brown": ["Gordon Brown"]}),
        ("Orrin Inc. grew.", {"orrin": ["Orrin"]}),
        ("We walked down Orrin Street.", {}),
        ("Olle Voss rows. Voss won.", {}),
        ("Will you give us an apple?", {}),
        ("The U.S. grew. The United States won.", {"us": ["U.S", "United States"]}),
        ("Olle saw Take That.", {"band": ["Take That"]}),
        ("Olle met Gordon, Brown and Smith.", {}),
    ],
)
def test_aliases(resolve, text, expected):
    found = known(resolve(text))
    assert {id: [words.rstrip(".") for words in its] for id, its in found.items()} == expected


def test_the_listed_type_beats_a_guess_but_not_a_given_type(resolve):
    [_, firm] = resolve("Ina Voss runs Orrin.").chains.entities
    assert (firm.known_id, firm.type) == ("orrin", "ORG")
    mention = {"id": "a", "start": 0, "end": 5}
    assert known(resolve({"text": "Orrin grew.", "mentions": [mention]})) == {"orrin": ["Orrin"]}
    assert known(resolve({"text": "Orrin grew.", "mentions": [mention | {"type": "GPE"}]})) == {}


def test_aliases_link_at_any_distance_with_a_reason(resolve):
    result = resolve("Olle took aspirin. " + "Rain fell. " * 60 + "Acetylsalicylic acid helps.")
    assert len(known(result)["asp"]) == 2
    assert "known_aliases" in {r.rule for link in result.chains.links.values() for r in link.rules}


def test_a_rule_of_ones_own_beats_the_list(under):
    resolver = under('rule r: when anaphor.head == "big blue boats" then never', known=KNOWN)
    assert len({e.id for e in resolver("Orrin grew. Big Blue Boats grew.").chains.entities}) == 2
