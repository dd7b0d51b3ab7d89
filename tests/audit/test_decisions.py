from collections import Counter
from dataclasses import replace

import pytest
from harbours import news, only_own, rules

from rcm_rules import load
from rcm_rules.dsl.parser import parse
from rcm_rules.engine.engine import Engine
from rcm_rules.formats import jsonl
from rcm_rules.study.corpus import gather
from rcm_rules.study.decisions import NONE, changed, decisions
from rcm_rules.study.relinking import Relinker
from rcm_rules.study.study import Study

NOUNS = ("ferry", "boat", "ship", "craft")


def chain(entities, links):
    """Four mentions in a row: the key's entities, and those of another system."""
    text = " ".join(f"The {noun} was late." for noun in NOUNS)
    spans = [(at := text.index(f"The {noun}"), at + 4 + len(noun)) for noun in NOUNS]
    return [
        jsonl.from_dict(
            {
                "id": "d",
                "text": text,
                "mentions": [
                    {"id": f"m{a}", "start": a, "end": b, "entity": entity}
                    for (a, b), entity in zip(spans, names, strict=True)
                ],
            }
        )
        for names in (entities, links)
    ]


def moved(folder, text, entities, links):
    key, response = chain(entities, links)
    engine = load(rules=rules(folder, text + only_own()), first_pass="given").engine
    study = Study(engine, gather([key], engine, [response]))
    return [found[1:] for found in decisions(study, engine.ruleset.rules["r"])]


def between(antecedent, anaphor, verdict, name="r"):
    when = f'antecedent.head == "{antecedent}" and anaphor.head == "{anaphor}"'
    return f"rule {name}:\n when {when}\n then {verdict}\n"


@pytest.mark.parametrize(("entities", "result"), [("aaaa", "broken"), ("abcd", "fixed")])
def test_never_cuts_a_link_on_which_it_did_not_fire(tmp_path, entities, result):
    found = moved(tmp_path, between("ferry", "craft", "never"), entities, "aaaa")
    assert [(after, its) for _, _, after, its in found] == [(NONE, result)]


@pytest.mark.parametrize(("entities", "result"), [("aaaa", "fixed"), ("abbb", "broken")])
def test_always_joins_entities_through_an_anaphor_that_keeps_its_link(tmp_path, entities, result):
    text = between("ship", "craft", "always", "nearer") + between("ferry", "craft", "always")
    assert moved(tmp_path, text, entities, "abbb") == [(1, NONE, 0, result)]


def test_a_link_that_stays_in_its_entity_is_no_change(tmp_path):
    assert moved(tmp_path, between("ferry", "craft", "always"), "aaaa", "aaaa") == []


@pytest.mark.parametrize("verdict", ["never", "less_likely weight 5", "always"])
def test_a_rule_on_trial_changes_what_it_would_in_force(tmp_path, verdict):
    text = f'rule r:\n when same_lemma and anaphor.kind == "nominal"\n then {verdict}'
    [rule], bare = parse(text).statements, load().engine
    batches = gather(news(0, 6), bare)
    tried = decisions(Study(bare, batches), rule)
    assert tried == decisions(Study(bare.under([rules(tmp_path, text)]), batches), rule)
    assert Counter(found.result for found in tried).keys() & {"fixed", "broken"}


def test_linking_in_part_gives_what_disabling_gives(tmp_path):
    text = "".join(
        f"rule own{number}:\n when {when}\n then {verdict}\n"
        for number, (when, verdict) in enumerate(
            [
                ("same_lemma and sentence_distance > 3", "never"),
                ('anaphor.pronoun == "it" and clause_subject', "always"),
                ("same_core and anaphor.length > 3", "always"),
                ("same_type and sentence_distance == 1", "more_likely weight 3"),
                ('anaphor.kind == "pronoun" and first_choice', "less_likely weight 3"),
            ]
        )
    )
    engine = load(rules=rules(tmp_path, text), mentions="found").engine
    [batch] = gather(news(0, 10), engine)
    outcome = engine.decide(pairs := engine.add_relations(batch.scored))
    relinker, moved = Relinker(engine, batch.scored, outcome), set()
    for rule in [rule for rule, rows in outcome.firings if len(rows) and not rule.heuristic]:
        kept = {name: other for name, other in engine.ruleset.rules.items() if other != rule}
        without = Engine(engine.model, ruleset=replace(engine.ruleset, rules=kept))
        ours, theirs = relinker.without(rule), without.decide(pairs).links
        assert ours.entity.tolist() == theirs.entity.tolist()
        assert ours.antecedent.tolist() == theirs.antecedent.tolist()
        moved.update([rule.verdict] * len(changed(ours, outcome.links)))
    assert len(moved) == 4
