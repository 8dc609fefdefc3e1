import json
import sys

import pytest
from kept import keep_rows
from table import collect, markdown, read_layout

from tests.support import ROOT, refusal, run


def written(folder, row, f1, *flags, table="figure5", **options):
    """The recipes' command, with one row that was run."""
    folder.mkdir(exist_ok=True)
    (folder / "done").write_text(f"1 commit-{row}")
    score = {"f1": f1, "interval": [f1 - 0.1, f1 + 0.1], "signature": f"scorer:{row}|wiki:no"}
    score |= {"precision": f1, "recall": f1}
    layout = ROOT / f"recipes/amr/{table}.json"
    columns = json.loads(layout.read_text())["columns"]
    (folder / "scores.json").write_text(json.dumps({"smatch": score}))
    scores = [word for name in columns for word in ("--scores", row, name, folder / "scores.json")]
    shared = "--data", "gold `a`  b", "--scale", "open", "--seed", 1, "--trained", row, folder, *scores
    return run(
        sys.executable,
        ROOT / "recipes/tools/write_table.py",
        layout,
        *shared,
        *flags,
        "-o",
        folder,
        **options,
    )


@pytest.fixture
def earlier(tmp_path):
    written(tmp_path / "earlier", "syntax-20", 0.4)
    return tmp_path / "earlier/amr-figure5.json"


def test_rows_of_two_runs_make_one_table_and_one_plot(earlier, tmp_path):
    page = written(tmp_path / "later", "mt-40", 0.5, "--keep", earlier.parent).stdout
    assert "| SynPar, 20% | 40.0 (30.0 to 50.0) | 40.0 (30.0 to 50.0) | commit-syntax-20 |" in page
    assert "| MT, 40% | 50.0 (40.0 to 60.0) | 50.0 (40.0 to 60.0) | commit-mt-40 |" in page
    assert page.count("scorer:syntax-20|wiki:no") == page.count("scorer:mt-40|wiki:no") == 2
    assert ">SynPar<" in (tmp_path / "later/amr-figure5.svg").read_text()
    earlier.with_suffix(".md").unlink()
    earlier.write_text(earlier.read_text(), "utf-8-sig", newline="\r\n")
    assert written(tmp_path / "later", "mt-40", 0.5, "--keep", earlier.parent).stdout == page


def test_a_kept_row_keeps_its_own_precision(earlier, tmp_path):
    written(tmp_path / "later", "mt-40", 0.5, "--keep", earlier.parent, "--precision", "bf16")
    page = written(tmp_path / "last", "mt-20", 0.5, "--keep", tmp_path / "later").stdout
    for cell in "commit-syntax-20", "commit-mt-40, in bf16", "commit-mt-20":
        assert f"| {cell} |" in page


def test_a_figure_of_another_scorer_is_not_kept_under_this_ones_name(earlier, tmp_path):
    earlier.write_text(earlier.read_text().replace("amr-evaluation", "official"))
    result = written(tmp_path / "later", "mt-40", 0.5, "--keep", earlier.parent)
    assert "used another scorer" in result.stderr
    row = "| SynPar, 20% | 40.0 (30.0 to 50.0) | not run | commit-syntax-20 |"
    assert row in result.stdout
    assert row in written(tmp_path / "last", "mt-20", 0.5, "--keep", tmp_path / "later").stdout


def test_a_row_that_was_run_again_replaces_the_earlier_one(earlier, tmp_path):
    page = written(tmp_path / "later", "syntax-20", 0.7, "--keep", earlier.parent).stdout
    assert "| SynPar, 20% | 70.0" in page
    assert "40.0" not in page


@pytest.mark.parametrize(("gold", "kept"), [("gold `a`  b", True), ("gold `a`  b; dev other", False)])
def test_a_row_comes_from_table_2_if_only_the_tables_own_corpus_differs(tmp_path, gold, kept):
    written(tmp_path / "earlier", "3", 0.4, table="table2")
    flags = "--keep", tmp_path / "earlier", "--data", f"{gold}; mt-fr french"
    result = written(tmp_path / "later", "4", 0.5, *flags, table="table7")
    assert "| 1. German, vanilla | not run" in result.stdout
    assert ("| 2. German, MTL | 40.0 (30.0 to 50.0) | 40.0 |" in result.stdout) == kept
    assert ("amr-table2.json: its data is" in result.stderr) != kept


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"seed": 1', '"seed": 2', "its seed is 2, and this run's is 1"),
        ('"open"', '"smoke"', "its scale is smoke"),
        ("gold", "silver", "its data is"),
        ('": {\n    "test"', '": "not run", "x": {"test"', "row 'syntax-20' holds no score"),
        ('"syntax-20"', '"other"', "figure5.json: the table has no row 'other'"),
        ('"f1": 0.4', '"f1": "0.4"', "figure5.json: is damaged"),
        ('"rows": [', '"rows": ', "figure5.json: cannot be read as JSON"),
    ],
)
def test_a_table_that_does_not_match_is_refused(earlier, tmp_path, old, new, message):
    earlier.write_text(earlier.read_text().replace(old, new))
    assert message in refusal(
        written(tmp_path / "later", "mt-40", 0.5, "--keep", earlier.parent, check=False)
    )
    assert not (tmp_path / "later/amr-figure5.md").exists()


LAYOUTS = {path: json.loads(path.read_text()) for path in sorted(ROOT.glob("recipes/*/*.json"))}
PUBLISHED = [path for path, own in LAYOUTS.items() if (ROOT / f"docs/results/{own['name']}.md").exists()]


@pytest.mark.parametrize("path", PUBLISHED, ids=lambda path: LAYOUTS[path]["name"])
def test_the_json_in_the_docs_gives_the_table_beside_it(path):
    def figures(page):
        return [line for line in page.split("\n") if line.startswith(("|", "- "))]

    folder = ROOT / "docs/results"
    stored = json.loads((folder / f"{LAYOUTS[path]['name']}.json").read_text())
    layout = read_layout(path, [row["name"] for row in stored["rows"]])
    results = stored | {"rows": collect(layout, {}, {})}
    keep_rows(folder, layout, path.parent, results)
    shown = layout | {"columns": stored["columns"]}
    assert figures(markdown(shown, results)) == figures((folder / f"{layout['name']}.md").read_text())
