import os
import shutil

import pytest
from harbours import FERRY, news, rules

from rcm_rules import RcmError, load
from rcm_rules.audit import audit, render
from rcm_rules.core.resources import MODELS
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.known import KnownEntities, KnownEntity
from rcm_rules.study.cache import Cache
from rcm_rules.workers import resumable
from rcm_rules.workers.store import Store


class Shards(list):
    """The ids in each shard that this process scored. Ctrl-C comes at shard number `stop`."""

    stop = None

    def restart(self):
        self.clear()
        self.stop = None


@pytest.fixture
def shards(monkeypatch):
    done, real = Shards(), Engine.score_prepared

    def score(engine, documents, *rest):
        if len(done) == done.stop:
            raise KeyboardInterrupt
        done.append([document.id for document in documents])
        return real(engine, documents, *rest)

    monkeypatch.setattr(Engine, "score_prepared", score)
    return done


@pytest.mark.parametrize("name", ["out.jsonl", "out.conllu", "out.html"])
def test_an_interrupted_run_does_only_the_rest(rcm, corpus, shards, tmp_path, name):
    out = tmp_path / "results" / name
    rcm("resolve", corpus, "-o", tmp_path / name, "--no-resume")
    every = shards.copy()
    shards.clear()
    shards.stop = 4
    status, _, err = rcm("resolve", corpus, "-o", out)
    [folder] = out.parent.iterdir()
    assert status == 130 and str(folder) in err
    if os.name == "posix":
        modes = {path.stat().st_mode & 0o777 for path in folder.iterdir()}
        assert (folder.stat().st_mode & 0o777, modes) == (0o700, {0o600})
    (out.parent / f".{name}.0123abcd.part" / "draft").mkdir(parents=True)  # as a killed run leaves
    shards.restart()
    assert rcm("resolve", corpus, "-o", out).status == 0
    assert shards == every[4:]
    assert out.read_bytes() == (tmp_path / name).read_bytes()
    assert list(out.parent.iterdir()) == [out]


def test_what_workers_finished_serves_one_job(shards, tmp_path):
    resolver, store = load(), Store(tmp_path / "kept")
    first = list(resolver.json_lines(news(0, 6), jobs=2, resume=store))
    assert list(resolver.json_lines(news(0, 6), resume=store)) == first
    assert (store.reused, shards) == (3, [])


def test_nothing_is_kept_for_a_pipe_or_when_told_so(rcm, corpus, shards, tmp_path, monkeypatch):
    monkeypatch.setattr(Store, "put", lambda *words: pytest.fail("a shard was kept"))
    for words in ([], ["-o", "-"], ["-o", os.devnull], ["-o", tmp_path / "a", "--no-resume"]):
        assert rcm("resolve", corpus, *words).status == 0


def test_a_kept_shard_is_never_stale(tmp_path):
    model, store = shutil.copytree(MODELS / "en", tmp_path / "model"), Store(tmp_path / "kept")

    def reused(item="Ina left. She ran.", singletons=True, **options):
        store.reused = 0
        list(load(model, **options).pipe([item], resume=store, singletons=singletons))
        return bool(store.reused)

    def known(id):
        return KnownEntities([KnownEntity(id, None, ("Ina", "Ina Voss"))])

    assert not reused() and reused()
    assert not reused("Ina left. He ran.") and not reused(singletons=False)
    assert not reused({"text": "Ina left. She ran.", "id": "0", "source": "wire"})
    assert not reused(threshold=0.9) and not reused(rescore=False)
    assert [reused(known=known(id)) for id in "aab"] == [False, True, False]
    own = rules(tmp_path, 'import "inner.rcm"')
    for text, expected in ((FERRY, False), (f"# new\n{FERRY}", True), (f"{FERRY} weight 1", False)):
        rules(tmp_path, text, "inner.rcm")
        assert reused(rules=own) == expected
    (model / "model.json").write_text((model / "model.json").read_text("utf-8") + " ", "utf-8")
    assert not reused()


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_in_the_place_of_the_folder_is_refused(tmp_path):
    with resumable(tmp_path / "out") as store:
        pass
    store.folder.symlink_to(tmp_path)
    with pytest.raises(RcmError, match="not a folder of yours"), resumable(tmp_path / "out"):
        pass


def test_a_study_resumes_even_if_it_outgrows_the_cache(shards, tmp_path):
    cache, shards.stop = Cache(tmp_path, limit=1), 3
    with pytest.raises(KeyboardInterrupt):
        audit(news(0, 8), cache=cache)
    shards.restart()
    report = render(audit(news(0, 8), cache=cache), "json")
    assert len(shards) == 1 and not list(cache.entries.iterdir())
    assert report == render(audit(news(0, 8)), "json")
