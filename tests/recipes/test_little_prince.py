import json
import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, SAMPLE, cli, refusal, run, trees

PAPER = "--dry-run", "--scale", "paper", "--mt", "parallel:en,de", "--silver", "silver.amr"


def recipe(*arguments, **options):
    return run(ROOT / "recipes/amr/little_prince.sh", *arguments, **options)


def folders(*arguments):
    """The stage folders that a dry run would write, by stage name."""
    output = recipe("--dry-run", "--scale", "smoke", *arguments).stdout
    return dict(re.findall(r"stages/([a-z-]+)-([0-9a-f]{8})", output))


def test_a_dry_run_prints_real_fairseq_commands_and_writes_nothing(tmp_path):
    lines = recipe(
        "--dry-run", "--scale=smoke", "--rows", "MTL", "--work", tmp_path / "a b"
    ).stdout.splitlines()
    assert [line.split()[0] for line in lines[:4]] == [
        "fairseq-amr",
        *["fairseq-train"] * 2,
        "fairseq-generate",
    ]
    assert "--task tagged_seq2seq" in lines[1]
    assert "--task amr_mtl" in lines[2]
    assert not list(tmp_path.iterdir())


def test_a_changed_seed_redoes_the_models_but_not_the_data():
    first, second = folders(), folders("--seed", 2)
    assert {name for name in first if first[name] == second[name]} == {"data"}
    assert folders("--work", "elsewhere") == first


def test_a_changed_input_file_redoes_everything(tmp_path):
    pairs = Path(shutil.copy(SAMPLE / "german.tsv", tmp_path))
    first = folders("--mt", f"tsv:{pairs}")
    assert folders("--mt", f"tsv:{pairs}") == first
    pairs.write_text("Hello.\tHallo.\n")
    assert not folders("--mt", f"tsv:{pairs}").items() & first.items()


def test_gold_splits_can_be_separate_files():
    output = recipe("--dry-run", "--gold", "a.amr", "--gold-dev", "b.amr", "--gold-test", "c.amr").stdout
    assert re.search("--task amr=a.amr --dev amr=b.amr --test amr=c.amr", output)


def test_paper_scale_carries_the_papers_settings():
    output = recipe(*PAPER).stdout
    settings = [
        "amr_transformer_base",
        "0.9,0.998",
        "--max-tokens 8192",
        "--warmup-updates 16000",
        "--lr 6.99e-4",
    ]
    training = [line for line in output.splitlines() if line.startswith("fairseq-train")]
    assert len(training) == 4
    assert all(setting in line for line in training for setting in settings)
    assert ["--patience" in line for line in training] == ["amr_mtl" in line for line in training]
    assert "--vocab-size 20000" in output


@pytest.mark.parametrize(
    ("gpus", "options", "chosen"),
    [("8.0 10.0", [], True), ("9.0 7.5", [], False), ("", [], False), ("9.0", ["--precision=fp32"], False)],
)
def test_paper_scale_trains_in_bf16_if_every_gpu_has_it(tmp_path, gpus, options, chosen):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\nprintf '%s\\n' {gpus}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    result = recipe(*PAPER, "--rows=baseline", *options, env=env)
    assert ("--autocast-bf16" in result.stdout) == ("Precision: bf16" in result.stderr) == chosen


def test_a_dry_run_totals_each_training_once():
    assert recipe("--dry-run").stderr == "# Trainings: 4. Updates in all: 6,200.\n"
    totals = "# Trainings: 4, of which 3 may stop early. Updates in all: 1,200,000.\n"
    assert recipe(*PAPER).stderr.endswith(totals)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scale", "huge"], "smoke, open or paper"),
        (["--rows", "best"], "the rows are baseline vanilla mtl"),
        (["--seed"], "needs a value"),
        (["--speed", "1"], "unknown option"),
        (["--scale", "paper"], "needs --mt"),
        (["--scale", "smoke", "--gold", "absent.amr"], "absent.amr: no such file"),
        (["--scale", "smoke", "--gold", SAMPLE / "train.amr"], "add --gold-test"),
    ],
)
def test_a_wrong_option_gets_a_message(tmp_path, arguments, message):
    assert message in refusal(recipe("--work", tmp_path, *arguments, check=False))


@pytest.mark.slow
def test_rows_run_one_by_one_add_up_to_the_table(tmp_path):
    work = tmp_path / "my work"

    def measured(*arguments):
        log = recipe("--scale", "smoke", "--work", work, *arguments).stderr
        rows = json.loads((work / "results/amr-little-prince.json").read_text())["rows"]
        return log, {row["name"]: row["measured"] for row in rows}

    _, first = measured("--rows", "mtl")
    assert first["baseline"] == "not run"
    assert "| not run |" in (work / "results/amr-little-prince.md").read_text()
    log, second = measured("--rows", "baseline,vanilla")
    assert "== pretraining: already done" in log
    assert second["mtl"] == first["mtl"]
    assert all(row["test"]["smatch"]["f1"] > 0.6 for row in second.values())
    assert "fairseq-train" not in measured()[0]
    assert len(trees(cli("parse", "--model", work / "models/mtl", stdin="The cat sleeps.").stdout)) == 1
