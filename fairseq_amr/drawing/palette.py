"""The colours and line widths that all formats share."""

from fairseq_amr.drawing.diagram import Edge, Node

INK, GREY, BLUE, RED = "#1b1f24", "#57606a", "#0757ba", "#b3261e"
PALE_RED = "#ffe3df"

_FILLS = {"concept": "#e8f0fb", "top": "#e8f0fb", "constant": "#fbf4dc", "token": "#eef0f2"}


def node_colours(node: Node) -> tuple[str, str]:
    """Return the colours of a node's box and of its border."""
    if node.differs:
        return PALE_RED, RED
    return _FILLS.get(node.kind, "white"), "none" if node.kind == "token" else GREY


def edge_colour(edge: Edge) -> str:
    return RED if edge.differs else GREY if edge.kind == "primary" else BLUE


def line_width(item: Node | Edge) -> float:
    if item.differs or item.kind == "top":
        return 2.2
    return 1.2 if isinstance(item, Edge) else 1
