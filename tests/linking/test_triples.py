import pandas
import pytest

STATED = [
    ("Harlan Foods acquired Orrin Group last year.", "Harlan Foods BOUGHT Orrin Group"),
    ("Orrin Group was bought by Harlan Foods.", "Harlan Foods BOUGHT Orrin Group"),
    ("Ina Voss co-founded Orrin Group.", "Ina Voss FOUNDED Orrin Group"),
    ("Orrin Group founder Ina Voss spoke.", "Ina Voss FOUNDED Orrin Group"),
    ("Orrin Group is owned by Harlan Foods.", "Harlan Foods OWNS Orrin Group"),
    ("Orrin Group is a subsidiary of Harlan Foods.", "Harlan Foods OWNS Orrin Group"),
    ("Tomas Wren, a spokesman for Orrin Group, agreed.", "Tomas Wren WORKS_FOR Orrin Group"),
    ("Tomas Wren smiled. He works for Orrin Group.", "Tomas Wren WORKS_FOR Orrin Group"),
    ("Ina Voss is the chief executive of Orrin Group.", "Ina Voss LEADS Orrin Group"),
    ("Orrin Group is headquartered in Oslo.", "Orrin Group BASED_IN Oslo"),
    ("Ina Voss married Olle Berg in May.", "Ina Voss MARRIED_TO Olle Berg"),
    ("Harlan Foods has sued Orrin Group.", "Harlan Foods SUED Orrin Group"),
]
UNSTATED = [
    "Harlan Foods did not buy Orrin Group.",
    "Harlan Foods plans to buy Orrin Group.",
    "Harlan Foods may acquire Orrin Group.",
    "Did Harlan Foods buy Orrin Group?",
    "If Harlan Foods buys Orrin Group, prices will rise.",
    "Harlan Foods denied that it owns Orrin Group.",
    "Ina Voss never married Olle Berg.",
    "Tomas Wren no longer works for Orrin Group.",
    "If Tomas became king, he would be the governor of the Church of Norland.",
    "A spokesman for Orrin Group agreed.",
    "Lucy was crossing the road and I took her arm.",
    "The Chilean Navy sailed.",
]


def facts(result, **options):
    return [f"{t.subject.name} {t.predicate} {t.object.name}" for t in result.triples(**options)]


@pytest.mark.parametrize(("text", "fact"), STATED)
def test_a_stated_fact_is_one_triple(resolver, text, fact):
    assert facts(resolver(text)) == [fact]


@pytest.mark.parametrize("text", UNSTATED)
def test_nothing_denied_supposed_or_unnamed_is_stated(resolver, text):
    assert facts(resolver(text)) == []


def test_everything_adds_unnamed_ends(resolver):
    found = facts(resolver("A spokesman for Orrin Group agreed."), everything=True)
    assert "A spokesman for Orrin Group WORKS_FOR Orrin Group" in found


def test_resolve_writes_a_table_whose_ids_do_not_collide(rcm, tmp_path):
    for name, (text, _) in zip("ab", (STATED[0], STATED[-2]), strict=True):
        (tmp_path / f"{name}.txt").write_text(text)
    assert (
        rcm("resolve", *tmp_path.glob("*.txt"), "--to", "triples", "-o", tmp_path / "t.tsv").status
        == 0
    )
    table = pandas.read_csv(tmp_path / "t.tsv", sep="\t")
    assert len({*table.subject, *table.object}) == 4
