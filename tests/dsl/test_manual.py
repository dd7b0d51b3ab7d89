"""Every rule in the docs is a real one."""

import re
from pathlib import Path

import pytest

from rcm_rules.dsl import checking, dependencies, imports, parser
from rcm_rules.dsl.formatting import format_text
from rcm_rules.dsl.loading import load, shipped
from rcm_rules.dsl.parser import parse
from rcm_rules.dsl.word_files import with_words

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "language.md"
MANUALS = [MANUAL, MANUAL.with_name("mentions.md"), MANUAL.with_name("relations.md")]
PAGES = [*ROOT.glob("README.md"), *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return re.findall(r"```rcm\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_the_rules_on_a_page_load(page):
    files = [parse(block, f"{page.name}, block {n}") for n, block in enumerate(blocks(page), 1)]
    files = [with_words(file, lambda _: [["word"]]) for file in files]
    assert all(file.statements for file in files)
    load([shipped("en"), *([file] for file in files)])


def test_the_manual_is_canonical_and_has_no_findings(rcm, write):
    text = "\n".join(block for page in MANUALS for block in blocks(page))
    for name in re.findall(r'from "(.*)"', text):
        write("word", name)
    assert format_text(text) == text
    assert rcm("check", write(text), "--ontology", "ace2004")[:2] == (0, "")


def test_the_manual_states_the_limits():
    for module in (checking, dependencies, imports, parser):
        for limit in (value for name, value in vars(module).items() if name.startswith("MAX_")):
            assert f"| {limit:,} |" in MANUAL.read_text("utf-8")
