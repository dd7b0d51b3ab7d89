import pytest

import rcm_rules
from rcm_rules.languages import load_language


@pytest.fixture(scope="session", autouse=True)
def extra():
    pytest.importorskip("rjieba")
    pytest.importorskip("opencc")


@pytest.fixture(scope="session")
def chinese(extra):
    return load_language("zh")


@pytest.fixture(scope="session")
def resolve(extra):
    return rcm_rules.load(lang="zh")
