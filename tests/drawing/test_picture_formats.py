"""Pictures as PNG, PDF and DOT."""

import gzip
import os
import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import pygraphviz
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fairseq_amr.drawing.diagram import Diagram, Edge, Node
from fairseq_amr.drawing.dot import digraphs
from fairseq_amr.drawing.figures import Figure
from fairseq_amr.drawing.layout import Layout, arrange
from fairseq_amr.drawing.rendering import render
from fairseq_amr.drawing.sheet import sheet_of
from fairseq_amr.drawing.text_metrics import printable
from fairseq_amr.ucca.formats.storage import write_graphs
from tests.drawing.pictures import LONG_SENTENCE, SVG, long_ucca, pictures
from tests.support import CASES

WANT = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"
LABELS = st.lists(
    st.sampled_from([*'"\\<>&;{}[]|=#Nnlé中שЖ\0', "&lt;", "&#65;", "<b>"]), min_size=1, max_size=9
)


def figure_with(label):
    nodes = {0: Node("top", label), 1: Node("constant", "x")}
    return Figure("id", [Diagram(label, nodes, [Edge(0, 1, label)])], [])


def shown(svg):
    """The texts that Graphviz drew, which its SVG gives in a form that can be read back."""
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def row(boxes):
    """A diagram that is about as wide in either direction: a chain, and a fan below its first node."""
    nodes = {key: Node("concept", "concept-01") for key in range(2 * boxes)}
    edges = [Edge(key - 1 if key < boxes else 0, key) for key in range(1, 2 * boxes)]
    return Diagram("", nodes, edges)


@settings(max_examples=40)
@given(LABELS.map("".join))
@example("<b>\\N</b>")
@example('"a\\"b\\')
def test_graphviz_shows_any_label_as_it_is(label):
    graph = pygraphviz.AGraph(string="".join(digraphs([(1, figure_with(label))])))
    text = printable(label)
    assert shown(graph.draw(format="svg", prog="dot")) == ["id", text, text, "x", text]


@settings(max_examples=15)
@given(LABELS.map("".join))
@example("<b>\\N</b>")
def test_a_rendered_picture_shows_any_label_as_it_is(label):
    sheet, text = sheet_of([(1, figure_with(label)), (2, Figure("b", [], []))], "x"), printable(label)
    assert shown(render(sheet, "svg")) == ["id", text, text, text, "x", "b"]


def test_dot_has_a_digraph_for_each_graph_with_its_whole_labels(draw):
    link = "x" * 20_000
    Path("in.amr").write_text(f'{WANT}\n(a / b :mod)\n(c / city :wiki "{link}")')
    draw("in.amr", "-o", "out.gv.gz")
    texts = re.split(r"(?m)^(?=digraph)", gzip.decompress(Path("out.gv.gz").read_bytes()).decode())
    first, bad, last = (pygraphviz.AGraph(string=text) for text in texts[1:])
    edges = [
        (e[0].attr["label"], e.attr["label"], e[1].attr["label"], e.attr["style"]) for e in first.edges()
    ]
    assert sorted(edges) == [
        ("go-02", "ARG0", "boy", "dashed"),
        ("want-01", "ARG0", "boy", "solid"),
        ("want-01", "ARG1", "go-02", "solid"),
    ]
    assert not bad.nodes()
    assert "not drawn: in.amr:2" in texts[2]
    assert [node.attr["label"] for node in last.nodes()] == ["city", f'"{link}"']


def test_dot_keeps_the_tokens_of_a_pair_in_order(draw):
    write_graphs([long_ucca()], "mrp", "long.mrp")
    draw("long.mrp", "--gold", "long.mrp", "-o", "out.dot")
    graph = pygraphviz.AGraph("out.dot")
    graph.layout("dot")
    tokens = [graph.get_node(name) for side in graph.subgraphs() for name in side.nodes()]
    tokens.sort(key=lambda token: float(token.attr["pos"].split(",")[0]))
    assert [token.attr["label"] for token in tokens] == LONG_SENTENCE.split() * 2


