"""A real scheduler and real workers, each a process of its own, on loopback."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from harbours import news, rules

import rcm_rules
from rcm_rules import RcmError, load
from rcm_rules.core.resources import GRAMMAR, MODELS, RULES
from rcm_rules.workers.build import build, content

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")

PACKAGE = Path(rcm_rules.__file__).parent
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster:
    """Its processes run in a folder of their own, where no relative path of the client's holds."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, *words, package=PACKAGE):
        command = [sys.executable, "-m", "dask", *map(str, words), *LOOPBACK]
        env = os.environ | {"PYTHONPATH": str(package.parent)}
        with (self.folder / "log").open("a") as log:
            self.processes.append(subprocess.Popen(command, env=env, cwd=self.folder, stderr=log))
        return self.processes[-1]

    def add_worker(self, package=PACKAGE):
        options = "--nthreads", 1, "--no-nanny", "--local-directory", self.folder
        return self.start("worker", self.address, *options, package=package)

    def wait_for(self, workers):
        with distributed.Client(self.address, set_as_default=False) as client:
            wait(lambda: len(client.nthreads()) == workers)


def wait(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def running(folder):
    cluster, file = Cluster(folder), folder / "scheduler.json"
    try:
        cluster.start("scheduler", "--port", 0, "--scheduler-file", file)
        wait(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"))
        cluster.address = json.loads(file.read_text())["address"]
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker()
        cluster.wait_for(1)
        yield cluster


def test_the_commands_give_the_same_bytes_and_all_files_travel(
    rcm, corpus, cluster, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(MODELS / "en", "model")
    rules(tmp_path, "rule apart:\n    when same_head\n    then never\n", "inner.rcm")
    rules(tmp_path, 'import "inner.rcm"\n')
    name = load()(news(0, 1)[0]).entities[0].name
    Path("known.jsonl").write_text(json.dumps({"id": "Q1", "aliases": [name]}), "utf-8")

    def run(*words):
        Path("mined.rcm").unlink(missing_ok=True)
        words = corpus, "--model", "model", "--rules", "own.rcm", *words
        runs = [
            rcm("resolve", *words, "--known", "known.jsonl"),
            rcm("resolve", *words, "--to", "conllu", "--mentions", "found"),
            rcm("audit", *words, "--no-cache", "--to", "json"),
            rcm("mine", *words, "--no-cache", "-o", "mined.rcm"),
        ]
        assert [run.status for run in runs] == [0] * 4, [run.err for run in runs]
        return runs, Path("mined.rcm").read_bytes()

    assert run("--scheduler", cluster.address) == run()
    wait(lambda: not list(cluster.folder.rglob("model.json")))  # the copy ends with the run


def test_a_fault_in_the_model_names_the_users_file(cluster, tmp_path):
    model = shutil.copytree(MODELS / "en", tmp_path / "model")
    (model / "first-pass.npz").write_bytes(b"half")
    with pytest.raises(RcmError, match="damaged") as caught:
        list(load(model).pipe(["Ina left. She ran."], scheduler=cluster.address))
    assert caught.value.diagnostics[0].path == str(model / "first-pass.npz")


def test_killing_a_worker_changes_nothing(cluster):
    resolver, found = load(), []
    victim = cluster.processes[1]
    for text in resolver.json_lines(news(0, 20), scheduler=cluster.address):
        if not found:
            victim.kill()  # the only one, so it holds the setup and every shard that is out
            cluster.add_worker()
        found.append(text)
    assert found == list(resolver.json_lines(news(0, 20)))


def test_another_build_is_refused_even_if_it_joins_late(rcm, corpus, tmp_path):
    other = shutil.copytree(PACKAGE, tmp_path / "other" / "rcm_rules")
    for data in GRAMMAR, RULES:  # in a checkout they lie beside the package
        shutil.copytree(data, other.parent / data.name)
    (other / "data/models/en/model.json").write_text("{}")
    with running(tmp_path) as cluster:
        with dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
            assert "no worker" in rcm("resolve", corpus, "--scheduler", cluster.address).err
        first = cluster.add_worker()
        results = load().pipe(news(0, 20), scheduler=cluster.address)
        next(results)
        first.kill()
        cluster.add_worker(other)
        with pytest.raises(RcmError, match='another embedded model for "en"'):
            list(results)
        status, out, err = rcm("resolve", corpus, "--scheduler", cluster.address)
    assert (status, out) == (2, "")
    assert "the worker tcp://127.0.0.1:" in err and "another embedded model" in err


def test_windows_line_ends_make_no_other_build(tmp_path):
    digests = set()
    for end in (b"\n", b"\r\n"):
        (tmp_path / "words.yaml").write_bytes(b"a: b" + end)
        digests.add(content(tmp_path))
    assert len(digests) == 1


def test_other_code_and_other_analysers_are_told_apart():
    ours = build("en")
    assert ours.objection(ours, "w") is None
    assert "another version of rcm" in str(ours.objection(ours._replace(code=""), "w"))
    assert "ginza-1 in place" in str(ours.objection(ours._replace(packages=("ginza-1",)), "w"))


@pytest.mark.parametrize(
    ("scheme", "settings"),
    [("tls", {}), ("tcp", {"require-encryption": True}), ("tls", {"tls.ca-file": "gone.pem"})],
)
def test_tls_settings_that_do_not_fit_are_refused(rcm, corpus, cluster, scheme, settings):
    with dask.config.set({f"distributed.comm.{name}": to for name, to in settings.items()}):
        run = rcm("resolve", corpus, "--scheduler", cluster.address.replace("tcp", scheme))
    assert run.status == 2 and "TLS settings" in run.err


@pytest.mark.parametrize("address", ["", "no address", "tcp://127.0.0.1", "ftp://127.0.0.1:1"])
def test_a_malformed_address_is_refused(rcm, corpus, address):
    status, _, err = rcm("resolve", corpus, "--scheduler", address)
    assert status == 2 and "tcp://HOST:PORT" in err


def test_losing_the_scheduler_is_a_clear_error(cluster):
    """It ends the shared cluster, so it comes last."""
    with dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
        results = load().pipe(news(0, 20), scheduler=cluster.address)
        next(results)
        cluster.processes[0].kill()
        with pytest.raises(RcmError, match="does not answer"):
            list(results)
