"""AMR graphs as diagrams."""

from collections.abc import Collection

import penman
from penman.models.amr import model as amr_model
from penman.surface import Alignment

from fairseq_amr.drawing.diagram import Diagram, Edge, Node, NodeKind
from fairseq_amr.errors import InputError
from fairseq_amr.scoring.smatch.triples import TOP, Branch


def amr_diagram(
    graph: penman.Tree | penman.Graph, where: str | None = None, differing: Collection[Branch] = ()
) -> Diagram:
    """Make a diagram whose edges run as they are written, so inverse roles keep their -of."""
    tree = penman.configure(graph, model=amr_model) if isinstance(graph, penman.Graph) else graph
    tokens = tree.metadata.get("tok", "").split()
    diagram = Diagram(tree.metadata.get("snt", " ".join(tokens)))
    nodes = dict(tree.nodes())
    if len(nodes) < len(tree.nodes()):
        raise InputError("a variable is defined twice", where)
    if TOP in differing:
        diagram.nodes[TOP] = Node("constant", "top", differs=True)
        diagram.edges.append(Edge(TOP, tree.node[0], differs=True))
    for variable, branches in nodes.items():
        concept, words = _split(str(dict(branches).get("/") or variable), tokens)
        kind: NodeKind = "top" if variable == tree.node[0] else "concept"
        diagram.nodes[variable] = Node(kind, concept, words, variable, (variable, 0) in differing)
    for variable, branches in nodes.items():
        for index, (role, target) in enumerate(branches):
            if role == "/":
                continue
            label, differs = _split(role, tokens)[0].removeprefix(":"), (variable, index) in differing
            if isinstance(target, tuple):
                diagram.edges.append(Edge(variable, target[0], label, "primary", differs))
                continue
            name, words = _split(str(target), tokens)
            if name in nodes:
                diagram.edges.append(Edge(variable, name, label, "reentrant", differs))
            else:
                diagram.nodes[variable, index] = Node("constant", name, words, differs=differs)
                diagram.edges.append(Edge(variable, (variable, index), label, "primary", differs))
    return diagram.checked(where)


def _split(label: str, tokens: list[str]) -> tuple[str, str]:
    """Return a label without its alignment mark, and the tokens that the mark points to."""
    if label.endswith('"') or "~" not in label:
        return label, ""
    bare, _, mark = label.rpartition("~")
    indices = Alignment.from_string(mark).indices
    return bare, " ".join(tokens[index] for index in indices if index < len(tokens))
