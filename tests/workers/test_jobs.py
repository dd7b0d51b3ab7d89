import multiprocessing
import os

import pytest
from harbours import FERRY, news, rules

from rcm_rules import RcmError, load
from rcm_rules.audit import audit, render
from rcm_rules.engine import preparation
from rcm_rules.study.corpus import gather
from rcm_rules.workers import processes

APART = "rule apart:\n    when same_head\n    then never\n"


def test_the_commands_give_the_same_bytes_in_two_jobs(rcm, corpus, tmp_path):
    def run(jobs):
        mined = tmp_path / "mined.rcm"
        mined.unlink(missing_ok=True)
        options = corpus, "--no-cache", "--jobs", jobs
        resolved = rcm("resolve", corpus, "--mentions", "found", "--no-singletons", "--jobs", jobs)
        runs = resolved, rcm("audit", *options, "--to", "json"), rcm("mine", *options, "-o", mined)
        assert [run.status for run in runs] == [0, 0, 0]
        return runs, mined.read_bytes()

    assert run(2) == run(1)


def test_a_killed_worker_is_replaced_and_has_the_rules_as_they_were_loaded(tmp_path):
    resolver = load(rules=rules(tmp_path, APART))
    expected = [result.to_dict() for result in resolver.pipe(news(0, 20))]
    rules(tmp_path, "rule broken")
    found = []
    for result in resolver.pipe(news(0, 20), jobs=2):
        if not found:
            for process in multiprocessing.active_children():
                os.kill(process.pid, 9)
        found.append(result.to_dict())
    assert found == expected
    assert not multiprocessing.active_children()


def test_a_shard_that_ends_every_worker_is_named(monkeypatch):
    monkeypatch.setattr(processes, "_answer", lambda job: os._exit(1))
    with pytest.raises(RcmError, match='shard from document "0"'):
        list(load().pipe(["Ina left."] * 4, jobs=2))


def test_reading_keeps_little_ahead_and_a_fault_comes_in_its_turn():
    read = []

    def texts():
        for number in range(60):
            read.append(number)
            yield {"text": "Ina left.", "own": (lambda: 0) if number == 2 else 1j}
        yield None

    results = load().pipe(texts(), jobs=2)
    found = [next(results)]
    assert len(read) <= 18
    with pytest.raises(RcmError, match="item 60"):
        found.extend(results)
    assert len(found) == 60
    assert found[0].document.extra["own"] == 1j and found[2].document.extra["own"]() == 0


def test_the_counts_of_shards_add_up_to_those_of_the_corpus(tmp_path, monkeypatch):
    resolver = load(rules=rules(tmp_path, APART + FERRY))
    assert len(gather(news(0, 8), resolver.engine)) == 4
    in_parts = render(audit(news(0, 8), resolver, thorough=True), "json")
    monkeypatch.setattr(preparation, "BATCH_DOCUMENTS", 500)
    assert '"result": "broken"' in in_parts
    assert in_parts == render(audit(news(0, 8), resolver, thorough=True), "json")


@pytest.mark.parametrize("command", ["resolve", "audit"])
def test_there_is_at_least_one_job(rcm, corpus, command):
    status, _, err = rcm(command, corpus, "--jobs", 0)
    assert status == 2 and "at least 1" in err
