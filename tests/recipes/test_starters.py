import json
import re
import shutil

import pytest

from tests.support import ROOT, cli, refusal, run

AMR_RECIPE = ROOT / "recipes/starters/amr-en.sh"
STARTERS = ROOT / "fairseq_amr/starters"


def test_a_teacher_takes_the_first_parsers_place_and_new_weights_label_afresh(tmp_path):
    def stages(*arguments):
        commands = run(AMR_RECIPE, "--dry-run", *arguments).stdout
        return dict(re.findall(r"stages/([a-z-]+)-([0-9a-f]{8})", commands))

    shutil.copy(STARTERS / "amr-en/model.json", tmp_path)
    (tmp_path / "weights").write_text("old")
    alone, taught = stages(), stages("--teacher", tmp_path)
    assert alone.keys() - taught.keys() == {"first-parser", "first-parser-export"}
    assert alone["first-pretraining"] == taught["first-pretraining"]
    (tmp_path / "weights").write_text("new")
    assert stages("--teacher", tmp_path)["silver-graphs"] != taught["silver-graphs"]


@pytest.mark.parametrize("name", ["absent", ".", "ucca-en"])
def test_a_teacher_that_is_no_amr_model_is_refused_before_any_stage(name):
    result = run(AMR_RECIPE, "--dry-run", "--teacher", STARTERS / name, check=False)
    assert "exported AMR model" in refusal(result)
    assert not result.stdout


def test_a_teacher_with_a_starters_name_is_the_folder():
    assert "--model ./amr-en " in run(AMR_RECIPE, "--dry-run", "--teacher", "amr-en", cwd=STARTERS).stdout


@pytest.mark.slow
def test_a_teachers_graphs_reach_the_student_at_smoke(tmp_path):
    run(AMR_RECIPE, "--scale", "smoke", "--work", tmp_path, "--teacher", STARTERS / "amr-en")
    (vetted,) = tmp_path.glob("stages/vetted-graphs-*/vetted.amr")
    assert vetted.read_text().count("# ::snt") > 10
    assert "/ sleep-01" in cli("parse", "--model", tmp_path / "models/amr-en", stdin="The boy sleeps.").stdout


@pytest.mark.slow
@pytest.mark.parametrize(("name", "expected"), [("amr-en", "/ sleep-01"), ("ucca-en", '"label": "A"')])
def test_a_starter_recipe_leaves_a_scored_model_at_smoke(tmp_path, name, expected):
    run(ROOT / f"recipes/starters/{name}.sh", "--scale", "smoke", "--work", tmp_path)
    rows = json.loads((tmp_path / f"results/starter-{name}.json").read_text())["rows"]
    assert rows
    assert all(row["measured"] != "not run" for row in rows)
    assert expected in cli("parse", "--model", tmp_path / "models" / name, stdin="The boy sleeps.").stdout
