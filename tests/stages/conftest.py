import pytest

from rcm_rules import load
from rcm_rules.dsl.parser import parse


@pytest.fixture
def under(tmp_path):
    """A resolver under the text of a rule file, which stands in `tmp_path`."""
    return lambda text, **options: load(rules=parse(text, tmp_path / "mine.rcm"), **options)
