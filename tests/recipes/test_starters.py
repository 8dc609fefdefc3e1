import json
import re
import shutil

import pytest

from tests.support import ROOT, cli, refusal, run

AMR_RECIPE = ROOT / "recipes/starters/amr-en.sh"
STARTERS = ROOT / "fairseq_amr/starters"


def test_a_teachers_new_weights_label_afresh(tmp_path):
    def stages():
        commands = run(AMR_RECIPE, "--dry-run", "--teacher", tmp_path).stdout
        return dict(re.findall(r"stages/([a-z-]+)-([0-9a-f]{8})", commands))

    shutil.copy(STARTERS / "amr-en/model.json", tmp_path)
    (tmp_path / "weights").write_text("old")
    old = stages()
    (tmp_path / "weights").write_text("new")
    kept = {name for name, checksum in stages().items() if old[name] == checksum}
    assert kept == {"first-data", "first-pretraining"}


def test_without_a_teacher_the_recipe_names_the_one_that_trains_it(tmp_path):
    assert "bart.sh --rows more" in refusal(run(AMR_RECIPE, "--work", tmp_path, check=False))


@pytest.mark.parametrize("name", ["absent", ".", "ucca-en"])
def test_a_teacher_that_is_no_amr_model_is_refused_before_any_stage(name):
    result = run(AMR_RECIPE, "--dry-run", "--teacher", STARTERS / name, check=False)
    assert "exported AMR model" in refusal(result)
    assert not result.stdout


def test_a_teacher_with_a_starters_name_is_the_folder():
    assert "--model ./amr-en " in run(AMR_RECIPE, "--dry-run", "--teacher", "amr-en", cwd=STARTERS).stdout


@pytest.mark.slow
@pytest.mark.parametrize(("name", "expected"), [("amr-en", "/ sleep-01"), ("ucca-en", '"label": "A"')])
def test_a_starter_recipe_leaves_a_scored_model_at_smoke(tmp_path, name, expected):
    run(ROOT / f"recipes/starters/{name}.sh", "--scale", "smoke", "--work", tmp_path)
    rows = json.loads((tmp_path / f"results/starter-{name}.json").read_text())["rows"]
    assert rows
    assert all(row["measured"] != "not run" for row in rows)
    assert expected in cli("parse", "--model", tmp_path / "models" / name, stdin="The boy sleeps.").stdout
    if name == "amr-en":
        (vetted,) = tmp_path.glob("stages/vetted-*/vetted.amr")
        assert vetted.read_text().count("# ::snt") > 10
