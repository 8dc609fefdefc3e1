import pytest

from fairseq_amr.cli.main import main


@pytest.fixture
def draw(capsys, tmp_path, monkeypatch):
    """Run the command in this process, which keeps its own signal handlers, and give what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def command(*arguments, status=0):
        assert main(["draw", *map(str, arguments)]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return command
