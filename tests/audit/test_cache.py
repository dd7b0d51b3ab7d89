import os
import shutil
from dataclasses import dataclass, replace

import numpy as np
import pytest
from harbours import FERRY, harbour, news, rules
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules import load
from rcm_rules.audit import audit, render
from rcm_rules.core.document import Mention
from rcm_rules.core.resources import MODELS, RULES
from rcm_rules.dsl import imports
from rcm_rules.engine.engine import Engine
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import gather
from rcm_rules.workers import build, packing, setup


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RCM_CACHE", str(tmp_path / "cache"))
    return Cache.default()


@pytest.fixture
def misses(monkeypatch):
    """A list that grows whenever a batch is really scored."""
    calls, real = [], Engine.score_prepared
    monkeypatch.setattr(Engine, "score_prepared", lambda *words: calls.append(1) or real(*words))
    return calls


@pytest.mark.parametrize("mentions", ["given", "found"])
def test_a_repeat_after_an_edit_skips_the_work_and_changes_no_figure(
    cache, misses, tmp_path, mentions
):
    audit(news(), load(mentions=mentions), cache=cache)
    text = "rule alike:\n when same_relation and head_similarity > 0.3\n then more_likely"
    edited = load(mentions=mentions, rules=rules(tmp_path, text))
    repeat = render(audit(news(), edited, cache=cache), "json")
    assert len(misses) == 1
    assert repeat == render(audit(news(), edited), "json")


def test_an_edit_of_a_mention_rule_or_its_list_is_scored_again_but_not_analysed(
    cache, tmp_path, monkeypatch
):
    analysed, real = [], Engine.prepare
    monkeypatch.setattr(Engine, "prepare", lambda *words: analysed.append(1) or real(*words))
    text = 'words w from "w.txt"\nmention rule r:\n when mention.text in w\n then drop'
    sizes = []
    for words in ("nothing", "it", "it\nhe\nshe"):
        (tmp_path / "w.txt").write_text(words)
        engine = load(mentions="found", rules=rules(tmp_path, text)).engine
        sizes.append(len(gather(news(0, 5), engine, cache=cache)[0].scored.pairs.mentions))
    assert sizes[0] > sizes[1] > sizes[2]
    assert len(analysed) == 1


def test_whatever_could_change_the_answer_changes_the_key(cache, misses, tmp_path, monkeypatch):
    folder = shutil.copytree(MODELS / "en", tmp_path / "model")

    def missed(records, responses=None, **options):
        misses.clear()
        gather(records, load(folder, **options).engine, responses, cache=cache)
        return bool(misses)

    [record] = news(0, 1)
    assert missed([record]) and not missed([record])
    document = record.document
    for change in (
        {"text": document.text.replace("Monday", "Friday")},
        {"mentions": [replace(m, type="LOC") for m in document.mentions]},
        {"relations": []},
        {"id": "other"},
    ):
        assert missed([replace(record, document=replace(document, **change))])
    for options in ({"relations": "none"}, {"mapping": "ace2005"}):
        assert missed([record], **options)
    assert not missed([record], threshold=0.9)  # it moves only the scores of given chains
    assert missed([record], [record], first_pass="given")
    assert missed([record], [record], first_pass="given", threshold=0.9)
    unlinked = replace(record, chains=replace(record.chains, entity={}))
    assert missed([record], [unlinked], first_pass="given")
    assert not missed([unlinked])  # the key is no part of what is kept
    shutil.copy(folder / "folds/0/first-pass.npz", folder)
    shutil.copy(folder / "folds/0/first-pass.json", folder)
    assert missed([record])
    monkeypatch.setattr(setup, "build", lambda lang: ["edited"])
    assert missed([record])


