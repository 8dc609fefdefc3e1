"""Remote edges as choices between spans (Jiang et al. 2019, section 2.3)."""

from collections.abc import Iterable
from typing import NamedTuple

from fairseq_amr.ucca.graph import Edge, Graph
from fairseq_amr.ucca.spans import Span


class Remote(NamedTuple):
    parent: int
    category: str
    child: int


def unit_spans(graph: Graph) -> dict[int, Span]:
    """Return the span of each unit that has tokens, gaps included, with children first."""
    order = [graph.root]
    for id in order:
        order += [edge.child for edge in graph.units[id].primary_edges]
    spans: dict[int, Span] = {}
    for id in reversed(order):
        unit = graph.units[id]
        parts = [(position, position + 1) for position in unit.tokens]
        parts += [spans[edge.child] for edge in unit.primary_edges if edge.child in spans]
        if parts:
            spans[id] = min(parts)[0], max(end for _, end in parts)
    return spans


def candidate_parents(graph: Graph, spans: dict[int, Span]) -> dict[Span, int]:
    """Map each span to its lowest unit that has children, as units with one span look alike."""
    candidates: dict[Span, int] = {}
    for id, span in reversed(spans.items()):
        if span not in candidates or graph.units[id].primary_edges:
            candidates[span] = id
    return candidates


def remotes_of(graph: Graph) -> list[Remote]:
    return [Remote(parent, edge.category, edge.child) for parent, edge in graph.edges() if edge.remote]


def attach(graph: Graph, proposals: Iterable[Remote]) -> list[Remote]:
    """Add each edge in turn, unless it would repeat an edge or close a cycle. Returns those added."""
    added = []
    for remote in proposals:
        edges = graph.units[remote.parent].edges
        is_new = all(edge.child != remote.child for edge in edges)
        if is_new and not _reaches(graph, remote.child, remote.parent):
            edges.append(Edge(remote.child, (remote.category,), remote=True))
            edges.sort(key=lambda edge: edge.child)
            added.append(remote)
    return added


def _reaches(graph: Graph, start: int, goal: int) -> bool:
    seen, waiting = {start}, [start]
    while waiting and goal not in seen:
        new = {edge.child for edge in graph.units[waiting.pop()].edges} - seen
        seen |= new
        waiting += new
    return goal in seen
