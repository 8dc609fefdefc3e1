from collections import Counter

import pytest

from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.ucca.edges import ucca_counts
from fairseq_amr.ucca.checks import check
from fairseq_amr.ucca.formats.brackets import format_tree, parse_trees
from fairseq_amr.ucca.graph_to_tree.conversion import to_tree
from tests.support import CASES, cli, needs_corpora
from tests.ucca.graphs import corpus, random_graph


def through_tree(graph, lossless=False):
    (restored,) = parse_trees(("tree", line) for line in format_tree(graph, lossless).splitlines())
    return restored


def shape(graph, id=1):
    """The primary edges' first categories and the tokens, less units that hold none."""
    unit = graph.units[id]
    children = [(edge.category, shape(graph, edge.child)) for edge in unit.primary_edges]
    return frozenset([*unit.tokens, *(child for child in children if child[1])])


def test_convert_marks_remote_and_moved_units_and_counts_what_it_leaves_out():
    result = cli("convert", CASES / "ucca.mrp", "--to", "tree")
    assert result.stdout.splitlines() == [
        "# ::id s9",
        "(ROOT (H (A-remote Anna) (P came)) (L and) (H (P ate)) (U .))",
        "# ::id s10",
        "(ROOT (H (A Ben) (P gave (A-ancestor it) up)))",
    ]
    assert result.stderr.splitlines() == [
        "left out: 1 remote edges, 1 implicit units, 1 further categories",
        "moves that closed gaps: ancestor 1: 1",
    ]


def test_a_moved_unit_goes_back_up_unless_it_is_an_only_child():
    moved, alone = parse_trees([("", "(ROOT (P gave (A-ancestor it) up)) (ROOT (H (A-ancestor it)))")])
    assert shape(moved) == {("P", frozenset([0, 2])), ("A", frozenset([1]))}
    assert shape(alone) == {("H", frozenset([("A", frozenset([0]))]))}


def test_a_graph_without_gaps_keeps_its_primary_edges():
    for seed in range(300):
        graph = random_graph(seed, gaps=False)
        assert shape(through_tree(graph)) == shape(graph)


def test_any_graph_comes_back_valid_with_its_id_tokens_and_categories():
    for seed in range(300):
        graph = random_graph(seed)
        restored = check(through_tree(graph), lambda id: ("", ""))
        assert (restored.id, restored.tokens) == (graph.id, graph.tokens)
        kept = [e for unit in graph.units.values() for e in unit.primary_edges if shape(graph, e.child)]
        assert Counter(e.category for _, e in restored.edges()) == Counter(e.category for e in kept)


def test_convert_writes_a_unit_with_gaps_in_parts():
    result = cli("convert", CASES / "ucca.mrp", "--to", "tree", "--discontinuity", "Lossless")
    assert result.stdout.splitlines()[3] == "(ROOT (H (A Ben) (P gave) (A it) (P-continued up)))"
    assert "moves" not in result.stderr


def test_a_part_counts_back_to_its_unit_or_else_is_a_unit():
    (graph,) = parse_trees([("", "(ROOT (A a) (A b) (A-CONTINUED2 c) (P-continued d))")])
    assert shape(graph) == {("A", frozenset([0, 2])), ("A", frozenset([1])), ("P", frozenset([3]))}


def test_the_lossless_tree_keeps_the_primary_edges_of_any_graph():
    for seed in range(1000):
        graph = random_graph(seed)
        restored = check(through_tree(graph, lossless=True), lambda id: ("", ""))
        assert (shape(restored), restored.tokens) == (shape(graph), graph.tokens)


@needs_corpora
@pytest.mark.slow
@pytest.mark.parametrize("name", ["de-20k", "fr-20k", "en-20k", "en-wiki", "en-ewt"])
def test_the_lossless_round_trip_is_exact_on_the_corpora(name):
    total = Counts()
    for graph in corpus(name):
        restored = through_tree(graph, lossless=True)
        assert shape(restored) == shape(graph), graph.id
        total += ucca_counts(graph, restored)["primary"]
    # The scorer first normalises both graphs, in a way that an implicit unit can change.
    print(f"{name}: {total}")
    assert round(100 * total.f1, 2) == 100


@needs_corpora
@pytest.mark.parametrize(
    ("name", "split", "authors"),
    [
        ("de-20k", "dev", 99.68),
        ("fr-20k", "dev", 99.85),
        ("en-20k", "test", 99.93),
        ("en-wiki", "dev", 99.86),
    ],
)
def test_the_round_trip_does_as_well_as_the_authors_code(name, split, authors):
    counts = (ucca_counts(graph, through_tree(graph))["primary"] for graph in corpus(name, split))
    score = 100 * sum(counts, Counts()).f1
    print(f"{name} {split}: {score:.2f}")
    assert round(score, 2) >= authors


@needs_corpora
@pytest.mark.slow
def test_the_moves_on_english_wiki_are_near_those_of_table_1():
    moves = Counter()
    for graph in corpus("en-wiki", "train"):
        to_tree(graph, moves)
    published = {1: 1460, 2: 96, 3: 21, 0: 16}
    assert moves.keys() == published.keys()
    assert all(abs(moves[kind] - count) <= 4 for kind, count in published.items())
