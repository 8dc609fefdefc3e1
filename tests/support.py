"""Running the real commands, and finding the real corpora."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CASES = ROOT / "tests" / "cases"
SAMPLE = ROOT / "fairseq_amr" / "sample"
MIRROR = Path(os.environ.get("FAIRSEQ_AMR_MIRROR") or ROOT.parent / "shared" / "data")

needs_corpora = pytest.mark.skipif(
    not (MIRROR / "amr").is_dir(), reason="the real corpora are absent; set FAIRSEQ_AMR_MIRROR to run this"
)


def executable(name):
    return str(Path(sys.executable).with_name(name))


def run(*command, stdin=None, check=True, **options):
    result = subprocess.run(
        [str(word) for word in command], input=stdin or "", capture_output=True, encoding="utf-8", **options
    )
    if check:
        assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result


def cli(*arguments, **options):
    return run(executable("fairseq-amr"), *arguments, **options)


def refusal(result):
    """The message of a command that must have failed cleanly."""
    assert result.returncode != 0
    assert "Traceback" not in result.stderr, result.stderr
    return result.stderr
