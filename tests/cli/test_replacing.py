"""What becomes of an earlier output and its surroundings, when a run ends well or badly."""

import os
import platform
import resource
import stat
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import CASES, SAMPLE, cli, executable, refusal, run

PREPARE = "prepare --task en=hook.py:text.txt -o data"


def write_hook(statement="pass"):
    """The hook runs ``statement`` while `prepare` is at work."""
    Path("hook.py").write_text(
        "from pathlib import Path\n"
        "from fairseq_amr import Example\n"
        "def read(path):\n"
        "    yield from (Example(f'{n} cats', f'{n} Katzen') for n in range(40))\n"
        f"    {statement}\n"
    )


def hidden():
    return sorted(Path().rglob(".*"))


@contextmanager
def waiting_run(output):
    """A command that has begun to write ``output``, and waits for its input."""
    before = set(Path().rglob("new"))
    command = [executable("fairseq-amr"), "linearize", "-", "-o", output]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        while process.poll() is None and set(Path().rglob("new")) <= before:
            time.sleep(0.05)
        yield process


@pytest.mark.parametrize(
    ("line", "modes"),
    [
        ("linearize gold.amr -o out", {"out": 0o600}),
        ("convert ucca.mrp --to xml -o out", {"out": 0o750, "out/s9.xml": 0o600}),
        (PREPARE, {"data": 0o700, "data/en": 0o770, "data/data.json": 0o664}),
    ],
)
def test_a_replaced_output_keeps_its_permissions(command, line, modes):
    write_hook()
    assert command(line)[0] == 0
    for name, mode in modes.items():
        Path(name).chmod(mode)
    assert command(line)[0] == 0
    assert {name: stat.S_IMODE(Path(name).stat().st_mode) for name in modes} == modes


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_replaced_output_keeps_its_owner(command):
    Path("out").touch()
    os.chown("out", 1234, 5678)
    assert command("linearize gold.amr -o out")[0] == 0
    assert (Path("out").stat().st_uid, Path("out").stat().st_gid) == (1234, 5678)


@pytest.mark.parametrize("is_first_run", [True, False])
def test_a_file_saved_into_the_output_folder_meanwhile_is_kept(command, is_first_run):
    if not is_first_run:
        write_hook()
        assert command(PREPARE)[0] == 0
    write_hook("Path('data/my').mkdir(parents=True); Path('data/my/notes').write_text('mine')")
    assert command(PREPARE)[0] == 0
    assert Path("data/my/notes").read_text() == "mine"
    assert Path("data/data.json").exists()
    assert not hidden()


def test_a_file_saved_meanwhile_under_a_name_of_the_output_stops_the_run(command):
    write_hook("Path('data').mkdir(); Path('data/en').write_text('mine')")
    assert "would delete en" in command(PREPARE)[1]
    assert [path.read_text() for path in Path("data").iterdir()] == ["mine"]
    assert not hidden()


def test_a_link_to_a_folder_counts_as_a_file_of_the_user(refused):
    Path("out").mkdir()
    Path("out/more").symlink_to(CASES)
    assert "would delete more" in refused("convert ucca.mrp --to xml -o out")


def test_a_later_run_clears_what_a_killed_one_left_and_spares_a_live_one(command):
    with waiting_run("live") as live:
        spared = hidden()
        with waiting_run("killed") as killed:
            killed.kill()
        assert hidden() != spared
        assert command("linearize gold.amr -o out")[0] == 0
        assert hidden() == spared
        live.communicate(b"(r / rain-01)")
    assert Path("live").read_text() == "( rain-01 )\n"
    assert not hidden()


def test_what_another_machine_left_is_cleared_once_it_lies_idle(command, monkeypatch):
    with waiting_run("out") as killed:
        killed.kill()
    monkeypatch.setattr(platform, "node", lambda: "another machine")
    command("linearize gold.amr -o out")
    (scratch,) = hidden()
    for path in scratch, *scratch.iterdir():
        os.utime(path, (0, 0))
    command("linearize gold.amr -o out")
    assert not hidden()


def test_a_folder_comes_back_after_a_kill_in_the_middle_of_its_replacement(command):
    command("convert ucca.mrp --to xml -o out")
    script = (
        "import os, sys; from fairseq_amr.cli.main import main\n"
        "def die(event, args):\n"
        "    if event == 'os.rename' and str(args[0]).endswith('new'): os._exit(9)\n"
        "sys.addaudithook(die)\n"
        "main('convert ucca.mrp --to xml -o out'.split())"
    )
    assert run(sys.executable, "-c", script, check=False).returncode == 9
    assert not Path("out").exists()
    command("linearize gold.amr -o other")
    assert sorted(path.name for path in Path("out").iterdir()) == ["s10.xml", "s9.xml"]
    assert not hidden()


@pytest.mark.parametrize(
    "arguments",
    [["linearize", SAMPLE / "train.amr"], ["prepare", "--task", "en=sample-ucca-en"]],
    ids=lambda arguments: arguments[0],
)
def test_an_output_that_finds_no_room_is_named(tmp_path, arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    result = cli(*arguments, "-o", "out", cwd=tmp_path, env=environment, preexec_fn=limit, check=False)
    assert refusal(result).endswith("error: out: cannot be written: File too large\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
@pytest.mark.parametrize(("output", "name"), [("-o /dev/full", "/dev/full"), ("> /dev/full", "<stdout>")])
def test_a_full_device_is_named(output, name):
    script = f'"$0" linearize - {output}'
    result = run("sh", "-c", script, executable("fairseq-amr"), stdin="(r / rain-01)", check=False)
    assert result.returncode == 1
    assert result.stderr == f"fairseq-amr: error: {name}: cannot be written: No space left on device\n"
