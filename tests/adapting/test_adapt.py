import json
import random
import re
import shlex
import shutil
import signal
import subprocess
import time

import penman
import pytest

from fairseq_amr.adapting import choice, job
from fairseq_amr.adapting.graphs import read_gold
from fairseq_amr.adapting.report import report
from fairseq_amr.adapting.work_folder import WorkFolder
from tests.support import ROOT, SAMPLE, SMALL_AMR, cli, executable, refusal, run, start, trees

GRAPHS = trees((SAMPLE / "train.amr").read_text("utf-8"))


def write(path, graphs):
    path.write_text("\n\n".join(map(penman.format, graphs)) + "\n", encoding="utf-8")
    return path


def in_a_new_schema(graphs, root="robot"):
    wrapped = (("zz", [("/", root), (":ARG1", graph.node)]) for graph in graphs)
    return [penman.Tree(node, graph.metadata) for node, graph in zip(wrapped, graphs, strict=True)]


def adapt(*arguments, **options):
    return cli("adapt", "--model", SMALL_AMR, "--cpu", *arguments, **options)


@pytest.mark.slow
def test_a_killed_run_resumes_learns_a_new_schema_and_prints_commands_that_run(tmp_path):
    write(tmp_path / "my graphs.amr", in_a_new_schema(GRAPHS[:90]))
    write(tmp_path / "test.amr", in_a_new_schema(GRAPHS[90:]))
    arguments = "my graphs.amr", "--test", "test.amr", "--fine-tuning", "mtl", "--work", "work", "-o", "model"
    command = executable("fairseq-amr"), "adapt", "--model", SMALL_AMR, "--cpu", *arguments
    with start(*command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as killed:
        while killed.poll() is None and not (tmp_path / "work/checkpoints/checkpoint_last.pt").exists():
            time.sleep(0.1)
        killed.send_signal(signal.SIGTERM)
    assert not (tmp_path / "model").exists()

    result = adapt(*arguments, cwd=tmp_path)
    assert (tmp_path / "work/checkpoints/train.log").read_text().count("loading pretrained model") == 1
    assert re.findall(r"Smatch on (\w+): .* a change of \+", result.stdout) == ["dev", "test"]
    assert "The adapted model is better" in result.stdout
    parses = trees(cli("parse", "--model", "model", "test.amr", cwd=tmp_path).stdout)
    assert sum(graph.node[1][0] == ("/", "robot") for graph in parses) >= 0.9 * len(GRAPHS[90:])
    assert not any("concept" in graph.metadata.get("warnings", "") for graph in parses)
    tasks = json.loads((tmp_path / "model/model.json").read_text())["tasks"]
    assert [task["makes_graphs"] for task in tasks] == [True, False]

    commands = [shlex.split(line[2:]) for line in result.stdout.splitlines() if line.startswith("$ ")]
    assert [command[0] for command in commands[:3]] == ["fairseq-amr", "fairseq-train", "fairseq-amr"]
    for program, *words in commands[:3]:
        run(executable(program), *words, cwd=tmp_path)


@pytest.mark.slow
def test_graphs_that_teach_nothing_give_a_copy_of_the_original(tmp_path):
    nodes = random.Random(1).sample([graph.node for graph in GRAPHS], len(GRAPHS))
    mispaired = [penman.Tree(node, graph.metadata) for node, graph in zip(nodes, GRAPHS, strict=True)]
    flags = "--dev", SAMPLE / "dev.amr", "--model", SMALL_AMR
    result = run(ROOT / "recipes/amr/adapt.sh", write(tmp_path / "mine.amr", mispaired), *flags, cwd=tmp_path)
    assert "The original is as good" in result.stdout
    (model,) = (tmp_path / "work/models").iterdir()
    assert (model / "weights.safetensors").read_bytes() == (SMALL_AMR / "weights.safetensors").read_bytes()
    assert trees(cli("parse", "--model", model, stdin="The cat sleeps.").stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([SAMPLE / "dev.amr", "-o", "model"], "has 15 readable training graphs"),
        ([SAMPLE / "train.amr", "--test", SAMPLE / "train.amr", "-o", "model"], "has 0 readable"),
        (["sample", "--dev", "missing.amr", "-o", "model"], "missing.amr: no such file"),
        (["sample-german", "-o", "model"], "adapt needs AMR graphs"),
        (["sample", "-o", "model", "--model", "ucca-en"], "is a UCCA model"),
        (["sample", "-o", "notes"], "writing here would delete mine.txt"),
        (["sample", "-o", "model", "--work", "notes"], "is not an empty folder"),
        (["sample", "-o", "model", "--work", "model/work"], "must be apart"),
    ],
)
def test_a_wrong_argument_is_refused_before_anything_is_written(tmp_path, arguments, message):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/mine.txt").touch()
    assert message in refusal(adapt(*arguments, cwd=tmp_path, check=False))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["mine.txt", "notes"]


