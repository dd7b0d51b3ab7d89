import io
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from strategies import conditions

from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.formatting import format_text
from rcm_rules.dsl.grammar import tokenize
from rcm_rules.dsl.parser import parse
from rcm_rules.dsl.printing import show

MESSY = """# Boats
words boats=["ferry" ,"tug"]   # so far
rule r :when((anaphor.head in boats)) and
# only nearby
score>.50 then less_likely example fires "[a] [b]" weight 1.0 # a guess
    # evidence 1 of 2



disable   exact_names"""
TIDY = """# Boats
words boats = ["ferry", "tug"]  # so far

rule r:
    when anaphor.head in boats
        # only nearby
        and score > 0.5
    then less_likely
    weight 1  # a guess
    example fires "[a] [b]"
    # evidence 1 of 2

disable exact_names
"""

names = st.sampled_from(["a", "名前", "a_very_long_name_" * 3])
whens = conditions(max_leaves=6)
verdicts = st.sampled_from(["more_likely", "never"])
examples = st.lists(st.builds(s.Example, st.just("fires"), st.text(), st.booleans()), max_size=2)
examples = examples.map(tuple)
weights = st.none() | st.floats(allow_nan=False, allow_infinity=False)
evidence = st.sampled_from([None, s.Evidence(1, 2), s.Evidence(0, 0, "abc")])
flags = st.booleans()
tests = st.lists(names.map(s.Name), max_size=5).map(tuple)
lists = st.lists(st.text(max_size=30), max_size=9).map(lambda words: s.WordList(tuple(words)))
statements = st.one_of(
    st.builds(
        s.Rule, names, whens, verdicts, weights, evidence, st.none() | names, flags, flags, examples
    ),
    st.builds(s.Template, names, whens, verdicts, flags, tests, examples, flags),
    st.builds(s.Test, names, whens),
    st.builds(s.Words, names, lists),
    st.builds(s.Import, st.text()),
    st.builds(s.Disable, names),
)
GAPS = [" "] * 12 + ["\n", "\n\n\t", "\r\n", " # {}\n", '\n  # "{}\n', "\n\n#{}\n\n"]


@given(st.lists(statements, max_size=3), st.randoms(use_true_random=True))
def test_formatting_is_idempotent_and_keeps_meaning_and_comments(written, chance):
    words = tokenize("\n".join(map(show, written)))
    text = "".join(chance.choice(GAPS).format(i) + word for i, word in enumerate([*words, ""]))
    formatted = format_text(text)
    before, after = parse(text), parse(formatted)
    assert before.statements == after.statements == tuple(written)
    assert sorted(c.text for c in after.comments) == sorted(c.text for c in before.comments)
    assert format_text(formatted) == formatted


def test_the_canonical_layout():
    assert format_text(MESSY) == TIDY


def test_long_lines_are_broken():
    words = ", ".join(f'"word{i}"' for i in range(40))
    text = format_text(f"rule r: when a and (b or c in [{words}]) then never words w = [{words}]")
    assert max(map(len, text.splitlines())) <= 100


def test_check_lists_and_fmt_rewrites(rcm, write):
    path = write(MESSY)
    assert rcm("fmt", "--check", ".")[:2] == (1, "mine.rcm: not in the canonical layout\n")
    assert path.read_text() == MESSY
    assert rcm("fmt", path).status == 0
    assert path.read_text() == TIDY
    assert rcm("fmt", "--check", path) == (0, "", "")


def test_windows_line_ends_stay(rcm, write):
    path = write(MESSY.replace("\n", "\r\n").encode("utf-16"))
    rcm("fmt", path)
    assert path.read_bytes() == TIDY.replace("\n", "\r\n").encode()


def test_a_faulty_file_is_left_alone_and_the_rest_are_formatted(rcm, write):
    run = rcm("fmt", write("rule  r:", "bad.rcm"), "missing.rcm", write(MESSY))
    assert run.status == 2 and "bad.rcm:1:9:" in run.err and "missing.rcm:" in run.err
    assert (Path("bad.rcm").read_text(), Path("mine.rcm").read_text()) == ("rule  r:", TIDY)


def test_as_a_filter(rcm, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(MESSY.encode())))
    assert rcm("fmt", "-") == (0, TIDY, "")
