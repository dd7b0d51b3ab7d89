"""What `always`, `never` and evidence do to entities."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import clusters, over_given, rule, scene

import rcm_rules
from rcm_rules.dsl.parser import parse

NEVER, ALWAYS = rule("no", "Ina", "Olle", "never"), rule("yes", "Ina", "Olle", "always")
APART, JOINED = scene("[Ina] rows. [Olle] bakes."), scene("[Ina|a] rows. [Olle|a] bakes.")
FILLER = "[Rain] fell. " * 600


def test_always_links_and_never_splits():
    assert clusters(over_given(ALWAYS)(APART)) == [["Ina", "Olle"]]
    assert clusters(over_given(NEVER)(JOINED)) == []


def test_a_decided_pair_names_its_rule_and_scores_1_or_0():
    link = over_given(ALWAYS)(APART).links["m1"]
    assert (link.score, link.rules[-1].rule) == (1, "yes")
    link = over_given(NEVER)(JOINED).chains.rejected["m1"]
    assert (link.antecedent, link.score, link.rules[-1].rule) == ("m0", 0, "no")


@pytest.mark.parametrize(
    "marked",
    [
        "[Ina|a] rows. [Olle|a] bakes. [Someone|a] sings.",
        "[Ina|a] rows. [Someone|a] sings. [Olle|a] bakes.",
        "[Someone|a] sings. [Ina|a] rows. [Olle|a] bakes.",
    ],
)
def test_a_third_mention_cannot_join_what_never_keeps_apart(marked):
    (cluster,) = clusters(over_given(NEVER)(scene(marked)))
    assert len(cluster) == 2
    assert "Someone" in cluster


def test_never_stops_a_chain_of_always():
    rules = NEVER + rule("a", "Ina", "Mia", "always") + rule("b", "Mia", "Olle", "always")
    (cluster,) = clusters(over_given(rules)(scene("[Ina] rows. [Mia] sings. [Olle] bakes.")))
    assert len(cluster) == 2


@pytest.mark.parametrize("rules", [NEVER + ALWAYS, ALWAYS + NEVER])
def test_never_wins_between_equals(rules):
    assert clusters(over_given(rules)(JOINED)) == []


def test_a_later_layer_beats_an_earlier():
    assert clusters(over_given(NEVER, ALWAYS)(APART)) == [["Ina", "Olle"]]
    assert clusters(over_given(ALWAYS, NEVER)(JOINED)) == []


def test_a_users_rule_beats_a_shipped_heuristic():
    twice = scene("[Mary Smith] runs a pottery. Last year [Mary Smith] won a prize.")
    assert "exact_names" in [reason.rule for reason in rcm_rules.load()(twice).links["m1"].rules]
    never = rule("no", "Mary Smith", "Mary Smith", "never")
    assert rcm_rules.load(rules=parse(never))(twice).links == {}
    assert rcm_rules.load(rules=parse(f"heuristic {never}"), rescore=False)(twice).links == {}


def test_evidence_overturns_a_heuristic_but_not_a_verdict():
    against = rule("weak", "Ina", "Olle", "less_likely weight 40")
    assert clusters(over_given("heuristic " + ALWAYS)(APART)) == [["Ina", "Olle"]]
    assert clusters(over_given("heuristic " + ALWAYS + against)(APART)) == []
    assert clusters(over_given(ALWAYS + against)(APART)) == [["Ina", "Olle"]]
    assert (
        clusters(over_given(NEVER + rule("e", "Ina", "Olle", "more_likely weight 40"))(APART)) == []
    )


def test_no_rescore_stops_before_every_verdict():
    assert clusters(over_given(NEVER, rescore=False)(JOINED)) == [["Ina", "Olle"]]


def test_always_reaches_any_distance():
    result = over_given(ALWAYS)(scene(f"[Ina] rows. {FILLER}[Olle] bakes."))
    assert ["Ina", "Olle"] in clusters(result)
    assert [reason.rule for reason in result.links["m601"].rules] == ["yes"]


def test_always_reaches_any_distance_when_only_a_comparison_picks_the_pair():
    rules = "rule one_verb: when same_governor and antecedent.governor != anaphor.text then always"
    result = over_given(rules)(scene(f"[Ina] rows. {FILLER}[Olle] rows."))
    assert ["Ina", "Olle"] in clusters(result)


def test_always_on_relations_reaches_any_distance():
    relations = [{"type": "runs", "arg1": f"m{i}", "arg2": f"m{i + 1}"} for i in (0, 602)]
    far = scene(f"[Ina] runs [Orrin|o]. {FILLER}[Olle] runs [Orrin|o].", relations=relations)
    resolver = over_given("rule r: when same_relation and partners_corefer then always")
    assert ["Ina", "Olle"] in clusters(resolver(far))


def test_never_reaches_any_distance():
    far = scene(f"[Ina|a] rows. {FILLER}[Mia|a] sings. {FILLER}[Olle|a] bakes.")
    assert ["Ina", "Mia", "Olle"] in clusters(over_given()(far))
    assert not any({"Ina", "Olle"} <= set(found) for found in clusters(over_given(NEVER)(far)))


def test_no_rule_links_two_documents():
    results = over_given(ALWAYS).pipe([scene("[Ina] rows."), scene("[Olle] bakes.")])
    assert [result.links for result in results] == [{}, {}]


NAMES = ["Ina", "Olle", "Mia", "Kay", "Bo", "Edda"]
PAIRS = st.sets(st.sampled_from(list(combinations(NAMES, 2))), max_size=5).map(sorted)


@settings(max_examples=30)
@given(st.lists(st.sampled_from("abc"), min_size=6, max_size=6), PAIRS, PAIRS)
def test_every_never_holds_and_only_a_never_stops_an_always(entities, nevers, alwayses):
    rules = [rule(f"n{i}", *pair, "never") for i, pair in enumerate(nevers)]
    rules += [rule(f"a{i}", *pair, "always") for i, pair in enumerate(alwayses)]
    marked = " ".join(f"[{name}|{e}] rows." for name, e in zip(NAMES, entities, strict=True))
    result = over_given("".join(rules))(scene(marked))
    entity = {
        result.words(mention): result.chains.entity[mention.id] for mention in result.mentions
    }
    bans = [{entity[one], entity[other]} for one, other in nevers]
    assert all(len(ban) == 2 for ban in bans)
    for one, other in alwayses:
        assert entity[one] == entity[other] or {entity[one], entity[other]} in bans
