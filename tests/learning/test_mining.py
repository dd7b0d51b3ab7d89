import json
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from harbours import NEWS, harbour, news, write

import rcm_rules
from rcm_rules import formats
from rcm_rules.core.document import Chains, Record
from rcm_rules.dsl.parser import parse
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.mining import mine

CLI = Path(__file__).parents[2] / "cli.py"
PAPER = load_recipe("paper")


def pair_of_posts(number, label, same_firm, corefer, noun="chief"):
    """Two people's posts. The firms are one name or two, so the first pass has them right."""
    firm = "Orrin Group" if same_firm else "Kaytech Corporation"
    parts = [f"On day {number} ", "the chief", " of ", "Orrin Group", " spoke. Then "]
    parts += [f"the {noun}", " of ", firm, " left."]
    starts = [len("".join(parts[:i])) for i in range(len(parts) + 1)]
    entities = {1: "a", 3: "f", 5: "a" if corefer else "b", 7: "f" if same_firm else "g"}
    mentions = [
        {"id": f"m{i}", "start": starts[i], "end": starts[i + 1], "entity": entity}
        | {"type": "PER" if i in (1, 5) else "ORG"}
        for i, entity in entities.items()
    ]
    relations = [{"type": label, "arg1": f"m{i}", "arg2": f"m{i + 2}"} for i in (1, 5)]
    return {
        "id": f"d{number}",
        "text": "".join(parts),
        "mentions": mentions,
        "relations": relations,
    }


def posts(tmp_path, *groups):
    """Each group is a count, and the arguments of `pair_of_posts`."""
    cases = [case for count, *case in groups for _ in range(count)]
    path = write(tmp_path / "posts.jsonl", [pair_of_posts(n, *c) for n, c in enumerate(cases)])
    return list(formats.read(path))


def evidence(report):
    return {r.name: (r.evidence.correct, r.evidence.applicable) for r in report.rules}


def rules_in(path):
    return [s for s in parse(path.read_text("utf-8"), path).statements if isinstance(s, Rule)]


def test_the_papers_threshold_is_seventy_per_cent(tmp_path):
    corpus = posts(
        tmp_path,
        *[(7, "leads", True, True), (3, "leads", True, False)],
        *[(6, "joins", True, True), (4, "joins", True, False)],
    )
    found = evidence(mine(corpus, tmp_path / "out.rcm", recipe=PAPER))
    assert found["rule3_leads_arg1"] == (7, 10)
    assert not [name for name in found if name.startswith("rule3_joins_arg1")]


def test_a_weak_instance_is_saved_by_the_fewest_tests(tmp_path):
    corpus = posts(tmp_path, (5, "joins", True, True), (5, "joins", True, False, "cook"))
    found = evidence(mine(corpus, tmp_path / "out.rcm", recipe=PAPER))
    assert "rule3_joins_arg1" not in found
    assert found["rule3_joins_arg1_head_match"] == (5, 5)
    assert not [name for name in found if name.startswith("rule3_joins_arg1_head_match_")]


def test_the_default_wants_support_and_says_so(tmp_path):
    corpus = posts(tmp_path, (4, "leads", True, True), (2, "joins", False, False))
    report = mine(corpus, tmp_path / "out.rcm")
    assert "rule3_leads_arg1" not in evidence(report)
    assert "rejected rule3_leads_arg1 (4 of 4): fewer than 10" in "\n".join(
        map(str, report.rejected)
    )


def test_a_rule_that_only_repeats_the_base_rate_is_refused(tmp_path):
    corpus = posts(tmp_path, (30, "leads", False, False, "cook"), (1, "joins", True, True))
    assert "rule1_leads_arg1" in evidence(mine(corpus, tmp_path / "paper.rcm", recipe=PAPER))
    report = mine(corpus, tmp_path / "default.rcm")
    [why] = [r.reason for r in report.rejected if r.rule.name == "rule1_leads_arg1"]
    assert "base rate" in why


def test_corrections_learn_what_the_first_pass_cannot_know(tmp_path, rcm):
    corpus = harbour(tmp_path / "c.jsonl", (40, "boat", False), (40, "vessel", True))
    assert rcm("mine", corpus, "-o", tmp_path / "out.rcm").status == 0
    resolver = rcm_rules.load(rules=tmp_path / "out.rcm")
    records = list(formats.read(corpus))
    assert {r.origin for r in rules_in(tmp_path / "out.rcm")} <= {"missed_link", "wrong_link"}
    assert rcm_rules.load()(records[0]).clusters()
    assert resolver(records[0]).clusters() == []


