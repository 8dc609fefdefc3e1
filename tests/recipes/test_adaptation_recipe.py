import json
import re
import shutil

import pytest

from tests.support import ROOT, SMALL_AMR, run

RECIPE = ROOT / "recipes/amr/adaptation.sh"


@pytest.mark.slow
def test_each_method_adapts_with_three_seeds_and_its_adapted_model_is_scored():
    result = run(RECIPE, "--dry-run", "--seed", 4)
    pattern = r"adapt \S+/graphs-(\w+)-\w+/train.amr .* --fine-tuning (\w+) --seed (\d) --work (\S+)"
    runs = re.findall(pattern, result.stdout)
    expected = [("bio", method, seed) for method in ("vanilla", "mtl") for seed in "456"]
    assert [found[:3] for found in runs] == [*expected, ("scout", "vanilla", "4"), ("scout", "mtl", "4")]
    for domain, _, _, work in runs:
        assert re.search(rf"parse \S+/graphs-{domain}-\w+/test.amr --model {work}/averaged ", result.stdout)
    assert "# Trainings: 8." in result.stderr


@pytest.mark.slow
def test_a_row_fills_every_column_at_smoke(tmp_path):
    # The small model's translation task stands in for one that writes text from graphs.
    model = shutil.copytree(SMALL_AMR, tmp_path / "model")
    manifest = json.loads((model / "model.json").read_text())
    manifest["tasks"][-1]["reads_graphs"] = True
    (model / "model.json").write_text(json.dumps(manifest))
    run(RECIPE, "--scale", "smoke", "--model", model, "--rows", "bio-original", "--work", tmp_path / "work")
    row = json.loads((tmp_path / "work/results/amr-adaptation.json").read_text())["rows"][0]
    assert row["measured"].keys() == {"new", "old", "bleu"}
