from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from rcm_rules.commands import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test, nor any process that one starts, touches the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RCM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("needs ../shared/corpora")
    return folder


@pytest.fixture
def rcm(capsys):
    """Run the command in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        return Run(status, *capsys.readouterr())

    return run
