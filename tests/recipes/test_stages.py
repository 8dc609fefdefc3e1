import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from tests.support import ROOT, run

START = """
set -euo pipefail
ALL_ROWS=(1) OWN_OPTIONS=()
source "$1/recipes/lib/recipe.sh"
"""
COUNT = """
parse_options --work "$2"
stage count bash -c 'echo ran >>"$0"; sleep 1; test -e "$1"' '{out}/runs' "$2/may-pass"
"""


def recipe(work, **options):
    return run("bash", "-c", START + COUNT, "recipe", ROOT, work, **options)


def runs(work):
    (path,) = work.glob("stages/count-*/runs")
    return path.read_text().count("ran")


def test_recipes_side_by_side_run_a_shared_stage_once(tmp_path):
    (tmp_path / "may-pass").touch()
    with ThreadPoolExecutor() as pool:
        list(pool.map(recipe, [tmp_path] * 3))
    assert runs(tmp_path) == 1


def test_a_stage_reruns_when_its_helper_or_the_release_changes(tmp_path):
    shutil.copytree(ROOT / "recipes", tmp_path / "recipes")
    (tmp_path / "fairseq_amr").mkdir()
    shutil.copy(ROOT / "fairseq_amr/version.py", tmp_path / "fairseq_amr")
    (tmp_path / "recipes/tools/inner.py").write_text("import outer\n")
    (tmp_path / "recipes/tools/outer.py").write_text("import sys\n\nfrom inner import name\n")
    stages = 'stage plain ls {out}; stage helped python3 "$1/recipes/tools/outer.py" {out}'
    script = f'{START}parse_options --dry-run; {stages}; stage later ls "$STAGE" {{out}}'

    def folders():
        output = run("bash", "-c", script, "recipe", tmp_path, cold=True).stdout
        return set(re.findall(r"stages/(\w+)-(\w+)", output))

    for file, rerun in (
        ("recipes/tools/table.py", set()),
        ("recipes/tools/outer.py", {"helped", "later"}),
        ("recipes/tools/inner.py", {"helped", "later"}),
        ("fairseq_amr/version.py", {"plain", "helped", "later"}),
    ):
        before = folders()
        (tmp_path / file).write_text((tmp_path / file).read_text() + '__version__ = "99"\n')
        assert {name for name, _ in folders() - before} == rerun


def test_a_failed_stage_is_free_for_the_next_run(tmp_path):
    assert "stage count failed" in recipe(tmp_path, check=False).stderr
    (tmp_path / "may-pass").touch()
    assert "waiting" not in recipe(tmp_path).stderr
    assert runs(tmp_path) == 2
