import json
from pathlib import Path

import pytest

NEWS = Path(__file__).parents[2] / "examples" / "news.jsonl"


@pytest.fixture(scope="session")
def news():
    """Labelled documents with mentions and relations. Tests copy what they change."""
    return [json.loads(line) for line in NEWS.read_text("utf-8").splitlines()[:12]]


@pytest.fixture
def save(tmp_path):
    """Write a text, or objects as JSON lines."""

    def write(name, content):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(text, "utf-8", newline="")
        return tmp_path / name

    return write


@pytest.fixture
def resolve(rcm):
    """The JSON lines of a run that must succeed."""

    def run(*words):
        status, out, err = rcm("resolve", *words)
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return run
