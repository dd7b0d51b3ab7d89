import pytest
from output.marked import resolved

from rcm_rules.core.document import Entity
from rcm_rules.core.errors import RcmError
from rcm_rules.engine.known import KnownEntities, KnownEntity
from rcm_rules.engine.known_files import read_known
from rcm_rules.engine.naming import describe


def first(marked, known=None, type=None):
    record = resolved(marked, {"1": type})
    return next(e for e in describe(record.document, record.chains.entity, known) if e.id == "e1")


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("[She]1, [the mayor]1, [Voss]1, [Mayor <Ina\nVoss>]1, [Voss]1", "Ina Voss"),
        ("[INA VOSS]1 QUITS. [Ina Voss's]1 boat", "Ina Voss"),
        ("[OHB]1 [OHB]1 [Orrin Harbour Board]1", "Orrin Harbour Board"),
        ("[Ina Voss]1 [Voss]1 [Orrin Harbour Board]1", "Ina Voss"),
        ("[<Ina> and Olle]1 [they]1", "Ina and Olle"),
        ("[it]1 [a red <boat>, which leaks]1 [the boat]1", "a red boat"),
        ("[She]1 [her]1", "She"),
        ("[*沃斯]1[*伊娜·沃斯]1[她]1", "伊娜·沃斯"),
    ],
)
def test_best_name(marked, name):
    assert first(marked).name == name


def test_aliases_are_the_other_names():
    entity = first("[Voss]1 [she]1 [Ina Voss]1 [the mayor]1 [Ina]1 [Voss]1", type="PER")
    assert entity == Entity("e1", "Ina Voss", "PER", ("Voss", "Ina"))


def test_a_modifier_gives_the_name_it_stands_for():
    record = resolved("[Syrian]1 leader; [it]1 [it]1", {"1": "ORG"})
    record.document.mentions[0].stands_for = "Syria"
    record.document.mentions[0].type = "GPE"
    assert describe(record.document, record.chains.entity) == [Entity("e1", "Syria", "GPE")]


KNOWN = KnownEntities(
    [
        KnownEntity("ina", "person", ("Ina Voss", "Voss")),
        KnownEntity("town", "GPE", ("Orrin",)),
        KnownEntity("firm", "ORG", ("Orrin", "Orrin Ltd")),
        KnownEntity("kay1", "PER", ("Mia Kay", "Kay")),
        KnownEntity("kay2", "PER", ("Per Kay", "Kay")),
        KnownEntity("us", "GPE", ("US", "the United States")),
        KnownEntity("apple", None, ("Apple",)),
        KnownEntity("drug", "medicine", ("aspirin",)),
    ]
)


@pytest.mark.parametrize(
    ("marked", "type", "known_id"),
    [
        ("[VOSS]1", "PER", "ina"),
        ("[Ina M. Voss]1 [Voss]1", "PER", "ina"),
        ("[Olle Voss]1 [Voss]1", "PER", None),
        ("[Voss]1", "GPE", None),
        ("[Orrin]1", "ORG", "firm"),
        ("[Orrin]1", "LOC", "town"),
        ("[Orrin]1", None, None),
        ("[Kay]1", "PER", None),
        ("[Kay]1 [Per Kay]1", "PER", "kay2"),
        ("[Mia Kay]1 [Ina Voss]1", "PER", None),
        ("[U.S.]1 [United States]1", "GPE", "us"),
        ("[us]1", None, None),
        ("[an apple]1", None, None),
        ("[aspirin]1", "substance", "drug"),
        ("[aspirin]1", "gene", None),
    ],
)
def test_known_id(marked, type, known_id):
    assert first(marked, KNOWN, type).known_id == known_id


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("k.csv", 'id,type,aliases\n007,PER,"Voss, Ina|NO"\n'),
        ("k.csv", '\ufeffStaff;;\r\n\r\nAliases;ID ;Type\r\n"Voss, Ina; NO";007;PER\r\n;;\r\n'),
        ("k.tsv", "id\ttype\tname\n007\tPER\tVoss, Ina\n007\t\tNO\n"),
        ("k.jsonl", '{"id": "007", "type": "PER", "name": "Voss, Ina", "aliases": ["NO"]}\n\n'),
        ("k.yaml", "- {id: 007, type: PER, aliases: ['Voss, Ina', NO]}"),
        ("k.jsonl", '{"id": "007", "name": "Voss, Ina"}\r{"id":"007", "type":"PER", "name":"NO"}'),
        ("k.json", '[\n\t{"id": "007", "type": "PER", "aliases": ["Voss, Ina", "NO"]}\n]'),
        ("k.yml", "007:\n  type: PER\n  aliases: ['Voss, Ina', NO]"),
        (
            "k.yaml",
            "- {id: 007, name: 'Voss, Ina', type: null}\n"
            "- {id: 007, type: PER, name: NO, alias: ~}",
        ),
        ("k.yaml", "people: &p {type: PER}\n007: {<<: *p, aliases: ['Voss, Ina', NO, ~]}"),
        ("k.yaml", "- &a {id: 007, type: PER, name: 'Voss, Ina'}\n- {<<: [*a], name: NO}"),
    ],
)
def test_every_format_reads_alike(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_known(tmp_path / name) == [("007", "PER", ("Voss, Ina", "NO"))]


@pytest.mark.parametrize(
    ("name", "content", "faults"),
    [
        ("k.csv", "1,PER,Ina\n", ["1: the columns are not named"]),
        ("k.csv", "id,aliases\n", ["1: the list has no entities"]),
        (
            "k.csv",
            "id,aliases\n,Ina\n2,\n3,a,b\n",
            ["2: this entry has no id", "3:", "4: this row"],
        ),
        ("k.csv", "id,type,name\n1,PER,a\n1,ORG,b\n", ['3: "1" is given the types PER and ORG']),
        ("k.csv", 'id,type,name\n1,PER,"Ina\n2,PER,Olle\n', ["2: a cell runs on"]),
        ("k.jsonl", '{"id"\n[1]\n', ["1:6: this is not JSON", "2: this is not an entity"]),
        ("k.yaml", "- id: 1\n", ['1: "1" has no name']),
        ("k.xlsx", "", ["1: the format"]),
    ],
)
def test_faults_name_their_lines(tmp_path, name, content, faults):
    (tmp_path / name).write_text(content)
    with pytest.raises(RcmError) as raised:
        KnownEntities.load(tmp_path / name)
    for found, fault in zip(raised.value.diagnostics, faults, strict=True):
        assert f"{name}:{fault}" in str(found)


@pytest.mark.parametrize("name", ["L’Oréal", "Nestlé"])
def test_a_list_in_a_guessed_encoding_shows_how_it_was_read(name, tmp_path, rcm):
    (known := tmp_path / "k.csv").write_text(f"id,aliases\nQ1,{name}\n", "cp1252")
    (text := tmp_path / "a.txt").write_text(f"{name} grew.", "utf-8")
    run = rcm("resolve", text, "--known", known)
    assert run.err.startswith(f"{known}:2: warning: read as")
    assert ('"known_id": "Q1"' in run.out) == (name in run.err)
