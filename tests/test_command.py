from importlib.metadata import version

import pytest


def test_the_version_is_that_of_the_installed_package(rcm, capsys):
    with pytest.raises(SystemExit, match="0"):
        rcm("--version")
    assert capsys.readouterr().out == f"rcm {version('rcm-rules')}\n"
