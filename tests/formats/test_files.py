"""Output is whole or absent, YAML keeps its words, and a damaged model gets one line."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from rcm_rules import formats
from rcm_rules.core import files
from rcm_rules.core.document import Document, Record
from rcm_rules.core.errors import RcmError
from rcm_rules.core.storage import load_part, save_part

CONVERT = [sys.executable, Path(__file__).parents[2] / "cli.py", "convert"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("name", "format"), [("a.jsonl", None), ("a.gz", None), ("a", "brat")])
def test_ctrl_c_leaves_earlier_output_whole(name, format, tmp_path):
    def interrupted():
        yield Record(Document("d", "new"))
        raise KeyboardInterrupt

    formats.write([Record(Document("d", "old"))], tmp_path / name, format)
    before = snapshot(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        formats.write(interrupted(), tmp_path / name, format)
    assert snapshot(tmp_path) == before


@posix
@pytest.mark.parametrize(("name", "format"), [("out.jsonl", "jsonl"), ("out", "brat")])
def test_a_full_disk_leaves_earlier_output_whole(name, format, save, tmp_path):
    import resource

    formats.write([Record(Document("a", "old"))], out := tmp_path / name, format)
    path, before = save("a.txt", "Ina left. " * 10_000), snapshot(tmp_path)
    run = subprocess.run(
        [*CONVERT, path, "-o", out, "--to", format],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (2, f"{out}: File too large\n")
    assert snapshot(tmp_path) == before


@posix
def test_a_closed_pipe_ends_quietly(save):
    command = [*CONVERT, save("a.txt", "Ina left. " * 100_000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
def test_a_replaced_file_keeps_its_permissions_and_links(save, tmp_path):
    (real := save("real.txt", "old")).chmod(0o600)
    (link := tmp_path / "link.txt").symlink_to(real)
    with files.writing(link) as stream:
        stream.write("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_folder_is_replaced_only_when_finished(save, tmp_path):
    old = save("model/old.txt", "old")
    with pytest.raises(KeyboardInterrupt), files.writing_folder(old.parent) as draft:
        (draft / "new.txt").write_text("new")
        raise KeyboardInterrupt
    assert snapshot(tmp_path) == {old: b"old"}
    with files.writing_folder(old.parent) as draft:
        (draft / "new.txt").write_text("new")
    assert snapshot(tmp_path) == {old.with_name("new.txt"): b"new"}


def test_yaml_keeps_words_as_words(save):
    path = save("a.yaml", "words: [no, on, 010, 2001-01-01, 12:30]\nrate: 1e-3\nuse: true")
    words = ["no", "on", "010", "2001-01-01", "12:30"]
    assert files.read_yaml(path) == {"words": words, "rate": 0.001, "use": True}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: 1\nb: 2\na: 3", '3:1: the key "a" is already on line 1'),
        ("a: !!python/name:os.getcwd ''", "1:4: could not determine a constructor"),
        ("[" * 700, "1: the YAML nests too deeply"),
    ],
    ids=["repeated key", "code", "depth"],
)
def test_bad_yaml_is_located(content, message, save):
    with pytest.raises(RcmError, match=f"a.yaml:{message}"):
        files.read_yaml(save("a.yaml", content))


@pytest.fixture
def part(tmp_path):
    save_part(tmp_path, "part", {"names": ["港"]}, {"weights": np.arange(40) / 7})
    return tmp_path


def test_a_model_part_loads_exactly_as_saved(part):
    settings, arrays = load_part(part, "part")
    assert (settings, arrays["weights"].tolist()) == ({"names": ["港"]}, [n / 7 for n in range(40)])


def test_a_model_from_a_later_version_gets_one_line(part):
    (part / "part.json").write_text(json.dumps({"format_version": 999}))
    with pytest.raises(RcmError, match=r"^\S+part.json:1: .* version 999; .* upgrade rcm$"):
        load_part(part, "part")


@pytest.mark.parametrize("name", ["part.json", "part.npz"])
def test_a_model_cut_short_or_missing_gets_one_line(name, part):
    whole = (part / name).read_bytes()
    for size in range(0, len(whole) - 1, 7):
        (part / name).write_bytes(whole[:size])
        with pytest.raises(RcmError, match=rf"^\S+{name}:1: .* damaged or cut short.*$"):
            load_part(part, "part")
    (part / name).unlink()
    with pytest.raises(RcmError, match=f"{name}:1: this file of the model is missing"):
        load_part(part, "part")


def test_damaged_arrays_never_load_as_other_numbers(part):
    whole, rng = (part / "part.npz").read_bytes(), random.Random(0)
    for at in range(len(whole)):
        (part / "part.npz").write_bytes(whole[:at] + rng.randbytes(1) + whole[at + 1 :])
        try:
            weights = load_part(part, "part")[1]["weights"]
        except RcmError:
            continue
        assert weights.tolist() == [n / 7 for n in range(40)]
