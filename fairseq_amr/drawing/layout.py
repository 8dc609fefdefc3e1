"""Lay out a diagram with Graphviz's dot, which is given only numbers and sizes, and never any text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pygraphviz

from fairseq_amr.drawing.diagram import Diagram, Edge, Node
from fairseq_amr.drawing.text_metrics import LABEL_SIZE, SMALL_SIZE, width

PAGE_WIDTH = 1_100
DIFFERENCE_SIGN = "≠ "
POINTS_PER_INCH = 72

_GAPS_IN_INCHES = {"TB": {"nodesep": 0.14, "ranksep": 0.26}, "LR": {"nodesep": 0.07, "ranksep": 0.34}}

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Route:
    """Cubic Bézier curves from the source, through the label if there is one, to the target."""

    curves: list[list[Point]]
    label: Box | None


@dataclass(frozen=True)
class Layout:
    sentence: str
    width: float
    height: float
    nodes: list[tuple[Node, Box]]
    edges: list[tuple[Edge, Route]]


def arrange(diagrams: Sequence[Diagram]) -> list[Layout]:
    """Lay out all diagrams downwards, or all to the right if that helps them fit the page."""

    def widest(layouts: list[Layout]) -> float:
        return max(layout.width for layout in layouts)

    downwards = [_place(diagram, "TB") for diagram in diagrams]
    if fit_side_by_side(downwards):
        return downwards
    rightwards = [_place(diagram, "LR") for diagram in diagrams]
    if fit_side_by_side(rightwards):
        return rightwards
    return downwards if widest(downwards) <= PAGE_WIDTH else min(downwards, rightwards, key=widest)


def fit_side_by_side(layouts: Sequence[Layout]) -> bool:
    return sum(layout.width for layout in layouts) <= PAGE_WIDTH


def caption(item: Node | Edge) -> str:
    return (DIFFERENCE_SIGN * item.differs + item.label).rstrip()


def _place(diagram: Diagram, direction: str) -> Layout:
    # The limits on iterations cost small graphs nothing, and keep large ones from taking minutes.
    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir=direction, nslimit=3)
    graph.graph_attr.update(_GAPS_IN_INCHES[direction])
    graph.node_attr.update(label="", shape="box", fixedsize="true")
    graph.edge_attr.update(dir="none")
    names = {key: f"n{number}" for number, key in enumerate(diagram.nodes)}
    for key, node in diagram.nodes.items():
        _add_box(graph, names[key], *_size(node), shape="circle" if node.kind == "unit" else "box")
    tokens = [names[key] for key, node in diagram.nodes.items() if node.kind == "token"]
    graph.add_subgraph(tokens, rank="sink")
    for left, right in pairwise(tokens):
        graph.add_edge(left, right, style="invis")
    # A label is a node of its own, halfway along its edge, so that it is plain which edge it names.
    paths = []
    for number, (edge, is_upward) in enumerate(zip(diagram.edges, diagram.back_edges(), strict=True)):
        stops = [names[edge.source], names[edge.target]]
        if text := caption(edge):
            stops.insert(1, f"e{number}")
            _add_box(graph, stops[1], width(text, SMALL_SIZE) + 6, SMALL_SIZE + 4)
        steps = list(pairwise(stops[::-1] if is_upward else stops))
        for step in steps:
            # The heavier last step keeps a label next to the node that it leads to.
            weight = 1 if edge.kind != "primary" else 4 if step == steps[-1] else 2
            graph.add_edge(*step, key=str(number), weight=weight)
        paths.append((stops, steps, is_upward))
    graph.layout("dot")

    *_, full_width, height = map(float, graph.graph_attr["bb"].split(","))
    edges = []
    for number, (stops, steps, is_upward) in enumerate(paths):
        curves = [_points(graph.get_edge(*step, key=str(number)), height) for step in steps]
        curves = [curve[::-1] for curve in curves[::-1]] if is_upward else curves
        label = _box(graph.get_node(stops[1]), height) if len(stops) > 2 else None
        edges.append((diagram.edges[number], Route(curves, label)))
    nodes = [(node, _box(graph.get_node(names[key]), height)) for key, node in diagram.nodes.items()]
    return Layout(diagram.sentence, full_width, height, nodes, edges)


def _size(node: Node) -> tuple[float, float]:
    if node.kind == "unit":
        return 10, 10
    if node.kind == "token":
        return width(node.label, LABEL_SIZE) + 8, 22
    text_width = max(width(caption(node), LABEL_SIZE), width(node.words, SMALL_SIZE))
    return text_width + 16, 38 if node.words else 24


def _add_box(graph: Any, name: str, width: float, height: float, shape: str = "box") -> None:
    graph.add_node(name, width=width / POINTS_PER_INCH, height=height / POINTS_PER_INCH, shape=shape)


def _box(node: Any, height: float) -> Box:
    (centre,) = _points(node, height)
    return Box(*centre, *(float(node.attr[side]) * POINTS_PER_INCH for side in ("width", "height")))


def _points(item: Any, height: float) -> list[Point]:
    """Read an item's points, flipping y because it grows upwards in Graphviz and downwards in SVG."""
    pairs = (point.split(",") for point in item.attr["pos"].split())
    return [(float(x), height - float(y)) for x, y in pairs]
