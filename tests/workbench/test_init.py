from pathlib import Path

import pytest

from rcm_rules.engine.recipe import load_recipe

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def folder(rcm, tmp_path):
    assert rcm("init", tmp_path / "my work").status == 0
    return tmp_path / "my work"


def test_a_new_folder_is_clean_and_changes_no_result(rcm, tmp_path, monkeypatch, lang):
    monkeypatch.chdir(tmp_path)
    assert rcm("init", "--lang", lang).status == 0
    assert rcm("check", "rules.rcm", "--lang", lang).status == 0
    assert rcm("fmt", "--check", "rules.rcm").status == 0
    assert load_recipe("recipe.yaml") == load_recipe()
    plain = rcm("resolve", "example.txt", "--lang", lang)
    assert plain.status == 0
    for rules in ("rules.rcm", "."):
        assert rcm("resolve", "example.txt", "--lang", lang, "--rules", rules) == plain


def test_the_sample_rule_passes_once_it_is_uncommented(rcm, tmp_path, lang):
    rcm("init", tmp_path, "--lang", lang)
    path = tmp_path / "rules.rcm"
    before, sample = path.read_text("utf-8").split("#\n# rule ")
    path.write_text(f"{before}rule {sample.replace('#', '')}", "utf-8")
    status, out, _ = rcm("test", path, "--lang", lang, "--verbose")
    assert status == 0, out
    assert "two_ferries passed" in out


@pytest.mark.parametrize("first_pass", ["model", "given"])
def test_the_copies_change_no_result_on_a_corpus(rcm, folder, first_pass):
    lines = (EXAMPLES / "news.jsonl").read_text("utf-8").splitlines(keepends=True)
    (folder / "news.jsonl").write_text("".join(lines[:20]), "utf-8")
    words = "resolve", folder / "news.jsonl", "--first-pass", first_pass
    same = rcm(*words, "--rules", folder / "rules.rcm") == rcm(*words)
    assert same


def test_an_edit_to_a_copy_takes_effect(rcm, folder):
    copy = folder / "shipped" / "en" / "heuristics.rcm"
    copy.write_text(copy.read_text("utf-8").replace("when both_names", "when false and both_names"))
    status, out, _ = rcm("test", folder / "rules.rcm")
    assert status == 1
    assert "exact_names failed" in out


def test_it_never_overwrites_and_restores_what_is_missing(rcm, folder):
    (folder / "rules.rcm").write_text("# mine")
    (folder / "recipe.yaml").unlink()
    (folder / "example.txt").unlink()
    (folder / "example.txt").symlink_to(folder / "elsewhere")
    status, out, _ = rcm("init", folder)
    assert status == 0
    assert (folder / "rules.rcm").read_text() == "# mine"
    assert not (folder / "elsewhere").exists()
    assert [line for line in out.splitlines() if "wrote" in line] == [f"wrote {folder}/recipe.yaml"]


@pytest.mark.parametrize("name", ["work", "work/shipped"])
def test_a_file_in_the_way_is_reported_before_anything_is_written(rcm, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    status, _, err = rcm("init", tmp_path / "work")
    assert (status, err) == (2, f"{tmp_path / name}: this is not a folder\n")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / name]
