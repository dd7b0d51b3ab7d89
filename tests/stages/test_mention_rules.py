import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rcm_rules import load
from rcm_rules.core.document import Document
from rcm_rules.core.errors import RcmError
from rcm_rules.engine.stages.revision import without
from rcm_rules.tables.mentions import MentionTable

TEXT = "On Monday, Dr. Ina Voss closed TCK-12 and TCK-13. She took aspirin. TCK-12 is done."


def types(result):
    text = result.document.text
    return {text[m.start : m.end]: m.type for m in result.document.mentions}


def chains(result):
    text, found = result.document.text, {}
    for m in sorted(result.document.mentions, key=lambda m: m.start):
        found.setdefault(result.chains.entity[m.id], []).append(text[m.start : m.end])
    return list(found.values())


def test_drop(under):
    assert "Monday" in types(load()(TEXT))
    assert "Monday" not in types(
        under('mention rule r: when mention.type == "TIME" then drop')(TEXT)
    )


def test_a_code_replaces_its_fragments_and_is_told_from_others(under):
    result = under(r'mention rule r: find "TCK-\d+" then add, set type "TICKET"')(TEXT)
    assert [chain for chain in chains(result) if "TCK" in chain[0]] == [["TCK-12"] * 2, ["TCK-13"]]
    assert types(result)["TCK-13"] == "TICKET"


@pytest.mark.parametrize(
    ("find", "added"),
    [
        (r'"took (?<mention>\w+)"', ["aspirin"]),
        ('["took aspirin", "took"]', ["took aspirin"]),
        ('[token.pos == "VERB"] with child "obj"', ["closed", "took"]),
        ('["she"] [token.pos == "ADV"]* [token.pos == "VERB"] [true]?', ["She took aspirin"]),
        ('(["is"] or ["took"]) [token.pos != "PUNCT"]+', ["took aspirin", "is done"]),
        ('["aspirin"] ["."] [true]', []),  # a run of words stays in its sentence
        (r'"x*"', []),
        (r'"closed|took" when mention.word_after == "aspirin"', ["took"]),
    ],
)
def test_patterns(under, find, added):
    found = types(under(f'mention rule r: find {find} then add, set type "X"')(TEXT))
    assert [words for words, label in found.items() if label == "X"] == added


@pytest.mark.parametrize("how", ["to head", r'"^Dr\."', '["dr.", "mr."]'])
def test_trim(under, how):
    result = under(f'mention rule r: when mention.kind == "name" then trim {how}')(TEXT)
    assert ["Ina Voss", "She"] in chains(result)


def test_a_drop_sees_what_was_set_wherever_it_stands(under, tmp_path):
    (tmp_path / "drugs.txt").write_bytes("\ufeff# Drugs\r\n\r\n Aspirin \r\n".encode())
    text = """words drugs from "drugs.txt"
        mention rule rest: when mention.type != "DRUG" then drop
        mention rule drug: when mention.text in drugs then set type "DRUG" """
    assert types(under(text)(TEXT)) == {"aspirin": "DRUG"}


def test_a_gender_that_is_set_decides_a_pronoun(under):
    text = "Tarvo met Selko. She smiled."
    for name, other in (("Tarvo", "Selko"), ("Selko", "Tarvo")):
        rules = "".join(
            f'mention rule {sex}: find "{who}" then set type "PER", set gender "{sex}"\n'
            for who, sex in ((name, "female"), (other, "male"))
        )
        assert [name, "She"] in chains(under(rules)(text))


def test_a_speaker_comes_from_a_group_of_the_pattern(under):
    text = "Ina Voss writes thus. I row. Olle Berg writes thus. I sing."
    rule = r'mention rule r: find "(\w+ \w+) writes thus\. [^.]*" then set speaker "\1"'
    table = under(rule).engine.run([Document("d", text)]).pairs.mentions
    speakers = table["speaker"][table.equals("pronoun", "i")]
    assert [table.vocabulary.strings[code] for code in speakers] == ["ina voss", "olle berg"]


def test_given_mentions_are_set_but_never_dropped_moved_or_joined(under):
    rules = """mention rule a: when true then drop
        mention rule b: when true then trim to head, set type "X"
        mention rule c: find "TCK" then add"""
    data = {"text": TEXT, "mentions": [{"id": "a", "start": 11, "end": 23}]}
    assert types(under(rules)(data)) == {"Dr. Ina Voss": "X"}


def test_a_batch_gives_what_its_documents_give_alone(under):
    resolver = under(
        r"""mention rule a: find "TCK-\d+" then add
        mention rule b: when mention.kind == "name" then trim to head
        mention rule c: when mention.category == "time" then drop"""
    )
    texts = ["", TEXT, "Rain fell.", "Monday", "See TCK-9, Mr. Berg."]
    assert list(map(chains, resolver.pipe(texts))) == [chains(resolver(text)) for text in texts]


def test_a_slow_pattern_is_stopped_at_its_place(under, monkeypatch):
    monkeypatch.setattr("rcm_rules.firing.matching.MATCH_SECONDS", 0.01)
    with pytest.raises(RcmError, match=r"mine\.rcm:1:22: this pattern took"):
        under(r'mention rule r: find "(a|aa|a\w)+\1$" then add')("It is " + "a" * 90 + " now!")


ENGINE = load().engine
NESTED = ENGINE.prepare([Document("d", "The son of the mayor of Lyon hurt himself and his dog.")])
TABLE = MentionTable.of(NESTED * 2, ENGINE.model.language)


@settings(max_examples=20)
@given(st.sets(st.integers(0, len(TABLE) - 1)))
def test_dropping_rows_keeps_depths_and_pointers_true(rows):
    language = ENGINE.model.language
    table = without(TABLE, sorted(rows), language)
    kept = np.delete(np.arange(len(TABLE)), sorted(rows))
    spans = [(d, m.start, m.end) for d, m in zip(table["document"], table.mentions, strict=True)]
    around = [
        sum(d == e and end > start for e, _, end in spans[:i])
        for i, (d, start, _) in enumerate(spans)
    ]
    assert table["depth"].tolist() == around
    for name in language.pointers:
        target = kept + TABLE[name][kept]
        expected = np.where(np.isin(target, kept), target, kept)
        assert kept[np.arange(len(kept)) + table[name]].tolist() == expected.tolist()
