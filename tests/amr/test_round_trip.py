from collections import Counter

import penman
import pytest
from hypothesis import given

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import format_graph, read_graphs
from fairseq_amr.amr.restore import restore
from fairseq_amr.amr.symbols import whole_symbols
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.text.subwords import Subwords
from tests.amr.strategies import graphs
from tests.scoring.graphs import exact_smatch
from tests.support import CASES, MIRROR, SAMPLE, canonical, needs_corpora, trees

HARD_GRAPHS = [entry.tree for entry in read_graphs(CASES / "graphs.amr")]


def learn(training, scheme, whole_roles=False):
    sequences = [linearize(tree, scheme) for tree in training]
    return Subwords.train(sequences, 2000, whole_symbols(sequences, whole_roles, limit=100))


@pytest.fixture(scope="module", params=[False, True], ids=["split roles", "whole roles"])
def subwords(request):
    return learn([entry.tree for entry in read_graphs(SAMPLE / "train.amr")], "pointer", request.param)


def round_trip(tree, scheme, subwords):
    sequence = subwords.decode(subwords.encode(linearize(tree, scheme)))
    (restored,) = trees(format_graph(restore(sequence, scheme)))
    return restored


def without_wiki(node):
    variable, branches = node
    return variable, [
        (r, without_wiki(to) if isinstance(to, tuple) else to) for r, to in branches if r != ":wiki"
    ]


def labels(tree):
    """Every role, with its value if that is a constant."""
    variables = {variable for variable, _ in tree.nodes()}
    return Counter(
        (role, None if isinstance(to, tuple) or to in variables else to)
        for _, branches in tree.nodes()
        for role, to in branches[1:]
        if role != ":wiki"
    )


@given(tree=graphs())
def test_pointer_scheme_restores_any_graph_exactly(subwords, tree):
    restored = round_trip(tree, "pointer", subwords)
    assert canonical(restored) == canonical(tree)
    assert restored.metadata == {}


@given(tree=graphs())
def test_paper_scheme_keeps_every_concept_and_constant(subwords, tree):
    restored = round_trip(tree, "paper", subwords)
    assert set(labels(restored)) == set(labels(tree))
    assert {b[0][1] for _, b in restored.nodes()} == {b[0][1] for _, b in tree.nodes()}


@pytest.mark.parametrize("tree", HARD_GRAPHS, ids=lambda tree: tree.metadata["id"])
def test_hard_graphs_survive_both_schemes(subwords, tree):
    assert canonical(round_trip(tree, "pointer", subwords)) == canonical(tree)
    restored = round_trip(tree, "paper", subwords)
    assert labels(restored) == labels(tree)
    assert restored.metadata == {}


def test_paper_scheme_has_no_variables_or_links_and_repeats_a_shared_concept():
    tree = penman.parse('(w / want-01 :ARG0 (g / girl :wiki "A") :ARG1 (s / sleep-01 :ARG0 g))')
    assert linearize(tree, "paper") == "( want-01 :ARG0 ( girl ) :ARG1 ( sleep-01 :ARG0 ( girl ) ) )"
    assert canonical(restore(linearize(tree, "paper"), "paper")) == canonical(
        penman.Tree(without_wiki(tree.node))
    )


def gold(name, split=None):
    return [example.target for example in open_source(name, MIRROR) if split in (None, example.split)]


@needs_corpora
@pytest.mark.parametrize(
    "source",
    [
        *("little-prince", "little-prince-1.6", "bio", "qald9", "wiser", "scout"),
        f"penman:{MIRROR}/amr/scout_amr/Dialogue-AMR-all.txt",
        f"penman:{MIRROR}/amr/bio_amr/alignment-release-dev-bio.txt.xz",
        f"penman:{MIRROR}/amr/bio_amr/alignment-release-test-bio.txt.xz",
        f"penman:{MIRROR}/amr/parseval_little_prince/tgt.test.amr",
    ],
    ids=lambda source: source.rpartition("/")[2],
)
def test_pointer_scheme_scores_100_on_gold_corpora(source):
    corpus = gold(source)
    subwords = learn(corpus[:200], "pointer")
    for tree in corpus:
        restored = round_trip(tree, "pointer", subwords)
        assert canonical(restored) == canonical(tree) or exact_smatch(tree, restored).f1 == 1, penman.format(
            tree
        )


@needs_corpora
@pytest.mark.parametrize(
    ("name", "split", "original_scripts"), [("little-prince", None, 98.7), ("bio", "test", 98.0)]
)
def test_paper_scheme_beats_the_original_scripts(name, split, original_scripts):
    subwords = learn(gold(name, "train"), "paper")
    counts = Counts(0, 0, 0)
    for tree in gold(name, split):
        counts += exact_smatch(penman.Tree(without_wiki(tree.node)), round_trip(tree, "paper", subwords))
    print(f"{name}: {100 * counts.f1:.2f}")
    assert round(100 * counts.f1, 1) > original_scripts
