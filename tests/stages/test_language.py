"""The forms that came with mention rules: their faults, their layout and their conditions."""

import pytest

from rcm_rules.core.errors import RcmError
from rcm_rules.dsl.formatting import format_text
from rcm_rules.dsl.grammar import soft_keywords
from rcm_rules.dsl.linting import lint
from rcm_rules.dsl.loading import lay, load, shipped
from rcm_rules.dsl.parser import parse, parse_leniently
from rcm_rules.editor.assistance import Assistant
from rcm_rules.workbench.examples import run_examples

M, R = "mention rule r:", 'relation rule r: find ["a"]'


@pytest.mark.parametrize(
    ("text", "at", "says"),
    [
        (f"{M} when true then dorp", "dorp", 'did you mean "drop"'),
        (f"{M} then drop", "r:", 'neither "find" nor "when"'),
        (f"{M} when true then add", "add", 'needs a "find"'),
        (f'{M} when true then drop, set type "X"', "drop", "does nothing else"),
        (f'{M} when true then set gender "woman"', "set", 'never "woman"'),
        (f'{M} when true then set colour "red"', "colour", "not what a rule can set"),
        (f"{M} when true then trim", "trim", "trim to head"),
        (f"{M} when true then trim titles", "titles", 'no word list "titles"'),
        (f'{M} find "(" then add', '"("', "not a regular expression"),
        (rf'{M} find "a" then set speaker "\1"', "set", "does not have"),
        (f"{M} when same_head then drop", "same_head", "about one mention"),
        (f"{M} when head_match then drop", "head_match", "(in head_match)"),
        (f'{M} find [token.pos == "Noun"] then add', '"Noun"', 'did you mean "NOUN"'),
        (f'{M} find [true] child "obj" then add', "child", 'put "with" before it'),
        (f'{R} arg1 subjct arg2 next then add "X"', "subjct", 'did you mean "subject"'),
        (f'{R} arg1 next "obj" arg2 head then add "X"', "next", "only child and parent"),
        (f"{R} arg1 next arg2 next then drop", "drop", "adds one relation"),
        (f'{R} arg1 next then add "X"', "then", '"arg2"'),
        ("path p = next p", "p =", "uses itself"),
        ('rule r: when mention.kind == "name" then never', "mention", "about a pair"),
        ("rule r: when anaphor.text contains 3 then never", "3", "expected a string"),
        ('words w from "nowhere.txt"', '"now', "cannot be read"),
        ('words w += ["a"]', "w +", 'no word list "w" to add to'),
        ("threshold 35", "35", "between 0 and 1"),
    ],
)
def test_a_fault_has_its_place_and_advice(text, at, says):
    with pytest.raises(RcmError) as caught:
        load([shipped("en"), [parse(text, "mine.rcm")]])
    fault = caught.value.diagnostics[0]
    assert (fault.path, fault.column) == ("mine.rcm", text.index(at) + 1)
    assert says in str(fault)


@pytest.mark.parametrize(
    "word", sorted({*soft_keywords(), "drop", "token"} - {"relation", "contains"})
)
def test_a_new_keyword_is_still_a_name(word):
    text = f"""test {word} = same_head
        test other = {word}
        rule a: when anaphor.head in {word} and {word} then never
        words {word} = ["x"]
        template t: when true then never refine with {word}
        rule {word}: when {word} then never
        disable {word}
        rule b from {word}: when other then never"""
    assert parse(format_text(text)).statements == parse(text).statements
    assert "a" in load([shipped("en"), [parse(text)]]).rules


def test_the_layout_keeps_meaning_and_comments():
    long = " or ".join(['child "obl" [token.marker == "in"] (parent "conj")?'] * 3)
    text = f"""pinned mention rule m from x: # why
        find (["a"] or ["b"])+ without child "det" then add and set type "X" then trim to head
        evidence 1 of 2 example fires "[a]" with "a" type "Y" known_gap
        path p = next ({long})* previous
        relation rule r: find "x" # the verb
        arg1 p arg2 {long} unless [false] then add "R"
        words w from "w.txt" words w2 += ["a"] threshold 0.4"""
    once = format_text(text)
    assert parse(once).statements == parse(text).statements
    assert format_text(once) == once and "# why" in once and "# the verb" in once
    assert max(map(len, once.splitlines())) <= 100


