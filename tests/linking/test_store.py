import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcm_rules
from rcm_rules import RcmError
from rcm_rules.collection.database import Member
from rcm_rules.collection.identifiers import digest_id, stable_ids
from rcm_rules.dsl.parser import parse
from rcm_rules.engine import preparation
from rcm_rules.linking import Collection


def ids(store, resolver, items=(), **options):
    with Collection(store, resolver) as collection:
        collection.add(items, **options)
        return {
            (r.document.id, e.name): e.global_id for r in collection.results() for e in r.entities
        }


def test_the_order_of_documents_changes_nothing(resolver, results):
    assert ids(None, resolver, results) == ids(None, resolver, results[::-1])


def test_new_documents_renumber_nothing(resolver, results, tmp_path):
    before = ids(tmp_path / "s.db", resolver, results[2:])
    after = ids(tmp_path / "s.db", resolver, results)
    assert before.items() < after.items()
    assert after["a", "Ina Voss"] == before["c", "Ina Voss"]


def test_merges_and_splits_are_recorded(resolver, results, tmp_path):
    store = tmp_path / "s.db"
    first = ids(store, resolver, results)
    rule = 'rule one: when antecedent.text == "ina voss" and anaphor.text == "hilda brenner"'
    rule += " then always"
    merged = ids(store, rcm_rules.load(rules=parse(rule)))
    again = ids(store, resolver)
    voss = first["a", "Ina Voss"]
    assert merged["d", "Hilda Brenner"] == again["a", "Ina Voss"] == voss
    with Collection(store, resolver) as collection:
        assert [(c.kind, c.global_id, c.successor) for c in collection.changes()] == [
            ("merged", first["d", "Hilda Brenner"], voss),
            ("split", voss, again["d", "Hilda Brenner"]),
        ]


def test_a_document_is_replaced_only_when_asked(resolver, results, tmp_path):
    first = ids(tmp_path / "s.db", resolver, results)
    edited = [{"id": "d", "text": "In Lyon, Hilda Brenner sells cheese."}]
    replaced = ids(tmp_path / "s.db", resolver, edited, replace=True)
    assert replaced["d", "Hilda Brenner"] == first["d", "Hilda Brenner"]
    assert ("d", "Bergen") not in replaced
    assert {("d~2", "Bergen"), ("d", "Lyon")} <= ids(tmp_path / "s.db", resolver, results).keys()


def test_an_interrupted_run_keeps_what_it_had_read(resolver, results, tmp_path, monkeypatch):
    def interrupted():
        yield from results[:3]
        raise KeyboardInterrupt

    monkeypatch.setattr(preparation, "BATCH_DOCUMENTS", 2)
    with pytest.raises(KeyboardInterrupt):
        ids(tmp_path / "s.db", resolver, interrupted())
    with Collection(tmp_path / "s.db", resolver) as collection:
        assert (len(collection), collection.add(results)) == (2, 2)
    assert ids(tmp_path / "s.db", resolver) == ids(None, resolver, results)


def test_files_that_are_no_collection_of_ours_are_left_alone(resolver, results, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Buy goats. " * 50)
    ids(tmp_path / "later.db", resolver, results)
    for name, statement in (
        ("other.db", "CREATE TABLE t (x)"),
        ("later.db", "PRAGMA user_version = 2"),
    ):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(statement)
    for path, message in (
        (notes, "not a database"),
        (tmp_path / "other.db", "not a collection"),
        (tmp_path / "later.db", "format version 2"),
    ):
        before = path.read_bytes()
        with pytest.raises(RcmError, match=message):
            Collection(path, resolver)
        assert path.read_bytes() == before


def test_one_run_at_a_time(resolver, tmp_path, monkeypatch):
    monkeypatch.setattr("rcm_rules.collection.database._WAIT", 0.01)
    with Collection(tmp_path / "s.db", resolver), pytest.raises(RcmError, match="another run"):
        Collection(tmp_path / "s.db", resolver)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=12))
def test_each_entity_has_one_id_and_each_old_id_is_accounted_for(entities):
    members = [Member(n, "e0", "x", digest_id(str(n))) for n in range(len(entities))]
    old, new = ([pair[side] for pair in entities] for side in (0, 1))
    first, _ = stable_ids(members, old, {}, [])
    before = [m._replace(global_id=first[its]) for m, its in zip(members, old, strict=True)]
    second, changes = stable_ids(members, new, {}, before)
    assert len(set(second.values())) == len(set(new))
    moves = {(first[a], second[b]) for a, b in entities if first[a] != second[b]}
    assert moves == {(change.global_id, change.successor) for change in changes}
    assert stable_ids(members, old, {}, before) == (first, [])