def test_a_kept_parse_is_the_same_tree_with_the_same_places(cache, monkeypatch):
    paths = sorted(RULES.rglob("*.rcm"))
    with cache.keeping_parses():
        parsed = list(map(imports.read, paths))
    monkeypatch.setattr("rcm_rules.study.cache.parse_leniently", pytest.fail)
    with cache.keeping_parses():
        kept = list(map(imports.read, paths))
    assert kept == parsed and packing.dumps(kept[0]) == packing.dumps(parsed[0])
    assert [s.place for f in kept for s in f.statements] == [
        s.place for f in parsed for s in f.statements
    ]


def test_an_edit_to_code_or_word_lists_counts_but_one_to_rules_does_not(tmp_path):
    (tmp_path / "en").mkdir()
    digests = [build.content(tmp_path)]
    for name in ("engine.py", "en/lexicon.yaml", "en/mined.rcm"):
        (tmp_path / name).write_text("edited")
        digests.append(build.content(tmp_path))
    assert len(set(digests)) == 3 and digests[2] == digests[3]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:500] + b"????" + data[504:]],
)
def test_a_damaged_entry_is_rebuilt(cache, misses, damage):
    first = render(audit(news(0, 3), cache=cache), "csv")
    for entry in cache.entries.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    for _ in range(2):
        assert render(audit(news(0, 3), cache=cache), "csv") == first
    assert len(misses) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_only_the_user_can_read_it(cache):
    cache.store.put("a", b"text")
    assert [p.stat().st_mode & 0o777 for p in (cache.entries, cache.entries / "a")] == [
        0o700,
        0o600,
    ]


def test_the_entries_used_longest_ago_make_room(tmp_path):
    cache = Cache(tmp_path, limit=2500)
    (tmp_path / "theirs").write_bytes(bytes(5000))
    for age, key in enumerate("ab"):
        cache.store.put(key, bytes(1000))
        os.utime(cache.entries / key, (age, age))
    cache.store.get("a")
    cache.store.put("c", bytes(1000))
    cache.trim()
    assert [key for key in "abc" if cache.store.get(key)] == ["a", "c"]
    assert (tmp_path / "theirs").exists()


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert audit(news(0, 1), cache=Cache(tmp_path / "file")).documents == 1


def test_a_document_that_carries_python_objects_is_audited_all_the_same(cache):
    [record] = news(0, 1)
    record.document.extra["source"] = object()
    assert audit([record], cache=cache).documents == 1
    assert not any(b"object at" in entry.read_bytes() for entry in cache.entries.iterdir())


def test_the_commands_share_it_and_can_turn_it_off(rcm, cache, misses, tmp_path, monkeypatch):
    corpus = harbour(tmp_path / "a.jsonl", (2, "ferry", True), (2, "bus", False))
    own = rules(tmp_path, FERRY)
    rcm("audit", corpus, "--no-cache")
    with monkeypatch.context() as patch:
        patch.setenv("RCM_CACHE", "off")
        assert Cache.default() is None
    assert not cache.folder.exists()
    # The miner cuts its batches by fold, so it shares them only with itself.
    mine, diff = ["mine", corpus, "-o", tmp_path / "mined.rcm"], ["diff", own, own, corpus]
    for first, second in ((mine, mine), (["audit", corpus], diff)):
        assert rcm(*first).status == 0 and misses
        misses.clear()
        assert rcm(*second).status == 0 and not misses


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.just("array") | scalars, inner)
    ),
    max_leaves=12,
)


@given(values)
def test_packing_keeps_values_and_shared_records(extra):
    mention = Mention("m", 0, 1, (0, 1), extra={"anything": extra})
    first, second, column = packing.loads(packing.dumps([mention, mention, np.eye(2, dtype="i1")]))
    assert first == mention and first is second
    assert column.dtype == "i1" and column.shape == (2, 2)


def test_unpacking_builds_only_rcms_own_records():
    @dataclass
    class Foreign:
        value: int

    with pytest.raises(TypeError, match="not a record of rcm"):
        packing.loads(packing.dumps(Foreign(1)))
