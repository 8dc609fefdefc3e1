import json
import sys

import pytest

from fairseq_amr.amr.checks import failed_checks
from tests.support import ROOT, SAMPLE, assert_valid, cli, refusal, run, trees

RECIPE = ROOT / "recipes/starters/amr-en.sh"
TOOLS = ROOT / "recipes/tools"
LONG = "The old man who lives next to the school gave the girl a book."
LABELLED = {
    "A dog sleeps.": '(s / sleep-01 :ARG0 (d / dog :wiki "Dog"))',
    "a dog sleeps": "(s / sleep-01 :ARG0 (d / dog))",
    LONG: "(g / give-01 :ARG0 (m / man :mod (o / old)) :ARG1 (b / book))",
    "No dog sleeps.": "(s / sleep-01 :ARG0 (d / dog))",
    "Two dogs sleep.": "(s / sleep-01 :ARG0 (d / dog :quant 3))",
    "Dogs and cats sleep.": "(s / sleep-01 :ARG0 (d / dog) :ARG0 (c / cat))",
    "Cats sleep.": "(s / sleep-01 :ARG0 (c / cat))",
}
TO_CHANGE = {
    "Martha paid $30.": '(p / pay-01 :ARG0 (p2 / person :name (n / name :op1 "Martha"))'
    " :ARG1 (m / monetary-quantity :quant 30 :unit (d / dollar)))",
    "The girl sings.": "(s / sing-01 :ARG0 (g / girl))",
    "Call me.": "(c / call-02 :mode imperative :ARG0 (y / you) :ARG1 (i / i))",
}


def saved(graphs, path):
    path.write_text("".join(f"# ::snt {text}\n{graph}\n\n" for text, graph in graphs.items()), "utf-8")
    return path


def test_vetting_keeps_one_sound_graph_for_each_sentence_that_is_not_held_out(tmp_path):
    (tmp_path / "dev.txt").write_text("CATS SLEEP\n")
    flags = "--held-out", tmp_path / "dev.txt", "-o", tmp_path / "out"
    result = run(sys.executable, TOOLS / "vet_graphs.py", saved(LABELLED, tmp_path / "in.amr"), *flags)
    tidy, other = ((tmp_path / "out" / name).read_text() for name in ("tidy.amr", "other.amr"))
    assert [tree.metadata["snt"] for tree in trees(tidy + other)] == [LONG, "A dog sleeps."]
    assert ":wiki" not in other
    assert (
        "kept 2 graphs; left out: 1 repeated, 1 negation, 1 number, 1 ill formed, 1 held out" in result.stderr
    )


def test_substitution_changes_a_sentence_and_its_graph_alike(tmp_path):
    (tmp_path / "names.txt").write_text("We met Zo\u00eb and Quill.\n", "utf-8")
    flags = "--names-from", tmp_path / "names.txt", "--pairs", 200, "-o", tmp_path / "out.amr"
    run(sys.executable, TOOLS / "substitute_graphs.py", saved(TO_CHANGE, tmp_path / "in.amr"), *flags)
    text = (tmp_path / "out.amr").read_text("utf-8")
    for made in "/ euro", "/ date-entity", '"Quill"', "/ phone-number-entity", '"MARTHA"', "The Girl Sings.":
        assert made in text
    for graph in text.strip().split("\n\n"):
        assert_valid(graph)
    assert not any(failed_checks(tree, tree.metadata["snt"]) for tree in trees(text))


def test_the_social_set_is_needed_and_is_never_a_target():
    assert "give --social FILE" in refusal(run(RECIPE, "--dry-run", check=False))
    commands = run(RECIPE, "--dry-run", "--social", SAMPLE / "train.amr", "--precision", "int8").stdout
    (preparation,) = (line for line in commands.splitlines() if line.startswith("fairseq-amr prepare"))
    texts = [word for word in preparation.split() if word.startswith(("text=", "retold="))]
    assert any("vetted-edited" in source for source in texts)
    assert not any("vetted-social" in source for source in texts)
    assert commands.count("--int8-products") == 2


@pytest.mark.slow
def test_the_recipe_leaves_a_model_that_parses_and_generates_at_smoke(tmp_path):
    pytest.importorskip("transformers")
    run(RECIPE, "--scale", "smoke", "--work", tmp_path / "work")
    rows = json.loads((tmp_path / "work/results/starter-amr-en.json").read_text())["rows"]
    assert [row["measured"]["amr"]["smatch"]["f1"] > 0.1 for row in rows] == [True] * 2
    model = "--model", tmp_path / "work/models/amr-en"
    graph = cli("parse", *model, stdin="The boy sleeps.").stdout
    assert cli("generate", *model, stdin=graph).stdout.strip()
