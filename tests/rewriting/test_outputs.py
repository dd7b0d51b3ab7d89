"""The same edits from the command, Python and spaCy."""

import json

import pytest

from rcm_rules import RcmError

TEXT = "Mary Smith runs a bakery. She opened it in May."
DONE = "Mary Smith runs a bakery. Mary Smith opened the bakery in May."
FIRM = "Apple released a phone. The company expects strong sales. It has hired more staff."


@pytest.fixture
def lines(tmp_path):
    records = [{"id": "d1", "text": TEXT, "topic": "bread"}, {"id": "../d2", "text": "It rains."}]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    return tmp_path / "in.jsonl"


def test_a_line_holds_the_text_its_edits_and_the_other_keys(rcm, lines):
    first, second = map(json.loads, rcm("resolve", lines, "--to", "rewritten").out.splitlines())
    scores = [edit.pop("score") for edit in first["edits"]]
    edits = [
        {"start": 26, "end": 29, "text": "Mary Smith", "source": [0, 10]},
        {"start": 37, "end": 39, "text": "the bakery", "source": [16, 24]},
    ]
    assert first == {"id": "d1", "text": DONE, "edits": edits, "topic": "bread"}
    assert all(0.85 <= score < 1 for score in scores)
    assert second == {"id": "../d2", "text": "It rains.", "edits": []}


def test_python_spacy_and_workers_agree(resolver, rcm, lines, tmp_path):
    spacy = pytest.importorskip("spacy")
    rcm("resolve", lines, "--to", "rewritten", "--annotate", "--jobs", 2, "-o", tmp_path / "out")
    line = json.loads((tmp_path / "out").read_text().splitlines()[0])
    text, edits = resolver(TEXT).rewritten(annotate=True)
    nlp = spacy.blank("en")
    nlp.add_pipe("rcm", config={"annotate": True})
    doc = nlp(TEXT)
    assert text == line["text"] == doc._.resolved_text
    assert [edit.to_dict() for edit in edits] == line["edits"] == doc._.edits
    assert text.endswith("She [Mary Smith] opened it [the bakery] in May.")


def test_pronouns_only(resolver):
    result = resolver(FIRM)
    assert "Apple expects" in result.resolved_text(min_score=0.5)
    kept = result.resolved_text(min_score=0.5, pronouns_only=True)
    assert "The company expects" in kept and "Apple has hired" in kept


def test_several_texts_come_under_their_ids(rcm, lines):
    expected = f"==> d1 <==\n{DONE}\n\n==> ../d2 <==\nIt rains.\n"
    assert rcm("resolve", lines, "--to", "text").out == expected


def test_files_keep_their_names_and_places(rcm, lines, tmp_path):
    texts = {"a.txt": TEXT + "\r\n", "a.md": TEXT, "may/a.txt": "It rains."}
    for name, text in texts.items():
        (tmp_path / "texts" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "texts" / name).write_bytes(text.encode())
    out = tmp_path / "out"
    assert rcm("resolve", tmp_path / "texts", lines, "--to", "text", "-o", f"{out}/").status == 0
    written = {p.relative_to(out).as_posix(): p.read_bytes().decode() for p in out.rglob("*.*")}
    expected = {name: text.replace(TEXT, DONE) for name, text in texts.items()}
    assert written == expected | {"d1.txt": DONE, "_._d2.txt": "It rains."}


def test_a_folder_is_not_rewritten_in_place(rcm, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    run = rcm("resolve", tmp_path, "--to", "text", "-o", tmp_path)
    assert run.status == 2 and "also an input" in run.err
    assert (tmp_path / "a.txt").read_text() == TEXT


def test_options_that_cannot_apply_are_refused(resolver, rcm, lines):
    assert "--to text" in rcm("resolve", lines, "--annotate").err
    assert "from 0 to 1" in rcm("resolve", lines, "--to", "text", "--min-score", 90).err
    with pytest.raises(RcmError, match="from 0 to 1"):
        resolver(TEXT).rewritten(min_score=float("nan"))
