import pytest

from rcm_rules import load


@pytest.fixture(scope="session")
def resolver():
    return load()
