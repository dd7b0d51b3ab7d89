import json

import pytest

from rcm_rules.dsl.loading import load, shipped
from rcm_rules.dsl.syntax import Example
from rcm_rules.languages import LANGUAGES
from rcm_rules.workbench.examples import unmark

FERRIES = (
    'rule ferries:\n when antecedent.head == "ferry" and anaphor.head == "ferry"\n then never\n'
)
TWO = '"[The ferry] left. [The ferry] came."'


@pytest.fixture
def run(rcm, tmp_path):
    def test(text, *options):
        (tmp_path / "a.rcm").write_text(text, "utf-8")
        return rcm("test", tmp_path / "a.rcm", *options)

    return test


def test_the_examples_of_a_shipped_pack_pass(rcm, lang):
    status, out, err = rcm("test", "--lang", lang)
    assert (status, out) == (0, ""), err


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_shipped_rule_written_by_hand_has_an_example(code):
    ruleset = load([shipped(code)])
    written = [rule for rule in ruleset.rules.values() if not rule.origin]
    written += [t for t in ruleset.templates.values() if not t.open]
    assert [owner.name for owner in written if not owner.examples] == []


@pytest.mark.parametrize(
    ("example", "status"),
    [
        (f"fires {TWO}", "passed"),
        (f"apart {TWO}", "passed"),
        (f"silent {TWO}", "failed"),
        (f"links {TWO}", "failed"),
        (f"links {TWO} known_gap", "known_gap"),
        (f"fires {TWO} known_gap", "gap_closed"),
        ('silent "[The ferry] left. [The bus] came."', "passed"),
        ('fires "The [ferry] left. The [ferry] from Oban came."', "passed"),
        # A mark that is no mention must not pass for want of a pair.
        ('apart "[The ferry] left. The bus [came]."', "failed"),
        ('silent "[The [ferry]] left."', "failed"),
    ],
)
def test_each_expectation(run, example, status):
    result = run(f"{FERRIES} example {example}", "--json")
    (trial,) = json.loads(result.out)["examples"]
    assert (trial["status"], trial["line"], trial["rule"]) == (status, 4, "ferries")
    assert result.status == (status in ("failed", "gap_closed"))


def test_a_failure_gives_the_place_the_test_and_the_value(run):
    status, out, err = run(f'{FERRIES} example fires "[The ferry] left. [The bus] came."')
    assert (status, err) == (1, "1 failed.\n")
    assert "a.rcm:4: an example of ferries failed" in out
    assert '`anaphor.head == "ferry"` is false' in out
    assert 'anaphor.head = "bus"' in out


def test_a_template_is_tested_by_its_condition(run):
    examples = f'example fires {TWO} example silent "[The ferry] left. [The bus] came."'
    assert run(f"template t: when same_head then more_likely {examples}") == (0, "", "2 passed.\n")


def test_imports_are_tested_and_disabled_rules_are_not(run, tmp_path):
    (tmp_path / "b.rcm").write_text(f"{FERRIES} example silent {TWO}")
    assert run('import "b.rcm"').status == 1
    status, _, err = run('import "b.rcm" disable ferries')
    assert status == 2
    assert "there are no examples" in err


@pytest.mark.parametrize("text", ["[a] [b] [c]", "][a] [b]", "[a] [b] [c"])
def test_an_example_marks_exactly_two_mentions(run, text):
    status, _, err = run(f'{FERRIES} example fires "{text}"')
    assert status == 2
    assert "a.rcm:4:2: an example marks exactly two" in err


def test_marks_nest_and_brackets_can_be_escaped():
    text, marks = unmark(Example("fires", r"[[Ina]'s dog] \[1\]"))
    assert (text, marks) == ("Ina's dog [1]", [((0, 3), False), ((0, 9), False)])
