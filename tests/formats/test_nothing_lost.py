"""No run replaces what it reads, what a person saved meanwhile, or another run's work."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harbours import FERRY, NEWS, news

from rcm_rules import formats, load, output
from rcm_rules.core import files
from rcm_rules.core.document import Document
from rcm_rules.core.errors import RcmError
from rcm_rules.core.resources import MODELS
from rcm_rules.mining import mine
from rcm_rules.review import Judgments
from rcm_rules.workers import resumable

RCM = [sys.executable, Path(__file__).parents[2] / "cli.py"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def desk(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("gold/dev.jsonl", NEWS.read_text("utf-8").splitlines()[0])
    save("texts/a.txt", "Ina left. She ran.")
    save("brat/a.txt", "Ina left.")
    save("brat/a.ann", "T1\tPER 0 3\tIna\n")
    save("known.jsonl", '{"id": "Q1", "aliases": ["Ina"]}')
    save("rules/top.rcm", 'import "inner.rcm"')
    save("rules/inner.rcm", FERRY)
    save("mapping.yaml", "labels:\n  at: PHYS/Located\n")


@pytest.mark.parametrize(
    "command",
    [
        "resolve gold -o gold/dev.jsonl --mentions found",
        "resolve gold/dev.jsonl -o texts/../gold/dev.jsonl",
        "resolve brat/a.ann --to brat -o brat",
        "resolve brat/a.ann -o brat/a.txt",
        "resolve texts --to brat -o texts",
        "resolve texts --known known.jsonl -o known.jsonl",
        "resolve texts --rules rules/top.rcm -o rules/inner.rcm --to jsonl",
        "resolve texts --mapping mapping.yaml -o mapping.yaml --to text",
        "resolve texts --to text -o texts",
        "link texts --known known.jsonl -o known.jsonl",
        "convert gold/dev.jsonl -o gold/dev.jsonl",
        "convert texts gold -o gold/dev.jsonl --to conll",
        "convert brat --to brat -o brat",
        "audit gold -o gold/dev.jsonl --to json",
        "audit gold --rules rules -o rules/inner.rcm --to csv",
    ],
)
def test_no_command_replaces_a_file_that_it_reads(command, rcm):
    before = snapshot()
    run = rcm(*command.split())
    assert (run.status, run.err.count("this is also an input")) == (2, 1)
    assert snapshot() == before


@pytest.mark.parametrize("name", ["model.json", "first-pass.npz"])
def test_nor_a_part_of_its_model(name, rcm):
    shutil.copytree(MODELS / "en", "m", ignore=shutil.ignore_patterns("folds"))
    run = rcm("resolve", "texts", "--model", "m", "-o", f"m/{name}", "--to", "jsonl", "--jobs", 2)
    assert "also an input" in run.err
    assert Path("m", name).read_bytes() == (MODELS / "en" / name).read_bytes()


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_nor_one_under_another_name(link, rcm):
    link("gold/dev.jsonl", "other.jsonl")
    assert "also an input" in rcm("convert", "gold", "-o", "other.jsonl").err


def test_nor_the_file_behind_standard_input(rcm, monkeypatch):
    with Path("gold/dev.jsonl").open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert "also an input" in rcm("convert", "-", "-o", "gold/dev.jsonl").err


def test_output_is_never_read_back_in(rcm):
    runs = [rcm("resolve", "texts", "-o", "texts/resolved.txt") for _ in range(3)]
    assert [run.status for run in runs] == [0, 2, 2]
    assert Path("texts/resolved.txt").read_text().count("left") == 1


def test_nor_is_output_that_the_shell_appends(save):
    path = save("texts/all.jsonl", '{"id": "old", "text": ""}\n')
    with path.open("a") as out:
        assert subprocess.run([*RCM, "convert", "texts"], stdout=out).returncode == 0
        assert subprocess.run([*RCM, "convert", path], stdout=out).returncode == 2
    assert [record.document.id for record in formats.read(path)] == ["old", "a"]


def test_the_python_writers_are_guarded_too():
    before, resolver = snapshot(), load(known="known.jsonl")
    for write in (
        lambda: formats.write(resolver.pipe(formats.read("gold")), "gold/dev.jsonl"),
        lambda: formats.write(list(resolver.pipe(formats.read("gold"))), "gold/dev.jsonl"),
        lambda: formats.convert(list(formats.read("brat")), "brat", "brat"),
        lambda: formats.write([resolver("Ina left.")], "known.jsonl"),
        lambda: output.write(
            list(resolver.pipe(formats.read("texts"))), Path("texts/a.txt"), "text"
        ),
    ):
        with pytest.raises(RcmError, match="also an input"):
            write()
    assert snapshot() == before


def test_a_program_may_write_again_what_it_has_read_back():
    for _ in range(2):
        formats.write(formats.read("texts"), "out.jsonl")
        assert [record.document.id for record in formats.read("out.jsonl")] == ["a"]


def test_a_rule_that_is_saved_during_mining_is_kept(save):
    save("mined.rcm", "# mine\n")
    mine(news(0, 4), "mined.rcm", progress=lambda *_: save("mined.rcm", FERRY))
    assert Path("mined.rcm").read_text().startswith(FERRY)


def test_a_rule_file_is_never_rewritten_from_a_guess(save, rcm):
    text = 'rule r:\n    when anaphor.head == "京都"\n    then never\n'
    path = save("a.rcm", saved := text.replace("    ", " ").encode("shift_jis"))
    for command in (["check"], ["fmt"], ["mine", NEWS, "-o"]):
        run = rcm(*command, path)
        assert run.status == 2 and "a.rcm:2: byte 0x8B is not valid utf-8" in run.err
    assert path.read_bytes() == saved
    assert rcm("fmt", path, "--encoding", "shift_jis").status == 0
    assert path.read_text("utf-8") == text


@posix
@pytest.mark.parametrize("name", ["judgments.jsonl", "judgments.jsonl.gz"])
def test_reviews_that_share_a_file_lose_no_answer(name):
    def review(reviewer):
        judgments = Judgments.load(name, missing_ok=True)
        for number in range(25):
            judgments.record(Document("d", f"{reviewer} {number}"), (0, 1), (2, 3), "yes")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(review, range(4)))
    assert len(Judgments.load(name).answers) == 100


@posix
def test_two_runs_with_one_output_both_finish(rcm):
    with resumable("out.jsonl") as store, files.writing(Path("out.jsonl")) as slow:
        store.put("shard", b"")
        slow.write("the slow run's")
        assert rcm("resolve", "texts", "-o", "out.jsonl").status == 0
    assert Path("out.jsonl").read_text() == "the slow run's"
    assert not list(Path().glob(".*"))


@posix
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("format", ["jsonl", "brat"])
def test_a_signal_leaves_no_draft(format, ending):
    command = [*RCM, "convert", "-", "-o", "out", "--to", format]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (drafts := list(Path().glob(".*.part/draft"))):
            time.sleep(0.01)
        assert drafts[0].parent.stat().st_mode & 0o077 == 0
        process.send_signal(getattr(signal, ending))
        assert process.wait() == 128 + getattr(signal, ending)
    assert not [*Path().glob(".*"), *Path().glob("out")]
