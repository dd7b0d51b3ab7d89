from threadpoolctl import threadpool_info, threadpool_limits

from rcm_rules import load
from rcm_rules.engine.engine import Engine


def numpy_threads():
    return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}


def test_a_call_uses_one_thread_and_gives_the_others_back(monkeypatch):
    seen, decide = [], Engine.decide
    monkeypatch.setattr(Engine, "decide", lambda *a: seen.append(numpy_threads()) or decide(*a))
    with threadpool_limits(2):
        before = numpy_threads()
        load()("Ina has a kiln. She fires it.")
        assert seen[0] <= {1} and numpy_threads() == before
