import gc
import tracemalloc
from collections import deque
from itertools import islice

from harbours import write
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules import formats, load


def kept_by(items, warm_up, count):
    """The bytes that stay allocated after `count` more items have passed."""
    tracemalloc.start()
    try:
        deque(islice(items, warm_up), 0)
        gc.collect()
        before = tracemalloc.get_traced_memory()[0]
        assert sum(1 for _ in islice(items, count)) == count
        gc.collect()
        return tracemalloc.get_traced_memory()[0] - before
    finally:
        tracemalloc.stop()


def test_reading_keeps_nothing_for_each_document(tmp_path):
    path = write(tmp_path / "a.jsonl", ({"id": f"d{n}", "text": "Hi."} for n in range(4001)))
    assert kept_by(formats.read(path), 1000, 3000) < 3000 * 10


def test_resolving_keeps_nothing_for_each_document():
    resolver = load()
    resolver("Ina sold her boat.")
    assert kept_by(resolver.pipe(["Ina sold her boat."] * 81), 40, 40) < 40 * 1000


@given(st.lists(st.sampled_from(["a", "a~2", "a~3", "a~2~2", "b", "\ud83d"]), min_size=1))
def test_ids_stay_apart_and_an_unused_one_is_kept(tmp_path_factory, ids):
    path = write(tmp_path_factory.getbasetemp() / "ids.jsonl", [{"id": i, "text": ""} for i in ids])
    found = [record.document.id for record in formats.read(path)]
    assert len(set(found)) == len(ids)
    assert all(
        ours == id or id in found[:n] for n, (id, ours) in enumerate(zip(ids, found, strict=True))
    )
