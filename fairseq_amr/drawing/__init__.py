"""Pictures of graphs: a graph becomes a diagram, Graphviz places it, and the result is written as SVG."""

import penman

from fairseq_amr.drawing.amr import amr_diagram
from fairseq_amr.drawing.layout import arrange
from fairseq_amr.drawing.svg import picture
from fairseq_amr.drawing.ucca import ucca_diagram
from fairseq_amr.ucca.graph import Graph

__all__ = ["graph_svg"]


def graph_svg(graph: penman.Tree | penman.Graph | Graph) -> str:
    """Draw one ``<svg>`` with no script, style sheet or ids. An oversized graph is an InputError."""
    (layout,) = arrange([ucca_diagram(graph) if isinstance(graph, Graph) else amr_diagram(graph)])
    return picture(layout)
