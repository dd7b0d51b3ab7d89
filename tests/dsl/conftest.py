import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a rule file into the working folder, which is a new one."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="mine.rcm"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path.relative_to(tmp_path)

    return write
