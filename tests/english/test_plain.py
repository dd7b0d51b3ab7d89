"""The short texts of benchmarks/plain_english.txt, from raw text with the embedded model."""

from collections import defaultdict
from importlib import import_module
from pathlib import Path
from statistics import mean

import rcm_rules


def test_nine_in_ten_are_right_and_no_kind_is_weak(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    benchmark = import_module("benchmarks.plain_english")
    cases = list(benchmark.read_cases())
    right = benchmark.outcomes(cases, rcm_rules.load())
    by_kind = defaultdict(list)
    for case, its in zip(cases, right, strict=True):
        by_kind[case.kind].append(its)
    assert mean(right) >= 0.9
    assert [kind for kind, its in by_kind.items() if mean(its) < 0.75] == []
