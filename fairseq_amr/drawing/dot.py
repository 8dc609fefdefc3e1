"""Figures in Graphviz's DOT language, with no positions, for users to edit and lay out themselves."""

import textwrap
from collections.abc import Iterator
from itertools import pairwise

from fairseq_amr.drawing.diagram import Diagram, Edge, Node
from fairseq_amr.drawing.figures import Figure
from fairseq_amr.drawing.headings import SIDES, Numbered, heading
from fairseq_amr.drawing.layout import caption
from fairseq_amr.drawing.palette import edge_colour, line_width, node_colours
from fairseq_amr.drawing.text_metrics import LABEL_SIZE, SMALL_SIZE, printable

# In a label, Graphviz gives a meaning to backslashes, as in \N, and to entities, as in &lt;.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\r": "\\n"})
_STYLES = {"primary": "solid", "reentrant": "dashed", "remote": "dashed", "linkage": "dotted"}
_HEADING_COLUMNS = 80
# Graphviz cannot read 16,384 bytes of a string without a break, and drops a backslash that ends a line.
_MOST_UNBROKEN = 3_000


def digraphs(figures: Numbered) -> Iterator[str]:
    """Yield the lines of one ``digraph`` for each figure."""
    for number, figure in figures:
        yield f"digraph graph_{number} {{\n"
        yield from (f"  {line}\n" for line in _body(number, figure))
        yield "}\n"


def attributes(**values: object) -> str:
    return "[" + ", ".join(f'{name}="{escaped(str(value))}"' for name, value in values.items()) + "]"


def escaped(text: str) -> str:
    """Escape text so that, between quotes, Graphviz shows it as it is."""
    pieces = (text[start : start + _MOST_UNBROKEN] for start in range(0, len(text), _MOST_UNBROKEN))
    return "\\\n".join(printable(piece).translate(_ESCAPES) for piece in pieces)


def _body(number: int, figure: Figure) -> Iterator[str]:
    lines = [line for text in heading(number, figure) for line in textwrap.wrap(text, _HEADING_COLUMNS)]
    yield "graph " + attributes(label="\n".join(lines), labelloc="t", fontname="Helvetica")
    yield "node " + attributes(shape="box", height=0.3, width=0.3, fontname="Helvetica", fontsize=LABEL_SIZE)
    yield "edge " + attributes(arrowsize=0.7, fontname="Helvetica", fontsize=SMALL_SIZE)
    is_pair = len(figure.diagrams) > 1
    for side, diagram in zip(SIDES, figure.diagrams, strict=False):
        yield from _statements(diagram, side.lower() if is_pair else "n", side if is_pair else None)


def _statements(diagram: Diagram, prefix: str, side: str | None) -> Iterator[str]:
    names = {key: f"{prefix}{number}" for number, key in enumerate(diagram.nodes)}
    if side:
        # A cluster would be the usual way to name a side, but dot then puts its tokens out of order.
        yield f"{prefix} {attributes(label=side, shape='plaintext')}"
        below = {edge.target for edge in diagram.edges if edge.kind == "primary"}
        yield from (f"{prefix} -> {name} [style=invis]" for key, name in names.items() if key not in below)
    for key, node in diagram.nodes.items():
        yield f"{names[key]} {_node_attributes(node)}"
    for edge in diagram.edges:
        yield f"{names[edge.source]} -> {names[edge.target]} {_edge_attributes(edge)}"
    if tokens := [names[key] for key, node in diagram.nodes.items() if node.kind == "token"]:
        yield f"{{ rank=sink; {'; '.join(tokens)} }}"
        yield from (f"{left} -> {right} [style=invis]" for left, right in pairwise(tokens))


def _node_attributes(node: Node) -> str:
    if node.kind == "unit":
        return attributes(shape="point", width=0.12)
    fill, border = node_colours(node)
    return attributes(
        label="\n".join(filter(None, (caption(node), node.words))),
        style="rounded,filled" if node.kind in ("concept", "top") else "filled",
        fillcolor=fill,
        color=border,
        penwidth=line_width(node),
    )


def _edge_attributes(edge: Edge) -> str:
    return attributes(
        label=caption(edge), style=_STYLES[edge.kind], color=edge_colour(edge), penwidth=line_width(edge)
    )
