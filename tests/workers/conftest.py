import json

import pytest
from harbours import NEWS, write

from rcm_rules.engine import preparation
from rcm_rules.workers.build import build


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(preparation, "BATCH_DOCUMENTS", 2)
    build.cache_clear()  # the checkout may have been edited since an earlier test


@pytest.fixture
def corpus(tmp_path):
    """Twelve labelled documents, which make six shards."""
    lines = NEWS.read_text("utf-8").splitlines()[:12]
    return write(tmp_path / "news.jsonl", map(json.loads, lines))
