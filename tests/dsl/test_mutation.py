import runpy
from pathlib import Path


def test_a_damaged_file_gives_a_result_or_a_located_error():
    benchmark = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "rule_mutation.py")
    outcomes = {outcome for outcome, _ in benchmark["trials"](tries=200, seed=1)}
    assert outcomes >= {"loaded", "syntax error", "other error"}
