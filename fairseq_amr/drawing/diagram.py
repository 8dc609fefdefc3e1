"""The nodes and edges of an AMR or UCCA picture, before layout."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import Literal

from fairseq_amr.errors import InputError

MAX_NODES = 1_000
MAX_CROSS_EDGES = 100
MAX_LEVELS = 60
MAX_NODES_TIMES_LEVELS = 16_000

NodeKind = Literal["concept", "top", "constant", "unit", "token", "implicit"]
EdgeKind = Literal["primary", "reentrant", "remote", "linkage"]


@dataclass(frozen=True)
class Node:
    """A node. ``words`` are shown below the label, and ``hint`` is its tooltip."""

    kind: NodeKind
    label: str = ""
    words: str = ""
    hint: str = ""
    differs: bool = False


@dataclass(frozen=True)
class Edge:
    source: Hashable
    target: Hashable
    label: str = ""
    kind: EdgeKind = "primary"
    differs: bool = False


@dataclass
class Diagram:
    """The primary edges form a forest. Nodes of the kind "token" are in sentence order."""

    sentence: str
    nodes: dict[Hashable, Node] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)

    def checked(self, where: str | None) -> "Diagram":
        """Refuse a diagram that is too large, as layout time grows steeply with its size and depth."""
        _check(len(self.nodes), MAX_NODES, "nodes", where)
        cross_edges = sum(edge.kind != "primary" for edge in self.edges)
        _check(cross_edges, MAX_CROSS_EDGES, "re-entrant, remote or linkage edges", where)
        levels = self._levels()
        _check(levels, MAX_LEVELS, "levels", where)
        _check(len(self.nodes), MAX_NODES_TIMES_LEVELS // max(levels, 1), f"nodes on {levels} levels", where)
        return self

    def back_edges(self) -> list[bool]:
        """Return which edges must point upwards, so that the layout has no cycle."""
        children = defaultdict(list)
        for edge in self.edges:
            if edge.kind == "primary":
                children[edge.source].append(edge.target)

        def closes_cycle(edge: Edge) -> bool:
            below: set[Hashable] = set()
            level = {edge.target}
            while level := {child for key in level for child in children[key]} - below:
                below |= level
            upper, lower = (edge.target, edge.source) if edge.source in below else (edge.source, edge.target)
            children[upper].append(lower)
            return edge.source in below

        return [edge.kind != "primary" and closes_cycle(edge) for edge in self.edges]

    def _levels(self) -> int:
        above: dict[Hashable, list[Hashable]] = {key: [] for key in self.nodes}
        for edge, is_upward in zip(self.edges, self.back_edges(), strict=True):
            upper, lower = (edge.target, edge.source) if is_upward else (edge.source, edge.target)
            above[lower] += [upper] * (upper != lower)
        levels: dict[Hashable, int] = {}
        for key in TopologicalSorter(above).static_order():
            levels[key] = 1 + max((levels[upper] for upper in above[key]), default=0)
        return max(levels.values(), default=0)


def _check(count: int, limit: int, things: str, where: str | None) -> None:
    if count > limit:
        raise InputError(f"the graph has {count:,} {things}; at most {limit:,} can be drawn", where)
