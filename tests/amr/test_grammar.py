import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.grammar import Prefix
from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.notation import OWN_SCHEMES
from fairseq_amr.amr.penman_io import MAX_DEPTH, read_graphs
from fairseq_amr.amr.restore import restore
from fairseq_amr.corpora.sources import open_source
from tests.amr.strategies import graphs, sequences
from tests.support import CASES, MIRROR, needs_corpora


def ending(text, scheme):
    prefix = Prefix(scheme == "pointer").extended(text)
    return prefix and prefix.ending(1000)


def is_accepted(sequence, scheme):
    return ending(f" {sequence}".encode(), scheme) == b""


def needs_no_repair(sequence, scheme):
    return not restore(sequence, scheme).metadata


@given(graphs(), st.sampled_from(OWN_SCHEMES))
def test_a_linearised_graph_is_accepted_if_it_needs_no_repair(tree, scheme):
    sequence = linearize(tree, scheme)
    assert is_accepted(sequence, scheme) == needs_no_repair(sequence, scheme)


@given(graphs(), st.sampled_from(OWN_SCHEMES))
@settings(max_examples=60)
def test_a_graph_cut_at_any_byte_can_be_finished(tree, scheme):
    sequence = linearize(tree, scheme)
    text = f" {sequence}".encode() if needs_no_repair(sequence, scheme) else b""
    for cut in range(len(text)):
        whole = text[:cut] + ending(text[:cut], scheme)
        assert needs_no_repair(whole.decode(), scheme), whole


@given(st.sampled_from(["", "( dog ", "( <p1> dog :ARG0 "]), sequences, st.sampled_from(OWN_SCHEMES))
@settings(max_examples=500)
def test_whatever_is_finished_needs_no_repair(start, rest, scheme):
    text = f" {start}{rest}".encode()
    if (tail := ending(text, scheme)) is not None:
        assert needs_no_repair((text + tail).decode(), scheme)


@pytest.mark.parametrize(
    ("scheme", "begun", "tail"),
    [
        ("paper", "( a :mod ( b", " ) )"),
        ("paper", '( a :op1 " New Yo', ' " )'),
        ("paper", "( a :mod ( b ) :mod ( b", " :op1 thing ) )"),
        ("paper", "( a :mod ( b ) :mod ( b )", None),
        ("paper", "( a :mod <p1>", None),
        ("paper", "( a ) (", None),
        ("pointer", "( <p1> a :ARG0 <p2>", " :op2 ( <p2> thing ) )"),
        ("pointer", "( <p1> a :ARG0 <p2> )", None),
        ("pointer", "( <p1> a :ARG0 ( <p1>", None),
        ("pointer", "( <p1> a :ARG0 ( <p2> b :ARG0-of <p1>", None),
        ("pointer", "( a", None),
    ],
)
def test_endings(scheme, begun, tail):
    assert ending(f" {begun}".encode(), scheme) == (tail and tail.encode())


@pytest.mark.parametrize("depth", [MAX_DEPTH, MAX_DEPTH + 1])
def test_nesting_stops_where_repair_would_start(depth):
    sequence = " :mod ".join(["( a"] * depth) + " )" * depth
    assert is_accepted(sequence, "paper") == needs_no_repair(sequence, "paper") == (depth == MAX_DEPTH)


def test_the_hard_graphs_are_accepted():
    sequences = [linearize(entry.tree, "pointer") for entry in read_graphs(CASES / "graphs.amr")]
    assert all(is_accepted(sequence, "pointer") for sequence in sequences)


@needs_corpora
@pytest.mark.parametrize("scheme", OWN_SCHEMES)
def test_gold_graphs_are_accepted(scheme):
    for example in open_source("little-prince", MIRROR):
        sequence = linearize(example.target, scheme)
        assert is_accepted(sequence, scheme) == needs_no_repair(sequence, scheme), sequence
