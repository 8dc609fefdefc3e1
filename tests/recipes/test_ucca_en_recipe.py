import json

import pytest

from tests.support import ROOT, cli, run


@pytest.mark.slow
def test_the_recipe_leaves_a_scored_model_at_smoke(tmp_path):
    run(ROOT / "recipes/starters/ucca-en.sh", "--scale", "smoke", "--work", tmp_path)
    rows = json.loads((tmp_path / "results/starter-ucca-en.json").read_text())["rows"]
    assert rows
    assert all(row["measured"] != "not run" for row in rows)
    parsed = cli("parse", "--model", tmp_path / "models/ucca-en", stdin="The boy sleeps.")
    assert '"label": "A"' in parsed.stdout
