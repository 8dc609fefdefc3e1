"""A layout as SVG. Each element carries its own style, so the picture looks the same wherever it is put."""

import cmath
from xml.etree.ElementTree import Element, SubElement, tostring

from fairseq_amr.drawing.diagram import Edge, Node
from fairseq_amr.drawing.layout import Box, Layout, Point, Route, caption
from fairseq_amr.drawing.palette import GREY, INK, PALE_RED, edge_colour, line_width, node_colours
from fairseq_amr.drawing.text_metrics import FONTS, LABEL_SIZE, SMALL_SIZE, printable, shortened

MARGIN = 8
# How far a text's baseline lies below its middle, in ems.
BASELINE = 0.35
DASHES = {"primary": "none", "reentrant": "6 4", "remote": "6 4", "linkage": "1.5 3"}


def picture(layout: Layout) -> str:
    return tostring(picture_element(layout), encoding="unicode")


def picture_element(layout: Layout) -> Element:
    width, height = round(layout.width) + 2 * MARGIN, round(layout.height) + 2 * MARGIN
    root = Element("svg", xmlns="http://www.w3.org/2000/svg")
    _set(root, width=width, height=height, viewBox=f"{-MARGIN} {-MARGIN} {width} {height}", role="img")
    _set(root, font_family=FONTS, text_anchor="middle", aria_label=layout.sentence or "graph")
    # Notebooks may have a dark theme.
    _add(root, "rect", x=-MARGIN, y=-MARGIN, width=width, height=height, fill="white")
    for edge, route in layout.edges:
        _draw_edge(_group(root, f"edge {edge.kind}", edge), edge, route)
    for node, box in layout.nodes:
        _draw_node(_group(root, f"node {node.kind}", node, node.hint), node, box)
    return root


def _group(root: Element, classes: str, item: Node | Edge, hint: str = "") -> Element:
    group = _add(root, "g", **{"class": classes + " differs" * item.differs})
    if shortened(caption(item)) != caption(item):
        hint = f"{hint} {item.label}".strip()
    if hint:
        _add(group, "title").text = printable(hint)
    return group


def _draw_edge(group: Element, edge: Edge, route: Route) -> None:
    colour = edge_colour(edge)
    path = " ".join(f"M{_listed(curve[:1])} C{_listed(curve[1:])}" for curve in route.curves)
    line = _add(group, "path", d=path, fill="none", stroke=colour, stroke_dasharray=DASHES[edge.kind])
    _set(line, stroke_width=line_width(edge))
    _add(group, "polygon", points=_listed(_arrowhead(route.curves[-1])), fill=colour)
    if box := route.label:
        if edge.differs:
            _add_rectangle(group, box, rx=3, fill=PALE_RED)
        ink = INK if colour == GREY else colour
        _add_text(group, caption(edge), box.x, box.y, SMALL_SIZE, fill=ink)


def _draw_node(group: Element, node: Node, box: Box) -> None:
    if node.kind == "unit":
        _add(group, "circle", cx=box.x, cy=box.y, r=box.width / 2, fill=INK)
        return
    frame = _add_rectangle(group, box, rx=10 if node.kind in ("concept", "top") else 0)
    fill, border = node_colours(node)
    _set(frame, fill=fill, stroke=border, stroke_width=line_width(node))
    shift = SMALL_SIZE / 2 + 1 if node.words else 0
    style = "italic" if node.kind == "implicit" else "normal"
    _add_text(group, caption(node), box.x, box.y - shift, LABEL_SIZE, fill=INK, font_style=style)
    if node.words:
        _add_text(group, node.words, box.x, box.y + shift + 1, SMALL_SIZE, fill=GREY, font_style="italic")


def _arrowhead(curve: list[Point]) -> list[Point]:
    tip = complex(*curve[-1])
    backwards = cmath.phase(complex(*curve[-3]) - tip)
    corners = tip, tip + cmath.rect(7, backwards - 0.42), tip + cmath.rect(7, backwards + 0.42)
    return [(corner.real, corner.imag) for corner in corners]


def _listed(points: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _add_rectangle(group: Element, box: Box, **style: object) -> Element:
    left, top = box.x - box.width / 2, box.y - box.height / 2
    return _add(group, "rect", x=left, y=top, width=box.width, height=box.height, **style)


def _add_text(group: Element, text: str, x: float, middle: float, size: int, **style: object) -> None:
    element = _add(group, "text", x=x, y=middle + BASELINE * size, font_size=size, **style)
    element.text = printable(shortened(text))


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    element = SubElement(parent, tag)
    _set(element, **attributes)
    return element


def _set(element: Element, **attributes: object) -> None:
    for name, value in attributes.items():
        text = f"{value:.1f}" if isinstance(value, float) else printable(str(value))
        element.set(name.replace("_", "-"), text)
