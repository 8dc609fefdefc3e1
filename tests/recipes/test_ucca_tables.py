import json
import re

import pytest

from tests.support import ROOT, refusal, run

OPTIONS = "en", "de", "fr", "wiki-dev", "wiki-test", "en-20k", "en-vectors", "de-vectors", "fr-vectors"


def recipe(table, *arguments, **options):
    return run(ROOT / f"recipes/ucca/table{table}.sh", *arguments, **options)


def rows(table, work, *arguments):
    recipe(table, "--scale", "smoke", "--work", work, *arguments)
    return json.loads((work / f"results/ucca-table{table}.json").read_text())["rows"]


def trainings(table, *arguments):
    return set(re.findall("^fairseq-train .*", recipe(table, "--dry-run", *arguments).stdout, re.MULTILINE))


def test_table_1_counts_the_samples_moves(tmp_path):
    assert [(row["train"], row["dev"]) for row in rows(1, tmp_path)] == [(6, 1), (0, 0), (0, 0), (0, 0)]


def test_table_3_trains_no_model_that_table_2_lacks():
    assert (len(trainings(2)), len(trainings(3))) == (13, 5)
    assert trainings(3) < trainings(2)


def test_english_is_tagged_at_open_and_so_is_french_without_bert():
    tagged = [line for line in trainings(2) if "--token-features" in line]
    assert sorted(re.search(r"--language (\w+)", line)[1] for line in tagged) == ["en"] * 5 + ["fr"] * 2
    assert not any("--language fr" in line and "--bert" in line for line in tagged)
    french = recipe(2, "--dry-run", "--rows", "fr-random").stdout
    assert re.findall(r"--features (\w+)=", french) == ["en", "de", "fr"]
    lines = recipe(3, "--dry-run", "--rows", "en-20k-closed,en-20k-open").stdout.splitlines()
    assert ["--features" in line for line in lines if line.startswith("fairseq-amr parse")] == [True, True]


def test_fine_tuning_changes_only_the_models_with_bert():
    changed = trainings(3, "--tuned-layers", 4) - trainings(3)
    assert ["--bert" in line and "--tuned-layers 4" in line for line in changed] == [True] * 3
    assert "whole number" in refusal(recipe(3, "--tuned-layers", "top", check=False))


def test_bfloat16_is_used_only_when_asked_for():
    assert not any("bf16" in line for line in trainings(3))
    assert ["--autocast-bf16" in line for line in trainings(3, "--precision", "bf16")] == [True] * 5
    assert "fp32 or bf16" in refusal(recipe(3, "--precision", "fp8", check=False))


def test_paper_scale_asks_for_the_release_and_carries_the_papers_settings():
    assert "needs --en" in refusal(recipe(2, "--scale", "paper", check=False))
    commands = trainings(2, "--scale", "paper", *(f"--{name}={name}.given" for name in OPTIONS))
    assert len(commands) == 13
    for setting in "--token-features", "--batch-size 10 --lr 1e-3 --max-epoch 100 --patience 10":
        assert all(setting in command for command in commands)


@pytest.mark.slow
def test_every_row_runs_at_smoke(tmp_path):
    pytest.importorskip("transformers")
    for table in 2, 3:
        for row in rows(table, tmp_path / "work"):
            assert row["measured"]["average"]["average"]["f1"] > 0.7, row["name"]