@pytest.mark.parametrize(
    ("pattern", "warns"),
    [
        ("^[A-Z]{2,}$", True),
        (r"\p{Lu}", True),
        ("[A-Za-z]", False),
        ("(?i)[A-Z]", False),
        ("[^A-Z]", False),
    ],
)
def test_capitals_never_match_a_text_in_lower_case(pattern, warns):
    file = parse(f'rule r: when anaphor.text matches "{pattern}" then never', "mine.rcm")
    assert ["anaphor.written" in str(found) for found in lint([file], [shipped("en")])[1]] == [
        True
    ] * warns


CONDITIONS = r"""
words firms from "firms.csv"
rule address: when anaphor.text contains antecedent.head then more_likely
    example fires "[Ina Voss] has an address. It is [voss.ina@orrin.example]."
    example silent "[Ina Berg] has an address. It is [voss.ina@orrin.example]."
rule symbol: when anaphor.written matches "^[A-Z]{2,}$" then more_likely
    example fires "[The agency] met. [NASA] agreed."
    example silent "[The agency] met. [Nasa] agreed."
rule around: when anaphor.words_before has ["known as"]
    and antecedent.sentence_text contains "firm" then more_likely
    example fires "[The firm] is widely known as just [Orrin]."
    example silent "[The firm] is known as big. [Orrin] grew."
rule any_mention: when antecedent.entity has ["captain"] then more_likely
    example fires "Captain Ina Voss rows. [She] likes [the boat]."
    example silent "Ina Voss rows. [She] likes [the captain]."
rule alias: when anaphor.head alias_of antecedent.head in firms then always
    example links "[Orrin] grew. [Big Blue] hired Ina."
    example silent "[Orrin] grew. [Kaytech] hired Ina."
rule stated: when antecedent.type == "SHIP" and anaphor.speaker == "ina"
    and antecedent.relation is "OWNS" as arg2 then always
    example fires "Olle has [Orrin]. I like [it]."
        with "Orrin" type "SHIP" with "it" speaker "Ina" with "Olle" relation "OWNS" "Orrin"
    example silent "Olle has [Orrin]. I like [it]."
mention rule ships: when mention.type == "SHIP" then set gender "female"
    example fires "[Orrin] sank." with "Orrin" type "SHIP"
    example silent "[Orrin] sank."
mention rule no_times: when mention.category == "time" then drop
    example fires "It sank on [Monday]."
    example apart "It sank on [Monday], and [that day] was grey."
"""


def test_conditions_and_what_examples_state(under, tmp_path):
    (tmp_path / "firms.csv").write_text('Orrin;"Big Blue"\nKaytech;Kay\n')
    (tmp_path / "mine.rcm").write_text(CONDITIONS)
    trials = run_examples(under(CONDITIONS), [tmp_path / "mine.rcm"])
    assert len(trials) == CONDITIONS.count("    example")
    assert [(t.example.text, t.reason) for t in trials if not t.ok] == []


def test_explain_tells_what_was_dropped_and_why_a_rule_did_nothing(under):
    resolver = under(
        'mention rule no_times: when mention.type == "TIME" then drop\n'
        r'mention rule tickets: find "TCK-\d+" then add'
    )
    text = "Ina never ran the company, and quickly left on Monday."

    def said(words, *rules):
        return str(resolver.explain(text, words, rules=rules)[0])

    assert "no_times fired: dropped it" in said("Monday")
    assert '`mention.type == "TIME"` is false' in said("Ina", "no_times")
    assert "its `find` does not match here" in said("quickly", "tickets")
    assert "negated, or only supposed" in said("Ina", "runs")


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        (f"{M} when ", "mention.written", "anaphor.text"),
        (f"{M} when true then ", "drop", "never"),
        (f"{M} when true then set gender ", '"female"', '"plural"'),
        (f"{M} find [", "token.pos", "same_head"),
        (f"{R} arg1 ", "agent", "token.pos"),
        ("rule r: when ", "anaphor.written", "mention.written"),
    ],
)
def test_an_editor_offers_what_fits_the_stage(text, offered, withheld):
    file = parse_leniently(text, "mine.rcm")
    suggestions = Assistant(file, lay([shipped("en"), [file]])).complete(len(text))[1]
    words = {suggestion.text for suggestion in suggestions}
    assert offered in words and withheld not in words


def test_an_editor_knows_paths_and_moves():
    text = f'{R} arg1 agent arg2 next then add "X"'
    file = parse(text, "mine.rcm")
    assistant = Assistant(file, lay([shipped("en"), [file]]))
    assert assistant.definition(text.index("agent")).place.path.endswith("paths.rcm")
    assert "next word" in assistant.hover(text.index("next"))
