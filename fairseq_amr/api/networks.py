"""A parse as a networkx graph."""

from typing import TYPE_CHECKING

from fairseq_amr.extraction.records import Extraction

if TYPE_CHECKING:
    import networkx


def network_of(extraction: Extraction, sentence: str, offset: int) -> "networkx.MultiDiGraph":
    """Attributes are strings, numbers and booleans, since GraphML and GEXF hold nothing else."""
    try:
        import networkx
    except ImportError as error:
        raise ImportError("to_networkx needs networkx; install the extra `networkx`") from error
    graph = networkx.MultiDiGraph(sentence=sentence)
    graph.add_nodes_from(node.id for node in extraction.nodes)
    for id, role, value in extraction.constants:
        attributes = graph.nodes[id]
        attributes[role] = f"{attributes[role]} {value}" if role in attributes else value
    for node in extraction.nodes:
        graph.add_node(node.id, concept=node.concept)
        if node.spans:
            start, end = offset + node.spans[0][0], offset + node.spans[-1][1]
            graph.add_node(node.id, text=node.text, start=start, end=end)
    for source, role, target, remote in extraction.edges:
        graph.add_edge(source, target, role=role, remote=remote)
    return graph
