"""Our counts against those of the shared task's scorer, which also has to read the XML that we write."""

import json
import os
import sys
from dataclasses import astuple
from pathlib import Path

import pytest

from fairseq_amr.scoring.ucca.edges import ucca_counts
from fairseq_amr.ucca.formats.storage import read_graphs, write_graphs
from tests.plugin.commands import train_ucca
from tests.support import MIRROR, cli, needs_corpora, run
from tests.ucca.graphs import corpus, random_graph, with_mistakes

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """It is under the GPL, so it stays out of the project's environment."""
    folder = tmp_path_factory.mktemp("reference")
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, "ucca==1.1.0")
    return os.environ | {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}


def assert_same_counts(gold, reference, folder, most_crashes=0, predicted=None):
    predicted = predicted or [with_mistakes(graph, seed) for seed, graph in enumerate(gold)]
    write_graphs(gold, "xml", folder / "gold")
    write_graphs(predicted, "xml", folder / "predicted")
    script = Path(__file__).with_name("ucca_reference.py")
    expected = json.loads(
        run(sys.executable, script, folder / "gold", folder / "predicted", env=reference).stdout
    )
    assert len(expected) >= len(gold) - most_crashes
    for pair in zip(gold, predicted, strict=True):
        counts = ucca_counts(*pair)
        if pair[0].id not in expected:
            continue
        for name in counts.keys() - {"average", "unlabeled_average", "remote_strict"}:
            key = (
                name.replace("_", " ") if "unlabeled" in name else f"labeled {name.removeprefix('category_')}"
            )
            assert list(astuple(counts[name])) == expected[pair[0].id][key], (pair[0].id, name)


def test_random_graphs(reference, tmp_path):
    assert_same_counts([random_graph(seed) for seed in range(500)], reference, tmp_path, most_crashes=15)


@needs_corpora
@pytest.mark.parametrize("name", ["de-20k", "fr-20k", "en-wiki", "en-ewt"])
def test_real_graphs_with_mistakes(reference, tmp_path, name):
    assert_same_counts(corpus(name, "dev")[:200], reference, tmp_path)


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    """Trained briefly, so that its output has faults of every kind."""
    folder = tmp_path_factory.mktemp("parser")
    tasks = "--task", "de=de-20k", "--task", "fr=fr-20k", "--task", "en=en-wiki"
    cli("prepare", *tasks, "--max-length", 30, "--mirror", MIRROR, "-o", folder / "data")
    train_ucca(folder / "data", folder, "--max-update", 1000, "--disable-validation")
    cli("export", folder / "checkpoint_last.pt", "-o", folder / "model")
    return folder / "model"


@needs_corpora
@pytest.mark.parametrize("name", ["de-20k", "fr-20k", "en-ewt"])
def test_real_parser_output(reference, parser, tmp_path, name):
    gold = corpus(name, "dev")[:200]
    write_graphs(gold, "mrp", tmp_path / "gold.mrp")
    cli(
        "parse",
        "--model",
        parser,
        "--language",
        name[:2],
        tmp_path / "gold.mrp",
        "-o",
        tmp_path / "parsed.mrp",
    )
    assert_same_counts(gold, reference, tmp_path, predicted=list(read_graphs(tmp_path / "parsed.mrp")))
