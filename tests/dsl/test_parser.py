import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules.core.errors import RcmError
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.grammar import grammar, spellings, tokenize
from rcm_rules.dsl.parser import parse, parse_condition
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.strings import quote, unquote

A, B, C = map(s.Name, "abc")


def test_not_binds_tighter_than_and_and_and_than_or():
    assert parse_condition("not a and b or c") == s.Or((s.And((s.Not(A), B)), C))
    assert parse_condition("not (a or b) and c") == s.And((s.Not(s.Or((A, B))), C))
    assert parse_condition("not a > 1") == s.Not(s.Compare(A, ">", s.Constant(1.0)))


def test_a_rule_with_every_clause():
    text = """pinned rule r from t: when relation is "A/b" as arg2 then less_likely
        example apart "[a] [b]" known_gap evidence 3 of 4 digest "00" weight 1.5"""
    when = s.RelationIs(s.Name("relation"), "A/b", "arg2")
    example = s.Example("apart", "[a] [b]", known_gap=True)
    evidence = s.Evidence(3, 4, "00")
    rule = s.Rule("r", when, "less_likely", 1.5, evidence, "t", pinned=True, examples=(example,))
    assert parse(text).statements == (rule,)
    assert rule.effect == -1.5


def test_an_open_template_needs_no_condition():
    text = "template t:\n    then more_likely\n    refine with any, a"
    (template,) = parse(text).statements
    assert (template.open, template.when, template.refinements) == (True, s.Constant(True), (A,))
    assert show(template) == text
    assert not parse("template t: when a then never refine with b").statements[0].open


def test_names_may_begin_with_keywords_and_be_in_any_script():
    assert parse_condition("notable and order and 同名 and हिंदी and a.words") == s.And(
        tuple(map(s.Name, ["notable", "order", "同名", "हिंदी", "a.words"]))
    )


def test_curly_quotes_and_backslashes():
    assert parse_condition("a == “x”") == parse_condition('a == "x"')
    assert parse_condition(r'a matches "\d\"#\u00e9"').pattern == '\\d"#é'


@given(st.text(st.sampled_from('"\\nu0a\n“\x00\ud800 #') | st.characters()))
def test_any_string_can_be_quoted(text):
    assert [word.type for word in tokenize(quote(text))] == ["STRING"]
    assert unquote(quote(text)) == text


@given(st.lists(st.sampled_from([*spellings().values(), *'a1e.-<!"\\#\n é“']), max_size=20))
def test_the_scanner_agrees_with_lark(pieces):
    text = "".join(pieces)
    lexed = [t for t in grammar().lex(text, dont_ignore=True) if t.type != "SPACE"]
    expected = [
        ("NAME" if t.type[:4] == "SOFT" else t.type, str(t), t.line, t.column) for t in lexed
    ]
    assert [(w.type, w, *w.place[1:]) for w in tokenize(text)] == expected


@pytest.mark.parametrize(
    ("text", "at", "says"),
    [
        ("rule r when a then never", "when", 'expected ":" or "from"'),
        ("rul r: when a then never", "rul", 'did you mean "rule"?'),
        ("rule r: if a then never", "if", 'did you mean "when"?'),
        ("rule r: when a tehn never", "tehn", 'did you mean "then"?'),
        ("rule r: when a then nevr", "nevr", 'did you mean "never"?'),
        ('rule r: when a = "x" then never', "=", 'did you mean "=="?'),
        ("rule r: when a == 'x' then never", "'", "double quotes"),
        ('rule r: when a == "x then never', '"', "not closed"),
        ("rule r: when a && b then never", "&", 'did you mean "and"?'),
        ("rule r: when a not b then never", "b", 'put "and" or "or" before it'),
        ("rule r: when (a then never", "then", '")"'),
        ("rule r: when a and then never", "then", "expected a condition"),
        ("rule r： when a then never", "：", 'did you mean ":"?'),
        ("rule my-rule: when a then never", "-", "underscores"),
        ("rule test: when a then never", "test", "is a keyword"),
        ("rule r: when a then never weight 1  weight 2", "weight 2", "twice"),
        ("rule r: when a then never weight 1e999", "1e999", "too large"),
        ("rule r: when a then never evidence 1.5 of 2", "1.5", "whole numbers"),
        ('rule r: when a then never example fire "x"', "fire", 'did you mean "fires"?'),
        ("template open: then never refine with a", "open", 'has no "when"'),
        ('words w = ["a" "b"]', '"b"', "comma"),
        ("words w = [ferry]", "ferry", "in quotes"),
        ("// note", "/", "starts with #"),
    ],
)
def test_a_syntax_error_has_its_place_and_advice(text, at, says):
    with pytest.raises(RcmError) as refusal:
        parse("\n" + text, "f.rcm")
    first, excerpt, caret = str(refusal.value).split("\n")
    assert first.startswith(f"f.rcm:2:{text.index(at) + 1}: ")
    assert says in first
    assert excerpt[caret.index("^") :].startswith(at)


def test_an_unclosed_string_is_one_token_so_that_a_long_one_is_read_once():
    assert [word.type for word in tokenize('"' + '\\" rule' * 99)] == ["UNCLOSED"]


def test_an_unfinished_statement_is_reported_at_its_end():
    with pytest.raises(RcmError, match=r'^f:1:15: expected .*"then" after this'):
        parse("rule r: when a\n\nrule q: when b then never", "f")
