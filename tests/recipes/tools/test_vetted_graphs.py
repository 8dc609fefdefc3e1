import sys

import penman
import pytest

from fairseq_amr import score
from tests.support import ROOT, run, trees

KNOWN = """
(l / like-01 :ARG0 (d / dog :poss (i / i))
    :ARG1 (c / come-01 :ARG1 (p / person :name (n / name :op1 "Ada"))))
"""
KEPT = {
    "The dog likes me.": (
        "(l / likes-01 :ARG0 (d / dog) :ARG1 (i / i))",
        "(l / like-01 :ARG0 (d / dog) :ARG1 (i / i))",
    ),
    "They came.": ("(c / came-01 :ARG1 (t / they))", "(c / come-01 :ARG1 (t / they))"),
    "The wombat came.": ("(c / come-01 :ARG1 (w / wombat))",) * 2,
    "My dog and the big wombat came.": (
        "(c / come-01 :ARG1 (a / and :op1 (d / dog :poss (i / i)) :op2 (w / wombat)))",
    )
    * 2,
    "She came.": ("(c / come-01 :ARG1 (s / she))",) * 2,
}
DROPPED = {
    "A dog came.": "(c / come-01 :ARG1 (d / dog) :ARG4 (c2 / come-01))",
    "The big dog came.": "(c / come-01 :ARG1 (d / dog))",
    "The dog likes us.": "(l / like-01 :ARG0 (d / dog))",
    "The wombats came.": "(c / come-01 :ARG1 (w / wombatsy))",
    "I came.": "# ::repairs missing-role\n(c / come-01 :mod (i / i))",
    "We came.": "(c / come-01 :ARG0 (w / we) :ARG1 w)",
}


@pytest.fixture(scope="module")
def vetted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vetting")
    labels = {text: label for text, (label, _) in KEPT.items()} | DROPPED
    (folder / "labels.amr").write_text("".join(f"# ::snt {text}\n{labels[text]}\n\n" for text in labels))
    (folder / "known.amr").write_text(f"# ::snt My dogs like Ada to come.{KNOWN}\n" * 2)
    files = "labels.amr", "vetted.amr", "penman:known.amr"
    run(sys.executable, ROOT / "recipes/tools/vetted_graphs.py", *files, cwd=folder)
    graphs = trees((folder / "vetted.amr").read_text())
    return {tree.metadata["snt"]: penman.interpret(tree) for tree in graphs}


def is_same(graph, expected):
    return score([penman.decode(expected)], [graph], metrics="smatch")["smatch"].f1 == 1


@pytest.mark.parametrize("text", KEPT)
def test_a_graph_that_accounts_for_its_sentence_is_kept_with_lemmas(vetted, text):
    assert is_same(vetted[text], KEPT[text][1])


def test_a_graph_that_drops_repeats_or_invents_is_left_out(vetted):
    assert not vetted.keys() & DROPPED.keys()


def test_a_pronoun_is_repeated_as_a_name(vetted):
    (text,) = vetted.keys() - KEPT.keys()
    name = text.removesuffix(" came.")
    assert is_same(vetted[text], f'(c / come-01 :ARG1 (p / person :name (n / name :op1 "{name}")))')


def test_a_test_sentence_is_not_repeated_in_disguise(tmp_path):
    label = f"# ::snt She came.\n{KEPT['She came.'][0]}\n"
    known = f"# ::snt My dogs like Ada to come.{KNOWN}\n" * 2
    for split, graphs in {"training": known, "dev": known, "test": label}.items():
        (tmp_path / split).mkdir()
        (tmp_path / split / "graphs.txt").write_text(graphs)
    (tmp_path / "labels.amr").write_text(label)
    run(
        sys.executable,
        ROOT / "recipes/tools/vetted_graphs.py",
        "labels.amr",
        "vetted.amr",
        "ldc:.",
        cwd=tmp_path,
    )
    assert [tree.metadata["snt"] for tree in trees((tmp_path / "vetted.amr").read_text())] == ["She came."]
