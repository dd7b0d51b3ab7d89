"""What a cautious linker does once a `never` has barred a mention from its best candidate."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import rule, scene

import rcm_rules
from rcm_rules.dsl.parser import parse
from rcm_rules.firing.firings import fire
from rcm_rules.resolver import as_record


@pytest.mark.parametrize(
    ("cautious", "last", "second", "linked"),
    [
        (True, "Mia", 0.1, False),
        (True, "Mia", 2, True),
        (True, "she", 0.1, True),
        (False, "Mia", 0.1, True),
    ],
)
def test_only_a_pronoun_falls_to_a_poor_second_choice(cautious, last, second, linked):
    engine = rcm_rules.load(rules=parse(rule("no", "Ina", last, "never"), "no")).engine
    document = as_record(scene(f"[Ina] met [a friend]. Then [{last}] left.")).document
    pairs = engine.add_relations(engine.score([document]))
    log_odds = np.where(pairs.anaphor == 2, np.where(pairs.antecedent == 0, 4, second), -5.0)
    linker = replace(engine.linker, threshold=0.0, cautious=cautious)
    firings = fire([engine.ruleset.rules["no"]], engine.compiler, pairs)
    links = linker.decide(pairs, log_odds, firings, engine.compiler)
    assert links.antecedent[2] == (1 if linked else -1)
