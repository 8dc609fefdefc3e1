import json
from itertools import pairwise

import pytest

from fairseq_amr.runtime.weights import WEIGHTS_FILE
from tests.support import ROOT, cli, run


def test_the_starters_read_no_gold_graph_of_the_chapters_of_english_20k():
    lines = run(ROOT / "recipes/starters/ucca-en.sh", "--dry-run").stdout.splitlines()
    _, words = (line.split() for line in lines if line.startswith("fairseq-amr prepare"))
    trained = [source for flag, source in pairwise(words) if flag == "--task"]
    gold = [source for source in trained if "/label-" not in source]
    assert [source.partition("/data/")[2] for source in gold] == ["en/train.mrp", "de/train.mrp"]


@pytest.mark.slow
def test_the_recipes_leave_scored_models_with_the_same_weights_at_smoke(tmp_path):
    pytest.importorskip("transformers")
    for language, sentence in {"en": "The boy sleeps.", "de": "Anna singt.", "fr": "Anna chante."}.items():
        run(ROOT / f"recipes/starters/ucca-{language}.sh", "--scale", "smoke", "--work", tmp_path)
        rows = json.loads((tmp_path / f"results/starter-ucca-{language}.json").read_text())["rows"]
        assert rows
        assert all(row["measured"]["average"]["average"]["f1"] > 0.7 for row in rows)
        parsed = cli("parse", "--model", tmp_path / f"models/ucca-{language}", stdin=sentence)
        assert '"label": "A"' in parsed.stdout
    (_,) = {(model / WEIGHTS_FILE).read_bytes() for model in (tmp_path / "models").glob("ucca-??")}
