import pytest

from rcm_rules import RcmError, formats
from rcm_rules.dsl.loading import load, shipped
from rcm_rules.dsl.parser import parse
from rcm_rules.linking import Collection
from rcm_rules.scoring import score_across

ONE = [
    ("Zoë Adler", "Zoe Adler", "{} opened a shop.", "The prize went to {}."),
    ("Dr. Ina Voss", "Ina Voss", "{} treats horses.", "Nobody blamed {}."),
    ("Harlan Foods Inc.", "Harlan Foods", "{} cut prices.", "Shares in {} fell."),
    ("the United States", "the U.S.", "Snow fell in {} today.", "She moved to {} in May."),
    ("IBM", "IBM", "Nobody blamed {}.", "Analysts praised {} for its results."),
    ("Robert Tallis", "Bob Tallis", "{} scored twice.", "The club sold {}."),
    ("Carl A. Wendt", "Carl Wendt", "{} drew the plan.", "They thanked {}."),
    ("the Harbour Pilots Association", "the HPA", "Then {} met.", "Owners told {} to act."),
    pytest.param(
        *("the World Health Organization", "the WHO", "Then {} met.", "Doctors told {} to act."),
        marks=pytest.mark.xfail(strict=True, reason='the analyser reads "WHO" as a pronoun'),
    ),
]
TWO = [
    ("Ina Voss", "Olle Voss", "Chairman {} said on Monday that profits had risen."),
    ("Ina Voss", "Ana Rojas", "Chairman {} said on Monday that profits had risen."),
    ("Daniel Roth", "Daniela Roth", "{} won the Ostrel prize."),
    ("Austria", "Australia", "Floods hit {} on Friday."),
    ("North Korea", "South Korea", "Floods hit {} on Friday."),
    ("Harlan Foods", "Harlan Motors", "{} said that profits had risen."),
    ("Apollo 11", "Apollo 12", "{} landed on the Moon."),
]


def together(groups, one, other):
    return any(
        any(one in name for name in names if name[0] == "0")
        and any(other in name for name in names if name[0] == "1")
        for names in groups
    )


@pytest.mark.parametrize(("one", "other", "first", "second"), ONE)
def test_forms_of_one_name_are_joined(joined, one, other, first, second):
    groups = joined(first.format(one), second.format(other))
    assert together(groups, one.split()[-1].rstrip("."), other.split()[-1].rstrip("."))


@pytest.mark.parametrize(("one", "other", "text"), TWO)
def test_two_names_stay_two_however_alike_their_reports(joined, one, other, text):
    assert not together(joined(text.format(one), text.format(other)), one, other)


def test_a_surname_does_not_bridge_its_bearers(joined):
    texts = [f"{name} won the Ostrel prize in Oslo." for name in ("Ina Voss", "Olle Voss", "Voss")]
    assert not together(joined(*texts), "Ina Voss", "Olle Voss")


def test_namesakes_with_different_employers_are_two_people(joined):
    groups = joined(
        "John Marsh, an engineer at Orrin, designed the pump.",
        "John Marsh, a lawyer at Halden Bank, lost the case.",
        "Orrin spokesman John Marsh showed the pump.",
        "John Marsh was late.",
    )
    assert together(groups, "John Marsh", "John Marsh") is False
    assert any({"0 John Marsh", "2 John Marsh"} <= names for names in groups)


def test_a_post_stands_for_its_one_holder(joined):
    groups = joined("Orrin chief Ina Voss spoke in Oslo.", "The chief executive of Orrin resigned.")
    assert together(groups, "Ina Voss", "chief executive")


@pytest.mark.parametrize("names", [("big blue", "halden bank"), ("halden bank", "big blue")])
@pytest.mark.parametrize("marker", ["across_documents and ", ""])
def test_always_decides_either_way_round(joined, names, marker):
    rule = 'rule alias: when {}antecedent.text == "{}" and anaphor.text == "{}" then always'
    texts = "Shares in Big Blue fell.", "Nobody trusts Halden Bank."
    assert together(joined(*texts, rules=rule.format(marker, *names)), "Big Blue", "Halden Bank")


def test_never_holds_for_the_whole_entity(joined):
    rule = 'rule two: when antecedent.document_id == "1" and anaphor.document_id == "0" then never'
    groups = joined(*[f"Ina Voss {verb}." for verb in ("rows", "sings", "paints")], rules=rule)
    assert len(groups) == 1 and not together(groups, "Ina Voss", "Ina Voss")


def test_a_loose_rule_within_documents_stays_within_them(joined):
    rule = 'rule it: when antecedent.type == "ORG" and anaphor.text == "the firm" then always'
    texts = "Harlan Foods Inc. grew. The firm hired.", "Nobody saw the firm."
    assert joined(*texts, rules=rule) == []


def test_the_known_list_decides_even_for_resolved_documents(joined, resolver, tmp_path):
    known = tmp_path / "known.csv"
    known.write_text(
        "id,type,aliases\nQ1,,Big Blue|Halden Bank\nQ2,,Bob Tallis\nQ3,,Robert Tallis\n"
    )
    texts = "Robert Tallis joined Big Blue.", "Bob Tallis left Halden Bank."
    assert joined(*resolver.pipe(texts), known=known) == [{"0 Big Blue", "1 Halden Bank"}]


def test_every_merge_has_a_score_and_a_reason(resolver, results):
    with Collection(None, resolver) as collection:
        collection.add(results)
        nodes = collection.graph().nodes.values()
    assert [len(node.appearances) for node in nodes][:4] == [2, 2, 2, 1]
    for node in nodes:
        links = [link for seen in node.appearances for link in seen.links]
        assert len(links) == len(node.appearances) - 1
        assert all(link.score > 0.5 and link.because[0] == "the same full name" for link in links)


def test_a_rule_across_documents_cannot_read_what_only_mentions_have():
    rule = parse("rule near: when same_name and sentence_distance == 0 then always")
    with pytest.raises(RcmError, match="across documents, where there is no sentence_distance"):
        load([shipped("en"), [rule]])


@pytest.mark.parametrize("texts", [[""], ["", " "], ["It rained."], ["Ina Voss rows."]])
def test_collections_with_nothing_to_join(joined, texts):
    assert joined(*texts) == []


def test_ecb_development_split(corpora, resolver):
    key = list(formats.read(corpora / "en/ecb/dev.jsonl"))
    with Collection(None, resolver) as collection:
        collection.add(key)
        assert score_across(key, collection.results()).conll >= 0.73
