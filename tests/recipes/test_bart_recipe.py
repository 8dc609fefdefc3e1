import json

import pytest

from tests.nn.tiny_bart import save_tiny_bart
from tests.support import ROOT, cli, refusal, run

RECIPE = ROOT / "recipes/amr/bart.sh"


def commands(*arguments):
    return run(RECIPE, "--dry-run", *arguments).stdout.splitlines()


def trainings(*arguments):
    return [line for line in commands(*arguments) if line.startswith("fairseq-train")]


def test_each_scale_starts_from_its_own_bart():
    assert "import-bart facebook/bart-base --corpus=little-prince " in commands()[0]
    paper = "--scale", "paper", "--gold", "ldc:amr", "--gpus", 2
    assert "import-bart facebook/bart-large --corpus=ldc:amr " in commands(*paper)[0]
    shared = ["--update-freq 2 --distributed-world-size 2" in line for line in trainings(*paper)]
    assert shared == [True] * 3
    assert "catalog.ldc.upenn.edu" in refusal(run(RECIPE, "--scale", "paper", check=False))
    assert "needs --bart" in refusal(run(RECIPE, "--scale", "smoke", check=False))


def test_more_corpora_go_on_from_the_gold_model():
    gold, more = (trainings("--rows", row) for row in ("gold", "more"))
    assert (len(gold), more[:-1]) == (1, gold)
    assert f"--finetune-from-model {gold[0].split()[-1]}/checkpoint_best.pt " in more[-1]


def test_substitution_is_all_that_sets_its_row_apart():
    (gold,), (substituted,) = (trainings("--rows", row) for row in ("gold", "substituted"))
    assert substituted.replace(" --substitute-words 0.25", "").split()[:-1] == gold.split()[:-1]
    assert "--substitute-words" in substituted


@pytest.mark.slow
def test_every_row_runs_at_smoke_and_leaves_a_model(tmp_path):
    work = tmp_path / "my work"
    run(RECIPE, "--scale", "smoke", "--bart", save_tiny_bart(tmp_path / "tiny"), "--work", work)
    rows = json.loads((work / "results/amr-bart.json").read_text())["rows"]
    assert [row["measured"]["test"]["smatch"]["f1"] > 0.2 for row in rows] == [True] * 3
    assert (
        "::snt The boy sleeps."
        in cli("parse", "--model", work / "models/bart-more", stdin="The boy sleeps.").stdout
    )
    files = (work / f"parses/bart-{row}-test.amr" for row in ("reference", "gold", "more"))
    assert "smatch" in cli("compare", *files).stdout.lower()
