"""The expected sequences and graphs are those that amrlib 0.8.1 and AMRBART's own code give."""

import penman
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.notation import SCHEMES
from fairseq_amr.amr.penman_io import format_graph, read_graphs
from fairseq_amr.amr.restore import restore, scheme_of
from fairseq_amr.scoring.smatch.matching import EXACT, match
from fairseq_amr.scoring.smatch.triples import triples_of
from tests.amr.strategies import graphs
from tests.support import CASES, SAMPLE, assert_valid, canonical, cli, trees


@settings(max_examples=60)
@given(graphs())
def test_amrbart_keeps_the_whole_graph(graph):
    restored = restore(linearize(graph, "amrbart"), "amrbart")
    assert (canonical(restored), restored.metadata) == (canonical(graph), {})


@settings(max_examples=60)
@given(graphs())
def test_amrlib_keeps_the_triples_that_it_can_spell(graph):
    for _, branches in graph.nodes():
        # amrlib takes these concepts for constants, these constants for nodes, and inverts :consist-of.
        branches[0] = (
            "/",
            {"7": "seven", "-": "dash", "imperative": "order"}.get(branches[0][1], branches[0][1]),
        )
        branches[1:] = [
            (role.replace(":consist", ":part"), to) for role, to in branches[1:] if to not in ("d", "<p2>")
        ]
    assume(len(graph.nodes()) > 1)
    restored = restore(linearize(graph, "amrlib"), "amrlib")
    gold, found = triples_of(graph), triples_of(restored)
    assert match(gold, found, EXACT).counts.matched == len(gold) == len(found)
    assert not restored.metadata


@pytest.mark.parametrize(
    ("graph", "sequence"),
    [
        (
            "(s / see-01 :ARG0 q :ARG1 (p / person :poss (q / person :quant 2)))",
            "( see-01 :ARG0 ( person_1 :quant 2 ) :ARG1 ( person_0 :poss person_1 ) )",
        ),
        (
            "(b / blink-01 :ARG0 (i / i) :ARG1 (e / eye :part-of i))",
            "( blink-01 :ARG0 ( i :part ( eye ) ) :ARG1 eye )",
        ),
    ],
)
def test_amrlib_writes_a_node_at_its_first_mention(graph, sequence):
    assert linearize(penman.parse(graph), "amrlib") == sequence


@pytest.mark.parametrize(
    ("sequence", "graph", "repairs"),
    [
        ("go-02 :ARG0 boy :mod ( tall ) )", "(g / go-02 :ARG0 (b / boy :mod (t / tall)))", "brackets"),
        (
            "( say-01 :ARG0 ( boy ) :ARG1 ( go-02 :ARG0 ( boy ) :time ( now ) ) )",
            "(s / say-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b) :time (n / now))",
            "brackets reused-pointer",
        ),
        ("( go-02 :ARG0 :ARG1 ( boy ) )", "(g / go-02 :ARG0 (b / boy))", "missing-value"),
        ("( search engine :quant 2x )", '(s / search :quant "2x")', "bad-label missing-role"),
        ("( chapter :mod ( 1 ) )", "(c / chapter :mod 1)", "brackets"),
    ],
)
def test_faulty_amrlib_sequences_give_amrlibs_graphs_and_are_marked(sequence, graph, repairs):
    restored = restore(sequence, "amrlib")
    assert restored.node == penman.parse(graph).node
    assert restored.metadata == {"status": "repaired", "repairs": repairs}


@pytest.mark.parametrize(
    ("rest", "value", "repairs"),
    [
        ("<lit> New York </lit> )</AMR> ( <pointer:1> kid ) )</AMR>", '"New_York"', None),
        ("<lit> a (b) :c </lit> )</s><pad>", '"a_(b)_:c"', None),
        ("<lit> Ann )</AMR>", '"Ann"', "unclosed-string"),
        ("7 </lit> )", "7", "bad-label"),
    ],
)
def test_amrbarts_strings_and_special_tokens(rest, value, repairs):
    restored = restore(f"</s><AMR> ( <pointer:0> name : op6 {rest}", "amrbart")
    assert restored.node == ("n", [("/", "name"), (":op6", value)])
    assert restored.metadata.get("repairs") == repairs


_PARTS = ' |( |) |:ARG0 |:mode |"|\\|<lit>|</lit>|</AMR>|<pointer:0>|<pointer:|<mask>|dog|_0|_1 |1|imperative'


@given(st.lists(st.sampled_from(_PARTS.split("|")), max_size=30), st.sampled_from(["amrlib", "amrbart"]))
def test_any_mixture_of_their_marks_gives_one_valid_graph(parts, scheme):
    assert_valid(format_graph(restore("( dog :mod " + "".join(parts), scheme)))


def test_runaway_nesting_in_amrlibs_scheme_is_capped():
    (restored,) = trees(format_graph(restore("".join(f"( a{n} :mod " for n in range(1000)), "amrlib")))
    assert len(restored.nodes()) == 1000
    assert "too-deep" in restored.metadata["repairs"]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_scheme_is_recognised(scheme):
    assert scheme_of([linearize(entry.tree, scheme) for entry in read_graphs(SAMPLE / "train.amr")]) == scheme


def test_restore_reads_amrbarts_output():
    (restored,) = trees(cli("restore", next(CASES.rglob("amrbart-pointers.seq"))).stdout)
    assert restored == penman.parse(
        '(g / greet-01 :ARG0 (p / person :wiki - :name (n / name :op1 "Ann")) :ARG1 (d / dog :poss p))'
    )
    assert not restored.metadata
