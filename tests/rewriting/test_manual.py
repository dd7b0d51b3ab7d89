"""The page on rewriting, followed as a reader would."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "rewriting.md").read_text("utf-8")
PYTHON, LANGCHAIN = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_opening_example(resolver):
    text, rewritten = re.search(r"\$ echo '(.*)' .*\n(.*)", PAGE).groups()
    assert resolver(text).resolved_text() == rewritten


def test_the_python_example():
    exec(PYTHON, names := {})
    assert len(names["edits"]) == 2


def test_the_langchain_recipe_keeps_a_document_that_it_cannot_rewrite(resolver):
    pytest.importorskip("langchain_text_splitters")
    exec(LANGCHAIN, names := {})
    foreign = names["Document"]("彼女は京都で工房を営んでいる。そして毎朝川で舟を漕ぐ。", id="j1")
    [kept] = names["ReferenceRewriter"](resolver).transform_documents([foreign])
    assert (kept.id, kept.page_content) == ("j1", foreign.page_content)
    assert "English" in kept.metadata["not_rewritten"]