def test_png_and_pdf_have_the_size_of_the_svg(draw):
    Path("in.amr").write_text(WANT)
    for name in "out.svg", "out.PNG", "out.pdf":
        draw("in.amr", "-o", name)
    (picture,) = pictures(Path("out.svg").read_text())
    size = [int(picture.get(side)) for side in ("width", "height")]
    png, pdf = Path("out.PNG").read_bytes(), Path("out.pdf").read_bytes()
    assert png.startswith(b"\x89PNG")
    assert [side / 2 for side in struct.unpack(">II", png[16:24])] == pytest.approx(size, abs=2)
    (page,) = re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf)
    assert list(map(float, page)) == pytest.approx(size, abs=2)


def test_a_png_has_each_box_in_its_place_and_colour(draw):
    image = pytest.importorskip("PIL.Image", reason="the extra `plot` is not installed")
    nodes = {0: Node("top", "a"), 1: Node("constant", "b"), 2: Node("concept", "c", differs=True)}
    sheet = sheet_of([(1, Figure(None, [Diagram("", nodes, [Edge(0, 1), Edge(0, 2)])], []))], "x")
    Path("out.png").write_bytes(render(sheet, "png"))
    ((x, y, layout),) = sheet.items
    pixels = image.open("out.png").convert("RGB")
    points = [(2 * (x + box.x - box.width / 2 + 4), 2 * (y + box.y)) for _, box in layout.nodes]
    assert [bytes(pixels.getpixel(point)).hex() for point in points] == ["e8f0fb", "fbf4dc", "ffe3df"]


@pytest.mark.parametrize("name", ["graphs.amr", "ucca.mrp"])
def test_a_file_of_pairs_is_rendered(draw, name):
    draw(CASES / name, "--gold", CASES / name, "-o", "out.pdf")
    assert Path("out.pdf").read_bytes().rstrip().endswith(b"%%EOF")


@pytest.mark.parametrize(("boxes", "beside"), [(2, True), (8, False)])
def test_a_pair_stands_side_by_side_only_where_it_fits(boxes, beside):
    sheet = sheet_of([(1, Figure(None, [row(boxes), row(boxes)], []))], "x")
    (x, y, gold), (other_x, other_y, _) = (item for item in sheet.items if isinstance(item[2], Layout))
    assert (other_x > x + gold.width, other_y > y + gold.height) == (beside, not beside)


def test_a_pair_is_turned_if_only_then_it_fits_side_by_side():
    fan = Diagram("", row(4).nodes, [Edge(0, key) for key in range(1, 8)])
    (alone,), pair = arrange([fan]), arrange([fan, fan])
    assert pair[0].width + pair[1].width < alone.width


def test_an_oversized_picture_is_refused_and_keeps_the_old_one(draw):
    Path("in.amr").write_text(f"# ::snt {'word ' * 15_000}\n{WANT}\n\n{WANT}")
    Path("out.png").write_text("old")
    assert "graph 1 takes the picture past 14,400 points" in draw("in.amr", "-o", "out.png", status=1)
    assert Path("out.png").read_text() == "old"


def test_a_failed_write_keeps_the_old_picture(draw, monkeypatch):
    def half_written(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    Path("in.amr").write_text(WANT)
    Path("out.png").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", half_written)
    assert "out.png: cannot be written" in draw("in.amr", "-o", "out.png", status=1)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"in.amr": WANT, "out.png": "old"}


def test_a_pipe_is_written_to_and_not_replaced(draw):
    Path("in.amr").write_text("(b / boy)")
    os.mkfifo("out.png")
    with os.fdopen(os.open("out.png", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        draw("in.amr", "-o", "out.png")
        assert reader.read().startswith(b"\x89PNG")
