"""The tutorial and the Python page, followed as a reader would."""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(name):
    """Each fenced block's language and content, with the prose before it."""
    page = (ROOT / "docs" / name).read_text("utf-8")
    return re.findall(r"(.*?)```(\w*)\n(.*?)```", page, re.DOTALL)


def loosely(text):
    """Without what a better model would change: scores, mention ids and the width of columns."""
    return " ".join(re.sub(r"\d\.\d\d|\(m\d+\)", "N", text).split())


def test_the_tutorial(rcm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    shown, rule = [], ""
    for prose, kind, content in blocks("tutorial.md"):
        if kind == "sh":
            for line in content.splitlines():
                command, *words = shlex.split(line, comments=True)
                if command == "cd":
                    monkeypatch.chdir(*words)
                    continue
                status, out, err = rcm(*words)
                assert status == line.endswith("exits with 1"), (line, out, err)
                shown = [loosely(line).lower() for line in out.splitlines()]
        elif kind == "output":
            for line in content.splitlines():
                pattern = ".*".join(re.escape(loosely(part).lower()) for part in line.split("…"))
                assert any(re.fullmatch(pattern, said) for said in shown), (line, shown)
        else:
            path = Path(re.findall(r"`(\S+)`:\s*$", prose)[0])
            before = path.read_text("utf-8").removesuffix(rule) if path.exists() else ""
            path.write_text(before + content, "utf-8")
            rule = content if kind == "rcm" else rule
    assert "one_vessel_an_entry" in Path("audit.html").read_text("utf-8")


def test_the_python_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (ROOT / "examples" / "news.jsonl").read_text("utf-8").splitlines(keepends=True)
    Path("corpus.jsonl").write_text("".join(lines[:4]), "utf-8")
    Path("work").mkdir()
    Path("work/recipe.yaml").write_text("folds: 2\nepochs: 1\ncorrections: 0\n")  # a quick one
    names = {}
    for _, _, code in blocks("python.md"):
        if "import spacy" not in code or find_spec("spacy"):
            exec(code, names)
    assert names["own"]("Mary left.").mentions