def test_no_correction_is_found_in_noise(tmp_path):
    """Entities are drawn by the model's own scores, so nothing is left to learn."""
    draw = random.Random(0)
    corpus = []
    for result in rcm_rules.load().pipe(news(0, 70)):
        entity = {}
        for mention in sorted(result.mentions, key=lambda m: (m.start, -m.end)):
            link = result.links.get(mention.id)
            linked = link and draw.random() < link.score
            entity[mention.id] = entity[link.antecedent] if linked else mention.id
        corpus.append(Record(result.document, Chains(entity)))
    recipe = replace(load_recipe(), templates=["missed_link"])
    assert mine(corpus, tmp_path / "out.rcm", recipe=recipe).rules == []


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    path = tmp_path_factory.mktemp("mined") / "news.rcm"
    mine(news(0, 70), path)
    return path


def test_what_is_mined_is_reliable_and_passes_check(mined, rcm):
    rules = rules_in(mined)
    assert len(rules) >= 3
    assert all(r.evidence.correct >= 0.7 * r.evidence.applicable for r in rules)
    assert all(r.weight is not None for r in rules)
    assert rcm("check", mined).status == 0
    assert rcm("fmt", "--check", mined).status == 0


def test_a_second_run_changes_nothing(mined, tmp_path, rcm):
    (path := tmp_path / "news.rcm").write_bytes(mined.read_bytes())
    assert rcm("mine", NEWS, "-o", path).status == 0
    assert path.read_bytes() == mined.read_bytes()


def test_edits_survive_mining_again(mined, tmp_path, rcm):
    first, second = rules_in(mined)[:2]
    own = '# Mine.\nrule ferries:\n    when anaphor.head == "ferry"\n    then never\n'
    text = mined.read_text("utf-8").replace(f"rule {first.name} ", f"pinned rule {first.name} ")
    (path := tmp_path / "news.rcm").write_text(f"{own}\ndisable {second.name}\n\n{text}", "utf-8")
    half = write(
        tmp_path / "half.jsonl", map(json.loads, NEWS.read_text("utf-8").splitlines()[:40])
    )
    assert rcm("mine", half, "-o", path).status == 0
    assert path.read_text("utf-8").count(own) == 1
    assert replace(first, pinned=True) in rules_in(path)
    assert second.name not in rcm_rules.load(rules=path).engine.ruleset.rules


def test_the_bytes_depend_on_neither_hash_seed_nor_file_order(tmp_path):
    lines = NEWS.read_text("utf-8").splitlines()[:40]
    outputs = set()
    for seed in range(3):
        random.Random(seed).shuffle(lines)
        (corpus := tmp_path / "corpus.jsonl").write_text("\n".join(lines), "utf-8")
        command = [sys.executable, CLI, "mine", corpus, "-o", out := tmp_path / f"{seed}.rcm"]
        environment = os.environ | {"PYTHONHASHSEED": str(seed), "RCM_CACHE": "off"}
        subprocess.run(command, env=environment, check=True, capture_output=True)
        outputs.add(out.read_bytes())
    assert len(outputs) == 1
    assert b"evidence" in outputs.pop()


@pytest.mark.parametrize("command", ["mine", "train"])
@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([], "no documents"),
        ([(3, "ferry", None)], "no gold chains"),
        ([(3, "ferry", False)], "only one class"),
        ([(3, "ferry", True)], "only one class"),
    ],
)
def test_a_corpus_that_teaches_nothing_is_refused(tmp_path, rcm, command, groups, message):
    (folder := tmp_path / "corpus").mkdir()
    if groups:
        harbour(folder / "c.jsonl", *groups)
    status, _, err = rcm(command, folder, "-o", tmp_path / "out")
    assert status == 2
    assert message in err
    assert not (tmp_path / "out").exists()


def test_a_faulty_target_is_left_untouched(tmp_path, rcm):
    (path := tmp_path / "own.rcm").write_text("rule a: when anaphor.hed == 1 then never\n")
    status, _, err = rcm("mine", NEWS, "-o", path)
    assert (status, path.read_text()) == (2, "rule a: when anaphor.hed == 1 then never\n")
    assert err.startswith(f"{path}:1:")
