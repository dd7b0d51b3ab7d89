"""Texts shaped like the three examples of Ji et al., from raw text with the embedded model."""

from pathlib import Path

import pytest
from harbours import news
from scenes import clusters

import rcm_rules
from rcm_rules.mining import mine

ARTICLE = Path(__file__).parents[2] / "examples" / "article.txt"


def reasons(result, words):
    """The rules on the link that the mention got, and on the one that it lost."""
    [mention] = [m.id for m in result.mentions if result.words(m) == words]
    links = result.links.get(mention), result.chains.rejected.get(mention)
    return {reason.rule for link in links if link for reason in link.rules}


def together(result, *words):
    return any(set(words) <= set(cluster) for cluster in clusters(result))


@pytest.mark.parametrize(
    ("text", "first", "second", "rule", "corefer"),
    [
        (
            "Orrin officials decided to delay the launch. The date is now fixed, Kaytech officials"
            " said.",
            *("Orrin officials", "Kaytech officials", "same_noun_other_partner", False),
        ),
        (
            "The president of Norway opened the summit. The president of Peru arrived a day late.",
            *("The president of Norway", "The president of Peru", "same_noun_other_partner", False),
        ),
        (
            "Orrin Group Chairman Olle Brink welcomed the deal. The price is fair, the Orrin Group"
            " spokesman said.",
            *("Orrin Group Chairman Olle Brink", "the Orrin Group spokesman"),
            *("chief_and_spokesman", False),
        ),
        (
            "Norway's prime minister, Ina Voss, met Egyptian President Omar Nabil on Sunday for"
            " talks on trade. The Norwegian leader's visit came on the fourth day of a strike.",
            *("Ina Voss", "The Norwegian leader's", "one_leader", True),
        ),
    ],
)
def test_a_relation_rule_corrects_the_first_pass_and_is_named(text, first, second, rule, corefer):
    assert together(rcm_rules.load(rescore=False)(text), first, second) != corefer
    result = rcm_rules.load()(text)
    assert together(result, first, second) == corefer
    assert rule in reasons(result, second)


def test_a_name_at_the_start_of_a_text_is_not_taken_for_a_heading():
    result = rcm_rules.load()("Ina Voss runs Orrin Group. She founded the company in 2009.")
    assert clusters(result) == [["Ina Voss", "She"], ["Orrin Group", "the company"]]


def test_each_of_the_three_rules_corrects_a_decision_in_the_example_corpus(tmp_path):
    key = news(0, 70)
    mine(key, tmp_path / "news.rcm")
    results = [
        list(rcm_rules.load(rules=tmp_path / "news.rcm", rescore=rescore).pipe(key))
        for rescore in (False, True)
    ]
    corrected = set()
    for record, before, after in zip(key, *results, strict=True):
        gold, first = record.chains.entity, before.chains.entity
        for anaphor, link in after.links.items():
            if gold[anaphor] == gold[link.antecedent] and first[anaphor] != first[link.antecedent]:
                corrected |= {r.rule[:5] for r in link.rules if r.verdict == "more_likely"}
        for anaphor, link in after.chains.rejected.items():
            if gold[anaphor] != gold[link.antecedent]:
                corrected |= {r.rule[:5] for r in link.rules if r.verdict == "less_likely"}
    assert {"rule1", "rule2", "rule3"} <= corrected


def test_a_bare_sentence_of_two_names_offers_both_as_candidates():
    [why] = rcm_rules.load().explain("Ina called Mia. She laughed.", "She")
    assert '"Ina" (m0)' in str(why)
    assert '"Mia" (m1)' in str(why)


def test_two_organisations_keep_their_own_officials():
    result = rcm_rules.load()(
        "Orrin Group officials decided to delay the launch. The two firms have not spoken since"
        " March. The date is now fixed, Kaytech Corporation officials said."
    )
    assert not together(result, "Orrin Group officials", "Kaytech Corporation officials")


def test_two_people_stay_two():
    result = rcm_rules.load()("Ina sold her boat. Olle paid her.")
    assert clusters(result) == [["Ina", "her", "her"]]


def test_they_is_not_one_of_two_people():
    assert clusters(rcm_rules.load()("Ina met Olle. They left.")) == []
