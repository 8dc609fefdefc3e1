import penman
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.drawing.amr import TOP
from fairseq_amr.drawing.differences import amr_differences, ucca_differences
from fairseq_amr.scoring.ucca.edges import ucca_counts
from fairseq_amr.ucca.graph import Edge
from tests.amr.strategies import graphs
from tests.drawing.pictures import long_ucca
from tests.scoring.graphs import exact_smatch
from tests.ucca.graphs import random_graph


@settings(max_examples=80)
@given(graphs(), graphs())
def test_the_marks_are_the_triples_that_exact_smatch_loses(gold, predicted):
    missed, extra, counts = amr_differences(gold, predicted)
    assert counts == exact_smatch(gold, predicted)
    assert (len(missed), len(extra)) == (counts.gold - counts.matched, counts.predicted - counts.matched)


def test_inversion_case_and_variable_names_are_no_differences():
    gold = penman.parse('(s / sing-01 :ARG0 (b / boy :mod (t / tall) :name "Al"))')
    predicted = penman.parse("(x / Boy :name al :ARG0-of (y / sing-01) :domain-of (z / tall))")
    assert amr_differences(gold, predicted)[:2] == ({TOP}, {TOP})


def test_a_moved_function_word_is_no_difference_but_a_wrong_category_is():
    gold, predicted = long_ucca(), long_ucca()
    scene, master = predicted.units[3], predicted.units[4]
    scene.edges.append(master.edges.pop(0))
    assert scene.edges[-1].category == "F"
    assert ucca_differences(gold, predicted) == (set(), set())
    right, scene.edges[0] = scene.edges[0], Edge(4, ("D",))
    assert ucca_differences(gold, predicted) == ({(3, right)}, {(3, scene.edges[0])})
    counts = ucca_counts(gold, predicted)["primary"]
    assert counts.matched == counts.gold - 1


def test_a_missing_remote_edge_is_marked_without_its_primary_one():
    gold, predicted = long_ucca(), long_ucca()
    for unit in predicted.units.values():
        unit.edges = unit.primary_edges
    assert ucca_differences(gold, predicted) == ({arc for arc in gold.edges() if arc[1].remote}, set())


@settings(max_examples=60)
@given(st.integers(0, 10_000))
def test_a_ucca_graph_does_not_differ_from_itself(seed):
    assert ucca_differences(random_graph(seed), random_graph(seed)) == (set(), set())
