"""A short run of benchmarks/mutate_formats.py."""

import runpy
from pathlib import Path

import pytest

MUTATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "mutate_formats.py"))


@pytest.mark.parametrize("sample", MUTATION["samples"](), ids=lambda path: path.name)
def test_a_mutated_file_gives_a_result_or_a_located_error(sample):
    # Any text is valid in these, so only a bad byte is refused.
    allowed = {"refused"} if sample.suffix in (".md", ".html", ".vtt") else set()
    assert set(MUTATION["outcomes"](sample, tries=120)) | allowed == {"read", "refused"}
