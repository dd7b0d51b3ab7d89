import json

import pytest
from rich.cells import cell_len
from scenes import over_given, rule, scene

import rcm_rules
from rcm_rules import RcmError
from rcm_rules.dsl.parser import parse

CALL = "Eva phoned Mia. She laughed."
GUARDS = "rule guards: when same_lemma and number_agrees then more_likely"


@pytest.fixture(scope="module")
def resolver():
    return rcm_rules.load()


@pytest.fixture
def save(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def only_pair(resolver, *question, **options):
    (explanation,) = resolver.explain(*question, **options)
    (pair,) = explanation.pairs
    return pair


def test_both_candidates_show_a_score_and_the_api_json_and_terminal_agree(rcm, save, resolver):
    path = save("call.txt", CALL)
    (explanation,) = resolver.explain({"id": "call", "text": CALL}, "She")
    scores = {pair.antecedent.text: pair.score for pair in explanation.pairs}
    assert scores.keys() == {"Eva", "Mia"}
    as_json = json.loads(rcm("explain", path, "--mention", "She", "--json").out)
    assert as_json == json.loads(json.dumps(explanation.to_dict()))
    lines = rcm("explain", path, "--mention", "She").out.splitlines()
    for name, score in scores.items():
        assert any(line.startswith(f'  "{name}"') and f"{score:.2f}" in line for line in lines)
    best = scores[explanation.antecedent.text]
    assert json.loads(rcm("resolve", path).out)["mentions"][-1]["score"] == best
    assert f"{best:.2f}" in rcm("resolve", path, "--to", "terminal").out


@pytest.mark.parametrize("options", [{}, {"rescore": False}, {"first_pass": "given"}])
def test_explanations_agree_with_resolution_and_add_up(options):
    own = 'rule far: when anaphor.kind == "pronoun" and mention_distance > 2 then less_likely\n'
    own += "rule heads: when same_head and not same_text then never\n"
    own += 'rule firm: when anaphor.head == "company" and antecedent.head == "orrin" then always'
    resolver = rcm_rules.load(rules=parse(own), **options)
    data = scene(
        "[Ina Voss|a], [the president of Orrin|a], met [the president of Norway|a]. [Orrin|b] grew,"
        " and [she|a] sold [the company]. [Ina Voss|a] said that [it|b] was [her|a] idea."
    )
    result, seen = resolver(data), {}
    for explanation in resolver.explain(data, top=None):
        id = explanation.mention.id
        assert explanation.entity == result.chains.entity[id]
        for pair in explanation.pairs:
            added = sum(firing.weight or 0 for firing in pair.fired)
            assert pair.first_pass_log_odds + added == pytest.approx(pair.log_odds, abs=0.01)
            assert pair.together == (result.chains.entity[pair.antecedent.id] == explanation.entity)
            if pair.fate == "linked":
                reasons = tuple((f.rule, f.verdict, f.weight) for f in pair.fired)
                seen[id] = pair.antecedent.id, pair.first_pass_score, pair.score, reasons
    assert seen == {id: link[:4] for id, link in result.links.items()} != {}


def test_a_silent_rule_names_its_first_failed_test_and_both_values(rcm, save):
    text, rules = save("a.txt", "The guard left. The guards stayed."), save("a.rcm", GUARDS)
    out = rcm("explain", text, "--rules", rules, "--rule", "guards", "-m", "the guards").out
    assert "guards did not fire: `not number_clash` is false, in number_agrees" in out
    assert 'antecedent.number = "singular", anaphor.number = "plural"' in out


def test_a_relation_rule_shows_the_relations_and_partners_that_it_saw():
    resolver = over_given("rule r: when same_relation and not partners_corefer then less_likely")
    relations = [("met", "m0", "m1"), ("runs", "m0", "m1"), ("runs", "m2", "m3")]
    data = scene(
        "[Ina] runs [Orrin]. [Olle] runs [Kay]. [Mia] rows.",
        relations=[{"type": label, "arg1": one, "arg2": other} for label, one, other in relations],
    )
    (firing,) = only_pair(resolver, data, "Olle", "Ina").fired
    assert (firing.rule, firing.weight, firing.place) == ("r", -2, "layer0.rcm:1")
    assert firing.values["antecedent.relation"] == "runs"
    assert [firing.values[f"{s}.partner.text"] for s in ("antecedent", "anaphor")] == [
        "orrin",
        "kay",
    ]
    (miss,) = only_pair(resolver, data, "Mia", "Ina", rules="r").missed
    assert miss.reason == "the anaphor stands in no relation"


def test_a_ban_on_other_mentions_of_the_entities_is_named():
    data = scene("[Ina|a] rows. [Mia|a] sings. [Olle|a] bakes.")
    pair = only_pair(over_given(rule("no", "Ina", "Olle", "never")), data, "Olle", "Mia")
    assert pair.reason == 'kept apart by no, which fired on "Ina" (m0) and "Olle" (m2)'


def test_a_pair_that_was_never_a_candidate_says_so():
    data = scene("[Ina] rows. " + "[Rain] fell. " * 200 + "[Wind] blew.")
    resolver = over_given(
        rule("r", "Ina", "Wind", "more_likely") + "rule s: when confident then never"
    )
    pair = only_pair(resolver, data, "Wind", "Ina", rules=["r", "s"])
    assert (pair.candidate, pair.score, pair.fate) == (False, None, "not_candidate")
    assert pair.reason.startswith("never a candidate: it lies 201 mentions back")
    assert [miss.reason for miss in pair.missed] == [
        "its condition holds, but the pair is not a candidate",
        "it reads scores, which only candidates have",
    ]
    pair = only_pair(over_given(rule("r", "Ina", "Wind", "always")), data, "Wind", "Ina")
    assert (pair.reason, pair.score) == ("never a candidate, but linked by r", 1)


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        ("m1", ["m1"]),
        ("the  FERRY", ["m0", "m1"]),
        ("the ferry#2", ["m1"]),
        ("0-9", ["m0"]),
        ((0, 9), ["m0"]),
        ("captain", ["m2"]),
    ],
)
def test_a_mention_is_chosen_by_id_words_offsets_or_head(resolver, selector, ids):
    data = scene("[The ferry] left. [The ferry] came, and [the old captain] waved.")
    assert [explanation.mention.id for explanation in resolver.explain(data, selector)] == ids


