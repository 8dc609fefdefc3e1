import json
import re

import pytest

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


def test_licensed_gold_has_most_turns_and_its_training_stops_on_patience():
    lines = trainings("--scale", "paper", "--gold", "ldc:amr", "--rows", "more")
    turns = re.search(r"--tasks (\S+)", lines[-1])[1].split(",")
    assert turns.count("amr") > len(turns) / 2
    assert ["--patience" in line for line in lines] == [True] * 2


def test_dev_and_test_are_parsed_and_scored_from_their_own_files():
    text = "\n".join(commands("--rows", "gold"))
    for split in "valid", "test":
        parses = re.search(rf"/amr/{split}.amr -o (\S+parse-{split}-\S+)", text)[1]
        assert re.search(rf"score \S+/amr/{split}.amr {parses} .*-score-{split}-", text)


def test_more_corpora_go_on_from_the_gold_model():
    gold, more = (trainings("--rows", row) for row in ("gold", "more"))
    assert (len(gold), more[:-1]) == (1, gold)
    assert f"--finetune-from-model {gold[0].split()[-1]}/checkpoint_best.pt " in more[-1]
    assert "--validate-after-updates 1 " in more[-1]


@pytest.mark.slow
def test_the_average_is_of_the_gold_run_and_one_with_substituted_words():
    runs = gold, substituted = trainings("--rows", "averaged")
    assert [gold] == trainings("--rows", "gold")
    assert "--substitute-words" in substituted
    export = [line for line in commands("--rows", "averaged") if line.startswith("fairseq-amr export")][-1]
    assert set(export.split()[2:4]) == {f"{line.split()[-1]}/checkpoint_best.pt" for line in runs}


@pytest.mark.slow
def test_every_row_runs_at_smoke_and_leaves_a_model(tmp_path):
    pytest.importorskip("transformers")
    work = tmp_path / "my work"
    run(RECIPE, "--scale", "smoke", "--work", work)
    rows = json.loads((work / "results/amr-bart.json").read_text())["rows"]
    assert [row["measured"]["test"]["smatch"]["f1"] > 0.2 for row in rows] == [True] * 3
    assert (
        "::snt The boy sleeps."
        in cli("parse", "--model", work / "models/bart-more", stdin="The boy sleeps.").stdout
    )
    files = (work / f"parses/bart-{row}-test.amr" for row in ("reference", "gold", "more"))
    assert "smatch" in cli("compare", *files).stdout.lower()
