import json
import re
import sys

import pytest

from fairseq_amr.amr.notation import SCHEMES
from tests.support import ROOT, cli, run, trees

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *(ROOT / "fairseq_amr").rglob("*.md")]


def first_block(page):
    return re.search(r"```\w*\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    for path, anchor in links:
        text = (page.parent / path if path else page).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings),
        ]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_sequences_shown_are_the_ones_written(scheme):
    sequence = cli("linearize", "-", "--scheme", scheme, stdin=first_block("formats.md")).stdout.strip()
    assert f"| `{scheme}` | `{sequence}` |" in (ROOT / "docs/formats.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "code"),
    re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/parsing.md").read_text("utf-8"), re.DOTALL),
    ids=lambda text: text.split()[0],
)
def test_the_parsing_examples_run(tmp_path, language, code):
    if "import spacy" in code:
        pytest.importorskip("spacy", reason="the extra `spacy` is not installed")
    command = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"]}[language]
    assert "/ sleep-01" in run(*command, code, cwd=tmp_path).stdout


@pytest.mark.slow
def test_the_tutorial_runs_and_improves_the_model(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL)
    run("bash", "-euc", "".join(blocks), cwd=tmp_path)
    assert len(trees((tmp_path / "story.amr").read_text("utf-8"))) == 2
    files = "adapt/data/amr/test.amr", "adapt/parses/test-original.amr", "after.amr"
    scores = cli("compare", *files, "--json", cwd=tmp_path).stdout
    assert json.loads(scores)["smatch"]["difference"] > 0


@pytest.mark.slow
def test_the_training_example_runs(tmp_path):
    output = run("bash", "-euc", first_block("training.md"), cwd=tmp_path).stdout
    (graph,) = trees(output[output.rindex("# ::snt") :])
    assert graph.metadata == {"snt": "The girl reads a book."}


@pytest.mark.slow
def test_the_ucca_example_runs(tmp_path):
    output = run("bash", "-euc", first_block("ucca-parser.md"), cwd=tmp_path).stdout
    assert json.loads(output.splitlines()[-1])["input"] == "Anna sings and takes the book ."
