import penman
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.amr.multi_sentence import join_sentences
from fairseq_amr.amr.penman_io import format_graph
from fairseq_amr.amr.restore import restore
from tests.amr.strategies import sequences
from tests.support import assert_valid, canonical


def test_each_graph_keeps_its_own_nodes_and_constants():
    first = penman.parse("# ::warnings name\n(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))")
    second = penman.parse(
        "# ::status repaired\n# ::repairs brackets\n# ::warnings number name\n(b / bar :mod g)"
    )
    whole = join_sentences([first, second])
    assert canonical(whole) == canonical(
        penman.parse(
            "(m / multi-sentence :snt1 (w / want-01 :ARG0 (b / boy) :ARG1 (x / go-02 :ARG0 b))"
            " :snt2 (b2 / bar :mod g))"
        )
    )
    assert whole.metadata == {"status": "repaired", "repairs": "brackets", "warnings": "name number"}


def test_a_part_of_several_sentences_is_not_nested():
    both = penman.parse("(m / multi-sentence :snt1 (a / ant) :snt2 (b / bee))")
    expected = penman.parse("(m / multi-sentence :snt1 (a / ant) :snt2 (b / bee) :snt3 (c / cat))")
    assert join_sentences([both, penman.parse("(c / cat)")]) == expected


@given(st.lists(sequences, min_size=2, max_size=3))
def test_any_graphs_join_into_a_valid_one_with_all_their_concepts(lines):
    def concepts(tree):
        return [branches[0][1] for _, branches in tree.nodes() if branches[0][1] != "multi-sentence"]

    graphs = [restore(line, "pointer") for line in lines]
    whole = join_sentences(graphs)
    assert_valid(format_graph(whole))
    assert concepts(whole) == [concept for graph in graphs for concept in concepts(graph)]