class ExportReachedError(Exception):
    pass


def checks_skipped_in_export(graphs, model, folder, monkeypatch):
    """Run adapt as far as its export command, without the training."""

    def run_command(program, command, *arguments, log=None):
        if command == "prepare":
            cli(command, *arguments)
        if command == "export":
            raise ExportReachedError(" ".join(map(str, arguments)))

    monkeypatch.setattr(job, "run", run_command)
    options = {"dev": None, "test": None, "fine_tuning": "mtl", "seed": 1, "cpu": True, "mirror": None}
    mine = job.Job(str(write(folder / "mine.amr", graphs)), folder / "out", str(model), work=None, **options)
    with pytest.raises(ExportReachedError) as reached:
        job.adapt(mine, ROOT / "user_dir")
    return re.findall(r"--skip-check (\w+)", str(reached.value))


def test_a_second_adaptation_also_skips_the_checks_that_the_first_did(tmp_path, monkeypatch):
    model = shutil.copytree(SMALL_AMR, tmp_path / "first")
    manifest = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(manifest | {"skipped_checks": ["number"]}))
    graphs = in_a_new_schema(GRAPHS[:60])
    assert checks_skipped_in_export(graphs, model, tmp_path, monkeypatch) == ["concept", "number"]


def test_a_frame_that_the_new_model_learns_leaves_the_concept_check_on(tmp_path, monkeypatch):
    graphs = in_a_new_schema(GRAPHS[:60], "teleoperate-01")
    assert checks_skipped_in_export(graphs, SMALL_AMR, tmp_path, monkeypatch) == []


def test_test_sentences_and_empty_ones_can_be_neither_trained_on_nor_held_out(tmp_path):
    mine = write(tmp_path / "mine.amr", [*GRAPHS[:60], penman.Tree(GRAPHS[60].node, {"snt": ""})])
    graphs = read_gold(str(mine), None, test=str(write(tmp_path / "test.amr", GRAPHS[50:60])))
    assert [graph.id for graph in graphs] == [graph.metadata["id"] for graph in GRAPHS[:60]]
    assert [graph.split for graph in graphs] == ["train"] * 50 + ["test"] * 10


@pytest.mark.parametrize(
    ("dev", "test", "verdict"),
    [
        ((0, 0, 0), None, "out is a copy of amr-en"),
        ((-1, 1, 3), None, "The original is as good, as far as the dev graphs can show"),
        ((-1, 1, 3), (1, 2, 3), "The adapted model is better"),
        ((1, 2, 3), (-3, -2, -1), "worse on test. Keep using amr-en"),
    ],
)
def test_the_verdict_follows_the_interval(dev, test, verdict):
    def comparison(low, change, high):
        sides = {"a": {"f1": 0.5}, "b": {"f1": 0.5 + change / 100}}
        return sides | {"difference": change / 100, "interval": [low / 100, high / 100], "p_value": 0.1}

    splits = {name: comparison(*figures) for name, figures in (("dev", dev), ("test", test)) if figures}
    assert verdict in report(splits, "amr-en", "out", False)


@pytest.mark.parametrize(
    ("averaged", "tuned", "chosen"),
    [(1, 0.5, "averaged"), (1, 1.9, "averaged"), (1, 2.1, "tuned"), (-0.4, 0.5, "tuned"), (0, -2, None)],
)
def test_the_average_is_chosen_unless_the_tuned_model_is_clearly_ahead(
    tmp_path, monkeypatch, averaged, tuned, chosen
):
    def run_command(program, command, gold, *arguments):
        if command == "compare":
            gain = averaged if "averaged" in arguments[1].name else tuned
            arguments[-1].write_text(json.dumps({"smatch": {"difference": gain / 100}}))

    monkeypatch.setattr(choice, "run", run_command)
    work = WorkFolder(tmp_path)
    work.parses.mkdir()
    result = choice.choose("amr-en", work, cpu=True)
    assert result.model == (chosen and tmp_path / chosen)
    assert result.comparisons == {"dev": {"difference": (tuned if chosen == "tuned" else averaged) / 100}}
