"""Every link and every merge says why it was made."""

import pytest
from harbours import news

import rcm_rules
from rcm_rules.dsl.parser import parse
from rcm_rules.engine.search.clusters import Clusters
from rcm_rules.formats import jsonl

TEXT = "Ina Voss bought a ferry in Norway. The ferry was old. She sold it to the Norwegian navy."


def link_of(result, words):
    [mention] = [m.id for m in result.mentions if result.words(m) == words]
    return result.links[mention]


def test_a_guess_names_what_weighed_most():
    result = rcm_rules.load()(TEXT)
    assert "same words up to the head" in link_of(result, "The ferry").because
    assert "same gender" in link_of(result, "She").because


def test_a_link_that_a_rule_dictates_needs_no_other_reason():
    link = link_of(rcm_rules.load()("Ina Voss rows. Everyone likes Ms. Voss."), "Ms. Voss")
    assert "one_full_name" in [reason.rule for reason in link.rules]
    assert link.because == ()


def test_an_always_that_joins_two_entities_is_shown():
    rule = 'rule fleet: when anaphor.head == "tug" and antecedent.head != "tug" then always'
    result = rcm_rules.load(rules=parse(rule, "fleet"))("A ferry hit a crane. The tug sank.")
    merges = [merge for made in result.chains.merges.values() for merge in made]
    assert {reason.rule for merge in merges for reason in merge.rules} == {"fleet"}
    assert len(set(result.chains.entity.values())) == 1


@pytest.mark.parametrize("texts", [[TEXT], [record.document.text for record in news(0, 12)]])
def test_links_and_merges_account_for_every_entity(texts):
    for result in rcm_rules.load().pipe(texts):
        chains = jsonl.from_dict(result.to_dict()).chains
        assert (chains.links, chains.merges) == (result.chains.links, result.chains.merges)
        row = {id: i for i, id in enumerate(chains.entity)}
        clusters = Clusters(len(row))
        merges = [(id, link) for id, links in chains.merges.items() for link in links]
        for id, link in [*chains.links.items(), *merges]:
            assert link.rules or link.because
            clusters.merge(row[id], row[link.antecedent])
        assert len(set(clusters.entities())) == len(set(chains.entity.values()))
