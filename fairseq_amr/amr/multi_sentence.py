"""Join the graphs of several sentences as one ``multi-sentence`` graph."""

from collections.abc import Iterator, Sequence

import penman
from penman.types import Node

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.restore import restore

_CONCEPT = "multi-sentence"


def join_sentences(graphs: Sequence[penman.Tree]) -> penman.Tree:
    """Put the graphs under one root, in order, and merge their repairs and warnings."""
    nodes = [
        node
        for number, graph in enumerate(graphs)
        for node in _sentences(_with_unique_variables(graph, number))
    ]
    root = "root", [("/", _CONCEPT), *((f":snt{number}", node) for number, node in enumerate(nodes, 1))]
    # The round trip gives the variables their usual names.
    whole = restore(linearize(penman.Tree(root), "pointer"), "pointer")
    parts = [graph.metadata for graph in (*graphs, whole)]
    words = {key: " ".join(part.get(key, "") for part in parts) for key in ("status", "repairs", "warnings")}
    metadata = {key: " ".join(dict.fromkeys(text.split())) for key, text in words.items() if text.strip()}
    return penman.Tree(whole.node, metadata)


def _with_unique_variables(graph: penman.Tree, number: int) -> Node:
    """Rename the variables so that they clash with no other graph's and with no constant."""
    names = {variable: f"{number} {variable}" for variable, _ in graph.nodes()}

    def renamed(node: Node) -> Node:
        variable, (concept, *edges) = node
        edges = [(role, renamed(to) if isinstance(to, tuple) else names.get(to, to)) for role, to in edges]
        return names[variable], [concept, *edges]

    return renamed(graph.node)


def _sentences(node: Node) -> Iterator[Node]:
    """Yield the node, or its sentences if it is a multi-sentence itself."""
    variable, ((_, concept), *edges) = node
    is_plain = all(role.startswith(":snt") and isinstance(to, tuple) for role, to in edges)
    is_referred_to = any(to == variable for _, (_, to) in penman.Tree(node).walk())
    if concept == _CONCEPT and edges and is_plain and not is_referred_to:
        yield from (to for _, to in edges)
    else:
        yield node
