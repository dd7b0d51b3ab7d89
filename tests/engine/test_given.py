"""Other systems' chains, relations and entities."""

import pytest
from scenes import clusters, over_given, partition, rule, scene, without_shipped_rules

import rcm_rules
from rcm_rules.dsl.parser import parse

CHIEFS = """
rule two_chiefs:
    when relation is "runs" as arg1 and same_relation and not partners_corefer
    then never
"""


@pytest.mark.parametrize("threshold", [(), ("--threshold", 0.95), ("--threshold", 0.05)])
def test_a_given_first_pass_with_no_rules_gives_the_chains_back(resolve, save, news, threshold):
    rules = save("none.rcm", without_shipped_rules())
    output = resolve(save("in.jsonl", news), "--first-pass", "given", "--rules", rules, *threshold)
    assert list(map(partition, output)) == list(map(partition, news))


def test_no_rescore_gives_the_chains_back_under_the_shipped_rules(resolve, save, news):
    output = resolve(save("in.jsonl", news), "--first-pass", "given", "--no-rescore")
    assert list(map(partition, output)) == list(map(partition, news))


@pytest.mark.parametrize(
    "rules",
    [
        'rule r: when anaphor.kind == "pronoun" then less_likely',
        'rule r: when anaphor.kind == "pronoun" and sentence_distance > 0 then less_likely',
        'rule r: when antecedent.kind == "name" and anaphor.kind == "nominal" then never',
        "rule r: when sentence_distance > 2 then never",
        "rule r: when same_head then more_likely",
        "rule r: when same_head then always",
        'heuristic rule r: when anaphor.kind == "pronoun" then never',
        "heuristic rule r: when same_head then always",
    ],
)
def test_each_change_to_given_chains_has_a_reason(news, rules):
    changes = 0
    for data, result in zip(news, over_given(rules).pipe(news), strict=True):
        theirs = {mention["id"]: mention["entity"] for mention in data["mentions"]}
        for anaphor, link in result.links.items():
            if theirs[anaphor] != theirs[link.antecedent]:
                changes += 1
                assert any(r.verdict in ("more_likely", "always") for r in link.rules)
        ours, pieces = result.chains.entity, {}
        for mention in sorted(result.mentions, key=lambda m: (m.start, -m.end)):
            earlier = pieces.setdefault(theirs[mention.id], set())
            if earlier and ours[mention.id] not in earlier:  # a given chain breaks here
                changes += 1
                decisions = (result.chains.rejected.get(mention.id), result.links.get(mention.id))
                assert any(link and link.rules for link in decisions), (data["id"], mention.id)
            earlier.add(ours[mention.id])
    assert changes


def test_a_given_score_decides_how_much_evidence_a_link_withstands():
    resolver = over_given(rule("doubt", "Ina", "Olle", "less_likely"), threshold=0.5)
    for score, expected in ((0.99, [["Ina", "Olle"]]), (0.6, [])):
        data = scene("[Ina|a] rows. [Olle|a] bakes.")
        data["mentions"][1] |= {"antecedent": "m0", "score": score}
        assert clusters(resolver(data)) == expected


def test_a_given_first_pass_needs_mentions(rcm, save):
    status, _, err = rcm("resolve", save("a.txt", "Ina left."), "--first-pass", "given")
    assert status == 2
    assert 'a.txt:1: document "a" has no mentions' in err


def extracted():
    """Another tool's spans, which lack the articles and phrases that ours have."""
    runs = [{"type": "runs", "arg1": f"m{i}", "arg2": f"m{i + 1}"} for i in (0, 2)]
    marked = "The [president] of [France] spoke. The [president] of [Norway] did not."
    return scene(marked, relations=runs)


def test_a_users_relations_are_joined_to_found_mentions_by_head():
    result = rcm_rules.load(mentions="found")(extracted())
    words = {mention.id: result.words(mention) for mention in result.mentions}
    assert [(r.type, words[r.arg1], words[r.arg2]) for r in result.relations] == [
        ("runs", "The president of France", "France"),
        ("runs", "The president of Norway", "Norway"),
    ]


@pytest.mark.parametrize("mentions", ["found", "given"])
def test_a_users_own_relation_labels_fire_rules(mentions):
    rules = parse(CHIEFS + "rule heads: when same_head then more_likely weight 30")
    assert (
        len(rcm_rules.load(mentions=mentions, rules=rules, relations="none")(extracted()).links)
        == 1
    )
    assert rcm_rules.load(mentions=mentions, rules=rules)(extracted()).links == {}


def test_a_mapping_renames_labels_for_the_rules_only(save):
    mapping = save("map.yaml", "labels:\n  runs: EMP-ORG/Employ-Executive\n")
    rules = parse(CHIEFS.replace("runs", "EMP-ORG"))
    resolver = rcm_rules.load(rules=rules, mapping=mapping)
    (explanation,) = resolver.explain(extracted(), "m2", "m0")
    assert explanation.pairs[0].fate == "banned"
    assert [relation.type for relation in resolver(extracted()).relations] == ["runs", "runs"]


def test_an_argument_that_was_not_found_becomes_a_mention():
    data = scene("[Mary] [resigned].", relations=[{"type": "agent", "arg1": "m0", "arg2": "m1"}])
    result = rcm_rules.load(mentions="found")(data)
    assert list(map(result.words, result.mentions)) == ["Mary", "resigned"]
    assert len(result.relations) == 1


def test_known_entities_come_back_with_their_ids_and_change_no_link(resolve, save):
    text = save("a.txt", "Mary Smith visited Norway. She liked Paris.")
    known = save("known.csv", "id,type,aliases\nQ1,,Mary Smith|Smith\nQ2,,Norway\nQ3,,Oslo\n")
    (plain,), (named,) = resolve(text), resolve(text, "--known", known)
    ids = {entity["name"]: entity.get("known_id") for entity in named["entities"]}
    assert ids == {"Mary Smith": "Q1", "Norway": "Q2", "Paris": None}
    assert [m.pop("known_id", None) for m in named["mentions"]] == ["Q1", "Q2", None, None]
    assert named["mentions"] == plain["mentions"]
