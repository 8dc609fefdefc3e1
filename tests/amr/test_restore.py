from collections import Counter

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.notation import SCHEMES
from fairseq_amr.amr.penman_io import format_graph
from fairseq_amr.amr.restore import restore
from fairseq_amr.amr.wiki import link_table, links, wikify
from tests.amr.strategies import sequences
from tests.support import assert_valid, trees


@settings(max_examples=1000)
@given(sequences, st.sampled_from(SCHEMES))
def test_any_text_gives_one_valid_graph(sequence, scheme):
    text = format_graph(wikify(restore(sequence, scheme), {"dog": 'a "link"'}))
    assert_valid(text)
    assert len(trees(text)) == 1


@pytest.mark.parametrize(
    ("sequence", "graph", "repairs"),
    [
        ("( <p1> see-01 :ARG0 <p9> )", "(s / see-01)", "undefined-pointer"),
        ("( <p1> see-01 :ARG0 ( <p1> dog ) )", "(s / see-01 :ARG0 (d / dog))", "reused-pointer"),
        ("( <p1>see-01 :ARG0 ( <p2> dog :poss <p1> ) )", "(s / see-01 :ARG0 (d / dog :poss s))", "bad-label"),
        ("( <p1> see-01 :ARG0 ( dog ) )", "(s / see-01 :ARG0 (d / dog))", "missing-pointer"),
        (
            "( <p1> see-01 :ARG0 ( <p2> dog :ARG0-of <p1> ) )",
            "(s / see-01 :ARG0 (d / dog))",
            "repeated-branch",
        ),
    ],
)
def test_bad_pointers_are_repaired_and_named(sequence, graph, repairs):
    restored = restore(sequence, "pointer")
    assert restored.node == penman.parse(graph).node
    assert restored.metadata == {"status": "repaired", "repairs": repairs}


def test_runaway_nesting_keeps_its_nodes_within_the_depth_limit():
    (restored,) = trees(format_graph(restore("".join(f"( a{n} :mod " for n in range(5000)), "paper")))
    assert len(restored.nodes()) == 5000
    assert "too-deep" in restored.metadata["repairs"]


def test_a_name_gets_its_commonest_link_and_an_unknown_name_none():
    linked = '(c / city :wiki "{}" :name (n / name :op1 "San" :op2 "Remo"))'
    seen = [penman.parse(linked.format(link)) for link in ("Remo", "Sanremo", "Sanremo")]
    table = link_table(Counter(pair for tree in seen for pair in links(tree)))
    assert wikify(restore('( city :name ( name :op1 " San " :op2 " Remo " ) )', "paper"), table) == seen[1]
    oslo = restore('( city :name ( name :op1 " Oslo " ) )', "paper")
    assert wikify(oslo, table) == wikify(oslo, table | {"Oslo": "-"}) == oslo
    assert (":wiki", "-") in wikify(oslo, table, dash=True).node[1]


@pytest.mark.parametrize("guess", ["-", '"Oslo_Accords"'])
def test_the_table_has_the_last_word_over_a_link_that_a_model_wrote(guess):
    graph = penman.parse(f'(c / city :wiki {guess} :name (n / name :op1 "Oslo"))')
    assert list(links(wikify(graph, {"Oslo": "Oslo"}))) == [("Oslo", "Oslo")]
    assert not list(links(wikify(graph, {"Bergen": "Bergen"})))
