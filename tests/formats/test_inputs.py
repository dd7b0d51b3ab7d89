"""Files as people keep them: in folders, compressed, in any encoding, and partly broken."""

import bz2
import gzip
import io
import json
import lzma

import pytest

from rcm_rules import formats
from rcm_rules.core.errors import RcmError
from rcm_rules.formats import reading, source
from rcm_rules.formats.jsonl import to_dict

BY_LINE = ["rcm.jsonl", "e2e.jsonl", "gap.tsv", "ontonotes.conll", "corefud.conllu"]
SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "blank lines": lambda text: f"{text}\n \n\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def dicts(*arguments):
    return [to_dict(record) for record in formats.read(*arguments)]


def ids(run):
    return [json.loads(line)["id"] for line in run.out.splitlines()]


@pytest.mark.parametrize("name", BY_LINE)
@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(name, way, samples, save):
    saved = save(name.upper(), SAVED[way]((samples / name).read_text("utf-8")))
    assert dicts(saved) == dicts(samples / name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("张三说他明天会来。", "gb18030"),
        ("張三說他明天會來。", "big5"),
        ("太郎は学校へ行った。", "cp932"),
        ("太郎は学校へ行った。", "euc_jp"),
        ("Ina’s café is “shut”.\r\n", "cp1252"),
    ],
)
def test_a_legacy_encoding_is_guessed_aloud(text, encoding, save, rcm):
    run = rcm("convert", save("a.txt", text.encode(encoding)))
    assert (run.status, json.loads(run.out)["text"]) == (0, text)
    assert "a.txt:1: warning: read as" in run.err


@pytest.mark.parametrize("name", BY_LINE)
def test_a_windows_encoding_is_guessed_unless_the_format_is_unicode(name, samples, save, rcm):
    saved = save(name, (samples / name).read_text("utf-8").encode("cp1252"))
    assert dicts(saved, None, "cp1252") == dicts(samples / name)
    if name.endswith((".tsv", ".conll")):
        assert dicts(saved) == dicts(samples / name)
    else:
        assert "is not valid utf-8" in rcm("convert", saved).err


@pytest.mark.parametrize("name", ["a.jsonl", "no-suffix"])
def test_one_bad_byte_costs_one_line(name, save, rcm):
    good = '{"text": "Zoë"}\n'.encode()
    run = rcm("convert", path := save(name, 9 * good + b'{"text": "caf\xe9"}\n' + 5 * good))
    assert [json.loads(line)["text"] for line in run.out.splitlines()] == 14 * ["Zoë"]
    assert run.status == 2 and run.err.startswith(f"{path}:10: byte 0xE9 is not valid utf-8")


@pytest.mark.parametrize(
    "content", [b"%PDF-1.4\n", b"{\\rtf1 Ina}", gzip.compress(b"Ina", mtime=0)]
)
def test_what_is_not_text_is_named(content, save, rcm):
    run = rcm("convert", save("a.txt", content))
    assert (run.status, run.out) == (2, "") and "a.txt:1: this is " in run.err


def test_a_named_encoding_is_obeyed(save, rcm):
    path = save("a.txt", "Ина\nушла".encode("koi8-r"))
    run = rcm("convert", path, "--encoding", "koi8-r")
    assert (json.loads(run.out)["text"], run.err) == ("Ина\nушла", "")
    assert "a.txt:1: byte 0xE9 is not valid" in rcm("convert", path, "--encoding", "utf-8").err
    assert 'no encoding "koi9"' in rcm("convert", path, "--encoding", "koi9").err


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_files_are_read_and_written(suffix, module, samples, tmp_path):
    plain, packed = samples / "corefud.conllu", tmp_path / f"a.conllu.{suffix}"
    formats.convert(formats.read(plain), packed)
    assert module.decompress(packed.read_bytes()) == plain.read_bytes()
    assert dicts(tmp_path) == dicts(plain)
    packed.write_bytes(packed.read_bytes()[:200])
    with pytest.raises(RcmError, match=f"{suffix}:1: the compressed file is damaged or cut short"):
        dicts(packed)


