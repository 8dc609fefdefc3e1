"""Each command gives the same from the tests' server as from a new interpreter."""

import re

import pytest

from tests.support import SAMPLE, cli, run


def outcome(result):
    return result.returncode, result.stdout, result.stderr


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["linearize", "-"], 0),
        (["score", SAMPLE / "train.amr", SAMPLE / "train.amr"], 0),
        (["linearize", "absent.amr"], 1),
        (["--absent"], 2),
    ],
)
def test_streams_and_status_are_those_of_a_cold_start(tmp_path, arguments, status):
    options = {"stdin": '(n / name :op1 "Zoë")', "cwd": tmp_path, "check": False}
    warm, cold = (cli(*arguments, cold=cold, **options) for cold in (False, True))
    assert outcome(warm) == outcome(cold)
    assert warm.returncode == status


def test_a_crash_shows_its_traceback(tmp_path):
    (tmp_path / "__init__.py").write_text("raise KeyError('planted')")
    result = run("fairseq-train", "data", "--user-dir", tmp_path, check=False)
    assert result.returncode == 1
    assert re.search(r"Traceback.*KeyError: 'planted'", result.stderr, re.DOTALL)


def test_a_script_that_changes_how_python_starts_gets_a_new_interpreter():
    assert "import time:" in run("sh", "-c", "PYTHONPROFILEIMPORTTIME=1 fairseq-amr --version").stderr
