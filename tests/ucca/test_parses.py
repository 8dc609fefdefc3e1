import pytest

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.checks import MAX_DEPTH, check
from fairseq_amr.ucca.formats.brackets import bracketed
from fairseq_amr.ucca.graph_to_tree.conversion import from_tree, to_tree
from fairseq_amr.ucca.parses import Parse, read_parse, unparsed
from fairseq_amr.ucca.remotes import Remote, attach, candidate_parents, unit_spans
from fairseq_amr.ucca.spans import oracle, tree_of
from tests.support import cli
from tests.ucca.graphs import random_graph

LINE = "(ROOT (H (A-remote Anna) (P came)) (L and) (H (P ate)) (U .))"


def test_the_oracle_visits_a_binary_tree_whose_labels_give_the_tree_back():
    for graph in map(random_graph, range(300)):
        tree, length = to_tree(graph), len(graph.tokens)
        steps = list(oracle(tree))
        halves = [half for s, e, _, split in steps if e - s > 1 for half in ((s, split), (split, e))]
        assert sorted(step[:2] for step in steps) == sorted([(0, length), *halves])
        assert len(steps) == 2 * length - 1
        restored = tree_of((step[:3] for step in steps), length)
        assert bracketed(restored, graph.words) == bracketed(tree, graph.words)


def test_a_tree_past_the_limit_on_nesting_keeps_its_tokens():
    sentence = unparsed(["a"] * 2 * MAX_DEPTH, "1", "")
    tree = tree_of([(start, 2 * MAX_DEPTH, "H A") for start in range(2 * MAX_DEPTH)], 2 * MAX_DEPTH)
    graph = check(from_tree(tree, "1", sentence.tokens), lambda id: ("", ""))
    assert read_parse(Parse(tree, [], graph).line, "1", "") == graph
    assert sum(len(unit.tokens) for unit in graph.units.values()) == 2 * MAX_DEPTH


def test_any_parse_comes_back_from_its_line():
    for graph in map(random_graph, range(300)):
        tree = to_tree(graph)
        parsed = from_tree(tree, graph.id, unparsed(graph.words, "", "").tokens)
        remotes = attach(
            parsed, (Remote(a, "A", b) for a in parsed.units for b in parsed.units if (a + b) % 3)
        )
        check(parsed, lambda id: ("", ""))
        assert read_parse(Parse(tree, remotes, parsed).line, graph.id, "") == parsed


def test_a_scene_stands_for_the_leaf_that_shares_its_span():
    graph = read_parse(LINE, "1", "")
    assert candidate_parents(graph, unit_spans(graph))[3, 4] == 6


@pytest.mark.parametrize(
    ("line", "message"),
    [(f"{LINE} 3:A:2", "cycle"), (f"{LINE} 9:A:3", "two of the tree's units"), ("", "one tree")],
)
def test_a_damaged_line_is_refused(line, message):
    with pytest.raises(InputError, match=message):
        read_parse(line, "1", "")


def test_restore_writes_a_lossless_parse_as_a_lossless_tree(tmp_path):
    tree = "(ROOT (H (A a) (P b) (A-continued c) (P-continued d)))"
    cli("restore", "-", "-o", tmp_path / "out.trees", stdin=tree)
    assert (tmp_path / "out.trees").read_text().splitlines()[1] == tree
