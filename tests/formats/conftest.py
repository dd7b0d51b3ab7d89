from pathlib import Path

import pytest

from rcm_rules import formats


@pytest.fixture
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def save(tmp_path):
    """Write text or bytes, with line ends as they are, and return the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(save):
    """The one record in a file with this name and content."""

    def read(name, content):
        (record,) = formats.read(save(name, content))
        return record

    return read
