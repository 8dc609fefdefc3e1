"""UCCA graphs as diagrams."""

from collections.abc import Collection, Hashable

from fairseq_amr.drawing.diagram import Diagram, Edge, EdgeKind, Node
from fairseq_amr.ucca import graph as ucca

# An edge with its parent, as Graph.edges gives it.
Arc = tuple[int, ucca.Edge]


def ucca_diagram(graph: ucca.Graph, differing: Collection[Arc] = ()) -> Diagram:
    """Make a diagram. A unit of one token is drawn as that token, as in the UCCA papers."""
    diagram = Diagram(graph.text or " ".join(graph.words))
    for position, word in enumerate(graph.words):
        diagram.nodes["token", position] = Node("token", word, hint=f"token {position + 1}")
    keys: dict[int, Hashable] = {}
    for id, unit in graph.units.items():
        if len(unit.tokens) == 1 and not unit.edges:
            keys[id] = "token", unit.tokens[0]
        else:
            keys[id] = id
            diagram.nodes[id] = Node("implicit", "implicit") if unit.implicit else Node("unit")
            diagram.edges += [Edge(id, ("token", position)) for position in unit.tokens]
    for parent, edge in graph.edges():
        kind: EdgeKind = (
            "linkage" if graph.units[parent].is_linkage else "remote" if edge.remote else "primary"
        )
        label = "|".join(edge.categories)
        diagram.edges.append(Edge(parent, keys[edge.child], label, kind, (parent, edge) in differing))
    return diagram.checked(graph.where or None)
