"""Visiting a graph's nodes from the leaves up."""

from collections.abc import Hashable, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def bottom_up(children: Mapping[_Node, Sequence[_Node]]) -> list[_Node]:
    """Each node, after its children. A cycle raises graphlib's CycleError.

    graphlib gives such an order too, but would take a third of the time of scoring.
    """
    parents = dict.fromkeys(children, 0)
    for own in children.values():
        for child in own:
            parents[child] = parents.get(child, 0) + 1
    order = [node for node, count in parents.items() if not count]
    for node in order:
        for child in children.get(node, ()):
            parents[child] -= 1
            if not parents[child]:
                order.append(child)
    if len(order) < len(parents):
        TopologicalSorter(children).prepare()
    return order[::-1]
