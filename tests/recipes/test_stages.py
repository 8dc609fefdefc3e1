from concurrent.futures import ThreadPoolExecutor

from tests.support import ROOT, run

RECIPE = """
set -euo pipefail
ALL_ROWS=(1) OWN_OPTIONS=()
source "$1/recipes/lib/recipe.sh"
parse_options --work "$2"
stage count bash -c 'echo ran >>"$0"; sleep 1; test -e "$1"' '{out}/runs' "$2/may-pass"
"""


def recipe(work, **options):
    return run("bash", "-c", RECIPE, "recipe", ROOT, work, **options)


def runs(work):
    (path,) = work.glob("stages/count-*/runs")
    return path.read_text().count("ran")


def test_recipes_side_by_side_run_a_shared_stage_once(tmp_path):
    (tmp_path / "may-pass").touch()
    with ThreadPoolExecutor() as pool:
        list(pool.map(recipe, [tmp_path] * 3))
    assert runs(tmp_path) == 1


def test_a_failed_stage_is_free_for_the_next_run(tmp_path):
    assert "stage count failed" in recipe(tmp_path, check=False).stderr
    (tmp_path / "may-pass").touch()
    assert "waiting" not in recipe(tmp_path).stderr
    assert runs(tmp_path) == 2
