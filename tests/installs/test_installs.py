"""The other ways to install: on conda-forge's fairseq, from a wheel, and from a git URL."""

import json
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.plugin.commands import TRAINING
from tests.support import ROOT, run, trees

pytestmark = pytest.mark.slow

# docs/install.md gives the same list.
CONDA_PACKAGES = [
    "python=3.10",
    "fairseq=0.12.3",
    "pytorch=*=cpu*",
    "pip",
    "scipy",
    "sentencepiece",
    "safetensors",
]
PIP_PACKAGES = [
    "ctranslate2",
    "huggingface-hub",
    "joblib",
    "penman",
    "pooch",
    "pygraphviz",
    "sentencex",
    "smatch==1.0.4",
    "tokenizers",
    "pycld2",
]


@pytest.fixture
def repository(tmp_path):
    """The working tree as a fresh repository, so that uncommitted changes are tested too."""
    folder = tmp_path / "repository"
    for name in run(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"
    for command in ["init"], ["add", "."], [*identity, "commit", "-m", "Snapshot"]:
        run("git", *command, cwd=folder)
    return folder


def new_environment(folder):
    """A virtual environment that borrows this one's packages, to spare building fairseq again.

    Their folder is only added to the path, so the editable install of the checkout is not picked up.
    """
    run(sys.executable, "-m", "venv", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


def assert_main_job_runs(bin_folder, work):
    work.mkdir()

    def amr(*arguments, **options):
        return run(bin_folder / "fairseq-amr", *arguments, cwd=work, **options).stdout

    user_dir = amr("user-dir").strip()
    assert Path(user_dir).is_relative_to(bin_folder.parent.resolve())

    def fairseq(command, *arguments):
        module = [bin_folder / "python", "-m", f"fairseq_cli.{command}"]
        return run(*module, "data", "--user-dir", user_dir, "--cpu", *arguments, cwd=work).stdout

    amr("prepare", "--task", "amr=sample", "--task", "de=sample-german", "--whole-roles", "-o", "data")
    fairseq("train", "--task", "tagged_seq2seq", *TRAINING, "--max-update", 200, "--save-dir", "pre")
    start = "--finetune-from-model", "pre/checkpoint_last.pt"
    fairseq("train", "--task", "amr_mtl", *TRAINING, *start, "--max-update", 300, "--save-dir", "mtl")
    generated = fairseq("generate", "--task", "amr_mtl", "--path", "mtl/checkpoint_last.pt")
    graphs = amr("restore", "-", "--data", "data", "--split", "test", stdin=generated)
    assert json.loads(amr("score", "data/amr/test.amr", "-", "--json", stdin=graphs))["smatch"]["f1"] > 0.5
    amr("export", "mtl/checkpoint_last.pt", "-o", "model")
    assert len(trees(amr("parse", "--model", "model", stdin="The cat sleeps."))) == 1


def test_a_wheel_runs_the_main_job(repository, tmp_path):
    run(sys.executable, "-m", "build", repository, "--outdir", tmp_path / "dist")
    (wheel,) = tmp_path.glob("dist/*.whl")
    assert wheel.stat().st_size < 100 * 10**6  # PyPI's limit
    shutil.rmtree(repository)
    bin_folder = new_environment(tmp_path / "venv")
    run(bin_folder / "pip", "install", "--force-reinstall", "--no-deps", wheel)
    assert_main_job_runs(bin_folder, tmp_path / "work")
    for flags, sentence, expected in [
        ([], "The boy wants to go.", "/ want-01"),
        (["--model", "ucca-en"], "The boy wants to go.", '"label": "P"'),
        (["--model", "ucca-de"], "Der Junge will gehen.", '"label": "P"'),
        (["--model", "ucca-fr"], "Le garçon veut partir.", '"label": "P"'),
    ]:
        parsed = run(bin_folder / "fairseq-amr", "parse", *flags, stdin=sentence, cwd=tmp_path)
        assert expected in parsed.stdout


def test_a_plain_install_from_a_git_url_runs_the_main_job(repository, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", f"git+{repository.as_uri()}")
    shutil.rmtree(repository)
    assert_main_job_runs(tmp_path / "venv/bin", tmp_path / "work")
    shutil.rmtree(tmp_path / "venv")


def test_the_plugin_tests_pass_on_the_fairseq_of_conda_forge(repository, tmp_path):
    assert shutil.which("micromamba"), "this test needs micromamba on the PATH"
    prefix = tmp_path / "conda"
    channels = "--override-channels", "--channel", "conda-forge"
    run("micromamba", "create", "--yes", "--prefix", prefix, *channels, *CONDA_PACKAGES)
    python = prefix / "bin/python"
    run(python, "-m", "pip", "install", *PIP_PACKAGES, "pytest", "hypothesis")
    run(python, "-m", "pip", "install", "--no-deps", "--editable", repository)
    run(
        python,
        "-m",
        "pytest",
        "tests/plugin",
        "--basetemp",
        tmp_path / "tests",
        cwd=repository,
    )
    shutil.rmtree(prefix)
