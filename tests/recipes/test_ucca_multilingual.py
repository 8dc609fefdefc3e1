import json
import sys

import pytest

from fairseq_amr.ucca.formats.storage import read_graphs
from tests.support import ROOT, needs_corpora, refusal, run


def recipe(*arguments, **options):
    return run(ROOT / "recipes/ucca/multilingual.sh", *arguments, **options)


def test_the_model_for_english_20k_reads_no_translation_of_it():
    lines = recipe("--dry-run", "--rows", "en-20k,de-test").stdout.splitlines()
    (training,) = (line for line in lines if line.startswith("fairseq-train"))
    (preparation,) = (line for line in lines if line.startswith("fairseq-amr prepare"))
    assert " --tasks en,de,reviews " in training
    assert [word.split("/")[-1] for word in preparation.split() if word.startswith("de=")] == ["de"]
    assert [word[:3] for word in preparation.split() if word.endswith("/opening.mrp")] == ["fr="]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--scale", "paper"], "no paper scale"),
        (["--tuned-layers", "top"], "whole number"),
    ],
)
def test_a_wrong_option_gets_a_message(options, message):
    assert message in refusal(recipe("--dry-run", *options, check=False))


@pytest.mark.slow
@needs_corpora
def test_german_is_parted_where_english_20k_ends_and_loses_no_graph(tmp_path):
    run(
        sys.executable,
        ROOT / "recipes/tools/teacher_graphs.py",
        "sample-ucca-en",
        "de-20k",
        "fr-20k",
        "-o",
        tmp_path,
    )
    names = "opening", "de/train", "de/dev", "de/test"
    opening, train, dev, test = (list(read_graphs(tmp_path / f"{name}.mrp")) for name in names)
    opening, french = opening[:-225], opening[-225:]
    assert french == french[:15] * 15
    assert (len(opening) + len(train), len(dev), len(test)) == (5211, 651, 652)
    assert opening[-1].words[:3] == ["Ned", "Land", "rief"]
    assert train[0].words[:3] == ["Mit", "vollem", "Dampf"]


@pytest.mark.slow
def test_every_row_runs_at_smoke(tmp_path):
    pytest.importorskip("transformers")
    recipe("--scale", "smoke", "--work", tmp_path)
    rows = json.loads((tmp_path / "results/ucca-multilingual.json").read_text())["rows"]
    assert [row["measured"]["average"]["average"]["f1"] > 0.7 for row in rows] == [True] * 7
