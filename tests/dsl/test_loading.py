import pytest
from hypothesis import given
from strategies import conditions

from rcm_rules.core.errors import RcmError
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.checking import Checker
from rcm_rules.dsl.digest import digest
from rcm_rules.dsl.loading import lay, load, shipped
from rcm_rules.dsl.parser import parse, parse_leniently
from rcm_rules.languages import LANGUAGES

RULE = "rule r: when agree then never\n"


def layers(*texts):
    return [[parse_leniently(text, f"{number}.rcm")] for number, text in enumerate(texts)]


def refusal(sources):
    with pytest.raises(RcmError) as caught:
        load(sources)
    (fault,) = caught.value.diagnostics
    return fault


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_shipped_rules_load(lang):
    templates = load([shipped(lang)]).templates
    assert {"rule1", "rule2", "rule3"} <= templates.keys()
    assert templates["missed_link"].open and templates["wrong_link"].open


@given(conditions())
def test_well_typed_conditions_pass(condition):
    assert list(Checker((), ()).condition(condition)) == []


@pytest.mark.parametrize(
    ("condition", "at", "says"),
    [
        ("head_mach", "head_mach", 'did you mean "head_match"?'),
        ('anaphor.haed == "x"', "anaphor", 'did you mean "anaphor.head"?'),
        ('anafor.head == "x"', "anafor", 'did you mean "anaphor.head"?'),
        ("anaphor.head == ferry", "ferry", "in quotes"),
        ('anaphor.head == "Ferry"', '"Ferry"', 'did you mean "ferry"?'),
        ('anaphor.kind == "pronon"', '"pronon"', 'did you mean "pronoun"?'),
        ('anaphor.kind in ["name", "nominl"]', "[", 'did you mean "nominal"?'),
        ('anaphor == "she"', "anaphor", 'did you mean "anaphor.text"?'),
        ('score == "high"', "score", "is a number"),
        ('anaphor.head < "m"', "anaphor", "compares numbers"),
        ('"anaphor.head" == "x"', '"anaphor', "takes no quotes"),
        ("agree and score", "score", "try score > 0"),
        ("anaphor has temporl", "temporl", 'did you mean "temporal"?'),
        ('anaphor.length has ["x"]', "anaphor", "expected a mention"),
        ('anaphor has [" "]', "[", "empty word"),
        ("temporal", "temporal", "is a word list"),
        ('anaphor.text matches "(a"', "anaphor", "not a regular expression"),
        ('anaphor.text matches "(a{1000}){1000}"', "anaphor", "100,000"),
        ('anaphor.text matches "(?x)(a{1 000}){1 000}"', "anaphor", "100,000"),
    ],
)
def test_a_faulty_condition_has_its_place_and_advice(condition, at, says):
    fault = refusal([shipped("en"), *layers(f"rule r: when\n{condition} then never")])
    assert (fault.line, fault.column) == (2, condition.index(at) + 1)
    assert says in str(fault)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (RULE + RULE, "duplicate-name"),
        ("test agree = same_head", "duplicate-name"),
        ("test any = same_head", "duplicate-name"),
        (RULE + "weight 1", "weight"),
        ("rule r: when agree then more_likely weight -1", "weight"),
        ("rule r: when agree then more_likely weight 1001", "weight"),
        (RULE + "evidence 3 of 2", "evidence"),
        (RULE + 'example fires "[Ina] left."', "example"),
        ("heuristic rule r: when agree then more_likely", "verdict"),
        ("test t = score > 0 heuristic rule r: when t then never", "too-early"),
        ("test a = b test b = not a", "cycle"),
        ("template t: then never refine with any, agre", "unknown-name"),
        ("test t = agree rule r: when t then never disable t", "still-used"),
        ("rule ferries: when agree then never disable feries", "unknown-name"),
        ("test t = " + "not " * 20_000 + "agree", "limit"),
        ("test t0 = agree " + "".join(f"test t{i + 1} = not t{i} " for i in range(60)), "limit"),
        ("test t0 = agree" + "".join(f" test t{i + 1} = t{i} or t{i}" for i in range(20)), "limit"),
    ],
    ids=lambda value: value[:30],
)
def test_faulty_definitions(text, code):
    fault = refusal(layers(text))
    assert fault.code == code and fault.line and fault.column


def test_one_run_finds_every_fault_and_no_echo_of_one():
    text = """test broken = agree and
        rule a: when broken then never
        rule b: when agre and scor > 1 then never
        rule c when agree then never"""
    assert [fault.line for fault in lay(layers(text)).faults] == [1, 3, 3, 4]


def test_a_later_layer_replaces_and_disables():
    below = RULE + "test t = agree rule q: when t then never"
    rules = load(layers(below, "test t = acronym disable r"))
    assert (list(rules.rules), rules.disabled) == (["q"], {"r"})
    assert rules.tests["t"] == s.Name("acronym")


def test_only_a_person_brings_back_a_disabled_rule():
    assert load(layers(RULE, "disable r", RULE)).layer == {"r": 2}
    assert not load(layers(RULE, "disable r", "rule r from t: when agree then never")).rules


def test_a_disabled_template_takes_its_unpinned_rules_with_it():
    mined = """template t: when agree then never
        rule a from t: when agree then never
        pinned rule b from t: when acronym then never"""
    assert list(load(layers(mined, "disable t")).rules) == ["b"]


def test_imports_are_relative_and_apply_first_and_once(write):
    write('import "base.rcm" test t = acronym', "parts/more.rcm")
    write("test t = agree " + RULE, "parts/base.rcm")
    rules = load([[write('import "parts/more.rcm" import "parts/base.rcm"')]])
    assert (rules.tests["t"], list(rules.rules)) == (s.Name("acronym"), ["r"])


def test_faulty_imports(write):
    write('import "mine.rcm"', "other.rcm")
    assert "mine.rcm -> other.rcm -> mine.rcm" in str(refusal([[write('import "other.rcm"')]]))
    assert 'did you mean "other.rcm"?' in str(refusal([[write('import "othr.rcm"')]]))
    assert refusal([[write(r'import "\u0000/x"')]]).code == "import"
    chain = [write(f'import "{i + 1}.rcm"', f"{i}.rcm") for i in range(40)]
    assert "more than 32 deep" in str(refusal([chain[:1]]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_as_people_save_it(write, encoding):
    text = "# The café’s own rule\r\nrule r:\r\n\twhen anaphor.head == “café”\r\n\tthen never"
    assert load([[write(text.encode(encoding))]]).rules["r"].when.right.value == "café"


def test_a_digest_follows_meaning_and_not_spelling():
    text = """words w = ["b", "A"] test t = anaphor has w and agree
        rule a: when acronym and t then never
        rule b: when agree and acronym and anaphor has ["a", "b"] then never
        rule c: when acronym and t then always
        rule d: when acronym or t then never"""
    rules = load([[parse(text)]])
    a, b, c, d = (digest(rule, rules) for rule in rules.rules.values())
    assert a == b and len({a, c, d}) == 3
