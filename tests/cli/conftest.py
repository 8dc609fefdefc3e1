import shlex
import shutil

import pytest

from fairseq_amr.cli.main import main
from tests.support import CASES, SAMPLE


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in this process, among a few inputs; return its status and its errors."""
    monkeypatch.chdir(tmp_path)
    for name in "gold.amr", "pred.amr", "gold.txt":
        (tmp_path / name).write_text("# ::id 1\n# ::snt It rains.\n(r / rain-01)\n")
    (tmp_path / "text.txt").write_text("It rains.\n")
    (tmp_path / "sequences.txt").write_text("( rain-01 )\n")
    shutil.copy(CASES / "ucca.mrp", tmp_path)
    shutil.copy(SAMPLE / "ucca-en.mrp", tmp_path)

    def call(line):
        return main(shlex.split(line)), capsys.readouterr().err

    return call


@pytest.fixture
def refused(command, tmp_path):
    """The message of a command line that must fail and change no file."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def call(line):
        before = contents()
        status, errors = command(line)
        assert status == 1
        assert contents() == before
        return errors

    return call
