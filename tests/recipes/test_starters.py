import json

import pytest

from tests.support import ROOT, cli, run


@pytest.mark.slow
@pytest.mark.parametrize(("name", "expected"), [("amr-en", "/ sleep-01"), ("ucca-en", '"label": "A"')])
def test_a_starter_recipe_leaves_a_scored_model_at_smoke(tmp_path, name, expected):
    run(ROOT / f"recipes/starters/{name}.sh", "--scale", "smoke", "--work", tmp_path)
    rows = json.loads((tmp_path / f"results/starter-{name}.json").read_text())["rows"]
    assert rows
    assert all(row["measured"] != "not run" for row in rows)
    assert expected in cli("parse", "--model", tmp_path / "models" / name, stdin="The boy sleeps.").stdout