def test_a_pair_in_the_wrong_order_is_turned_round(resolver):
    assert resolver.explain(CALL, "Eva", "She") == resolver.explain(CALL, "She", "Eva")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-m", "Miaa"], 'call.txt:1: document "call" has no mention "Miaa"; did you mean "Mia"?'),
        (["-m", "laughed"], "were not found as a mention"),
        (["-m", "She#2"], 'no mention "She#2"'),
        (["-m", "She", "-a", "She"], "one and the same"),
        (["-a", "Eva"], "needs the mention"),
        (["--rule", "exact_name"], 'did you mean "exact_names"?'),
        (["--document", "cal"], 'did you mean "call"?'),
        (["--top", "0"], "at least 1"),
    ],
)
def test_a_bad_question_gets_a_clear_error(rcm, save, words, message):
    status, out, err = rcm("explain", save("call.txt", CALL), *words)
    assert (status, out) == (2, "")
    assert message in err


def test_a_disabled_rule_is_said_to_be():
    with pytest.raises(RcmError, match="is disabled"):
        rcm_rules.load(rules=parse("disable exact_names")).explain(CALL, rules="exact_names")


def test_documents_without_the_mention_are_passed_over(rcm, save):
    status, out, _ = rcm("explain", save("a.txt", "Olle ran."), save("b.txt", CALL), "-m", "She")
    assert status == 0
    assert out.startswith('"She" (m2), pronoun, at b 16-19')


def test_wide_characters_line_up_and_text_stays_text(resolver):
    data = scene("[王芳] met [Ina Voss] and [X:smile:] near the old station. [She] \x1b laughed.")
    data["text"] = data["text"].replace("X:smile:", "[/b]:ok:")
    shown = str(resolver.explain(data, "She")[0])
    rows = [line for line in shown.splitlines() if line.startswith('  "')]
    assert len(rows) == 3
    assert len({cell_len(row[: row.rindex(".")]) for row in rows}) == 1
    assert '"[/b]:ok:"' in shown
    assert "\x1b" not in shown


def test_one_added_rule_separates_two_chiefs():
    text = "Orrin's chief met Kay's chief."
    eager = "rule heads: when same_head then more_likely weight 30\n"
    mend = "rule two_chiefs: when same_head and modifiers_differ then never"
    for rules, fate in ((eager, "linked"), (eager + mend, "banned")):
        resolver = rcm_rules.load(rules=parse(rules))
        assert only_pair(resolver, text, "Kay's chief", "Orrin's chief").fate == fate


def test_an_omitted_subject_is_explained_like_any_anaphor(monkeypatch):
    resolver = over_given('rule topic: when anaphor.kind == "zero" then always')
    monkeypatch.setattr(resolver.engine.model.language, "omits_subjects", True)
    data = scene("[Ina] rowed. Went home.", zeros=[{"start": 11, "end": 15}])
    (explanation,) = resolver.explain(data, "∅")
    assert resolver.explain(data, "went") == resolver.explain(data, "∅ Went") == [explanation]
    assert (explanation.mention.kind, explanation.entity) == ("zero", "e0")
    assert explanation.antecedent.id == resolver(data).chains.zeros[11, 15] == "m0"
    assert "Ina rowed. [∅]Went home." in str(explanation)
    assert "linked by topic" in str(explanation)
