import math
import re
from itertools import combinations

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.drawing import graph_svg
from fairseq_amr.drawing.amr import amr_diagram
from fairseq_amr.drawing.layout import arrange
from fairseq_amr.drawing.ucca import ucca_diagram
from fairseq_amr.errors import InputError
from tests.amr.strategies import graphs
from tests.drawing.pictures import SVG, groups, labels, long_ucca, pictures
from tests.ucca.graphs import random_graph

WANT = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :polarity -))"


def drawn(graph):
    (picture,) = pictures(graph_svg(graph))
    return picture


def assert_well_placed(diagram):
    """Nothing overlaps, and each edge runs from its source to its target."""
    (layout,) = arrange([diagram])
    boxes = dict(zip(diagram.nodes, (box for _, box in layout.nodes), strict=True))
    for a, b in combinations(
        [*boxes.values(), *(route.label for _, route in layout.edges if route.label)], 2
    ):
        assert abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > (a.height + b.height) / 2
    for edge, route in layout.edges:
        for box, (x, y) in (
            (boxes[edge.source], route.curves[0][0]),
            (boxes[edge.target], route.curves[-1][-1]),
        ):
            assert (
                math.hypot(max(abs(x - box.x) - box.width / 2, 0), max(abs(y - box.y) - box.height / 2, 0))
                < 3
            )
    return layout


@pytest.mark.parametrize("read", [penman.parse, penman.decode])
def test_a_tree_or_a_graph_shows_every_node_and_role(read):
    picture = drawn(read(WANT))
    assert labels(picture, "node") == ["want-01", "boy", "go-02", "-"]
    assert labels(picture, "top") == ["want-01"]
    assert labels(picture, "primary") == ["ARG0", "ARG1", "polarity"]
    assert labels(picture, "reentrant") == ["ARG0"]


@pytest.mark.parametrize("read", [penman.parse, penman.decode])
def test_aligned_words_stand_under_their_nodes(read):
    graph = read(
        "# ::tok New York sings\n(s / sing-01~e.2 :ARG0~e.9 "
        '(c / city~e.9 :value "a~1"~e.0,1 :url "b~2") :ARG1 c~e.0)'
    )
    picture = drawn(graph)
    assert labels(picture, "node") == ["sing-01 / sings", "city", '"a~1" / New York', '"b~2"']
    assert labels(picture, "reentrant") == ["ARG1"]


def test_cycles_and_loops_leave_the_top_on_top():
    tree = penman.parse("(a / x :ARG0 (b / y :ARG0 a :ARG1 b :ARG2 c) :ARG1 (c / z :ARG0 b :ARG1 a) :mod a)")
    layout = assert_well_placed(amr_diagram(tree))
    assert min(layout.nodes, key=lambda placed: placed[1].y)[0].label == "x"


@settings(max_examples=60)
@given(graphs())
def test_any_amr_graph_is_drawn(tree):
    assert_well_placed(amr_diagram(tree))
    roles = [role[1:] for _, branches in tree.nodes() for role, _ in branches[1:]]
    assert labels(drawn(tree), "edge") == roles


@settings(max_examples=60)
@given(st.integers(0, 10_000))
def test_ucca_tokens_stand_in_sentence_order(seed):
    graph = random_graph(seed)
    layout = assert_well_placed(ucca_diagram(graph))
    tokens = [(box.x, box.y, node.label) for node, box in layout.nodes if node.kind == "token"]
    assert [word for _, _, word in sorted(tokens)] == graph.words
    assert len({x for x, _, _ in tokens}) == 1 or len({y for _, y, _ in tokens}) == 1
    assert sum(edge.kind == "remote" for edge, _ in layout.edges) == sum(e.remote for _, e in graph.edges())


def test_a_long_sentence_runs_down_the_page():
    texts = [group.find(f"{SVG}text") for group in groups(drawn(long_ucca()), "token")]
    assert len({text.get("x") for text in texts}) == 1
    assert [text.text for text in sorted(texts, key=lambda text: float(text.get("y")))] == long_ucca().words


@pytest.mark.parametrize("text", ["<b>&amp;</b>", r"\N\G\l", "a -> b; }", "]]>", "<<TABLE/>>", "東京"])
def test_markup_stays_text(text):
    picture = drawn(penman.Tree((text, [("/", text), (f":{text}", text + "!")]), {"snt": text}))
    assert labels(picture, "node") == [text, text + "!"]
    assert labels(picture, "edge") == [text]
    assert picture.get("aria-label") == picture.find(f".//{SVG}title").text == text


def test_control_characters_are_replaced_and_long_labels_kept_in_a_hint():
    picture = drawn(penman.Tree(("a", [("/", "x\x01"), (":value", "u" * 100_000)]), {"snt": "\x0b"}))
    assert labels(picture, "node") == ["x\ufffd", "u" * 39 + "…"]
    assert groups(picture, "constant")[0].find(f"{SVG}title").text == "u" * 100_000


def test_a_picture_is_repeatable_and_cannot_disturb_a_notebook():
    svg = graph_svg(penman.parse(WANT))
    assert svg == graph_svg(penman.parse(WANT))
    assert not re.search(r"<(script|style)| id=|href", svg)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("(a / x" + " :value 1" * 1_000 + ")", "1,001 nodes"),
        ("(a / x :ARG0 (b / y)" + " :ARG1 b" * 101 + ")", "101 re-entrant"),
        ("".join(f"(v{n} / x :ARG0 " for n in range(60)) + "-" + ")" * 60, "61 levels"),
        ("".join(f"(v{n} / x :ARG0 " for n in range(39)) + "- :op1 " * 400 + "-" + ")" * 39, "on 40 levels"),
        ("(a / x :ARG0 (a / y))", "defined twice"),
    ],
    ids=["nodes", "edges", "levels", "area", "variable"],
)
def test_graphs_that_cannot_be_drawn_are_refused(text, fault):
    with pytest.raises(InputError, match=fault):
        graph_svg(penman.parse(text))