def test_stdin_is_read(samples, rcm, monkeypatch):
    data = io.BytesIO((samples / "corefud.conllu").read_bytes())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(data))
    assert ids(rcm("convert", "-")) == ["cafe", "eels"]


def test_documents_that_straddle_the_buffer_read_the_same(samples, monkeypatch):
    wanted = [dicts(samples / name, None, "utf-8") for name in BY_LINE]
    for size in range(80, 120):
        monkeypatch.setattr(source, "_SAMPLE", size * 3)
        assert [dicts(samples / name, None, "utf-8") for name in BY_LINE] == wanted


def test_a_folder_is_read_in_order_and_says_what_it_skips(save, rcm, tmp_path):
    for name in (
        "b.txt",
        "a/z.TXT",
        "README.md",
        "licences/a.txt",
        ".hidden.txt",
        "photo.png",
        "c.txt",
    ):
        save(name, "Ina")
    save("c.ann", "T1\tPER 0 3\tIna\n")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    run = rcm("convert", tmp_path)
    assert (run.status, ids(run)) == (0, ["z", "b", "c"])
    assert "skipped 1 of unknown format, such as photo.png" in run.err


def test_no_documents_is_an_error_and_an_empty_text_is_not(save, rcm, tmp_path):
    assert rcm("convert", tmp_path) == (2, "", f"no documents were found in {tmp_path}\n")
    assert rcm("convert", tmp_path / "gone").err.endswith("gone: there is no such file or folder\n")
    assert rcm("convert", save("a.txt", "")) == (0, '{"id": "a", "text": ""}\n', "")


@pytest.mark.parametrize(
    ("name", "good", "bad", "line"),
    [
        ("rcm.jsonl", '"start": 14', '"start": 99', 1),
        ("gap.tsv", "\t25\t", "\t26\t", 2),
        ("muc.sgml", "Münz</COREF>", "Münz", 5),
        ("ontonotes.conll", "(1)", "(1", 11),
        ("corefud.conllu", "Entity=e2)", "Entity=e9)", 11),
    ],
)
def test_one_bad_document_is_reported_and_the_rest_kept(name, good, bad, line, samples, save, rcm):
    path = save(name, (samples / name).read_text("utf-8").replace(good, bad))
    run = rcm("convert", path)
    assert (run.status, ids(run)) == (2, ids(rcm("convert", samples / name))[1:])
    assert run.err.startswith(f"{path}:{line}: ")


def test_a_file_is_not_replaced_by_a_copy_that_lacks_a_document(save, rcm):
    path = save("a.jsonl", content := '{"text": "a"}\n{"text": 1}\n')
    assert rcm("convert", path, "-o", path).status == 2
    assert path.read_text() == content


def test_documents_with_one_id_are_kept_apart(save, rcm):
    lines = [json.dumps({"id": id, "text": "x"}) for id in ("a", "a~2", "a", "a")]
    run = rcm("convert", save("a.jsonl", "\n".join(lines)))
    assert ids(run) == ["a", "a~2", "a~3", "a~4"]
    assert 'a.jsonl:3: warning: an earlier document has the id "a"' in run.err


def test_limits_are_named(save, rcm, monkeypatch):
    monkeypatch.setattr(reading, "MAX_TEXT", 10)
    monkeypatch.setattr(source, "MAX_MARKUP", 2000)
    assert "the limit is 10" in rcm("convert", save("a.txt", "x" * 11)).err
    for name in "a.txt.gz", "a.jsonl.gz", "a.conll.gz":
        run = rcm("convert", save(name, gzip.compress(b"x" * 5000)))
        assert "more than 2,000 characters" in run.err
    save("a.sgm", "")
    assert "nest more than 200 deep" in rcm("convert", save("a.apf.xml", "<a>" * 201)).err
