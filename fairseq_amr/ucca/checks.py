"""What every graph must satisfy, whatever format it was read from."""

from collections import Counter
from collections.abc import Callable
from graphlib import CycleError

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.graph import Graph, bottom_up

MAX_TOKENS = 20_000
MAX_UNITS = 60_000
MAX_EDGES = 120_000
MAX_DEPTH = 200

# From a unit's id to its name in the file, and to the file and line that define it.
Naming = Callable[[int], tuple[str, str]]


def check_size(tokens: int, units: int, edges: int, where: str) -> None:
    sizes = ("tokens", tokens, MAX_TOKENS), ("units", units, MAX_UNITS), ("edges", edges, MAX_EDGES)
    for name, count, limit in sizes:
        if count > limit:
            raise InputError(f"the graph has more than {limit:,} {name}; split the passage", where)


def check(graph: Graph, naming: Naming) -> Graph:
    """Return the graph, or raise an error if it has a cycle or anything has two primary parents."""
    edges = sum(len(unit.edges) for unit in graph.units.values())
    check_size(len(graph.tokens), len(graph.units), edges, graph.where)
    _check_acyclic(graph, naming)
    parents = Counter(edge.child for unit in graph.units.values() for edge in unit.primary_edges)
    parents.update(edge.child for _, edge in graph.edges() if edge.remote and edge.child == graph.root)
    for id, count in parents.items():
        if count > 1 or id == graph.root:
            name, where = naming(id)
            fault = "has two primary parents; all but one edge into a unit must be remote"
            raise InputError(
                f"unit {name} {'is the root, but has a parent' if id == graph.root else fault}", where
            )
    owned: set[int] = set()
    for id, unit in graph.units.items():
        for position in unit.tokens:
            if position in owned:
                text = graph.tokens[position].text
                raise InputError(f"token {position + 1} ({text!r}) is attached twice", naming(id)[1])
            owned.add(position)
    return graph


def _check_acyclic(graph: Graph, naming: Naming) -> None:
    try:
        order = bottom_up({id: [edge.child for edge in unit.edges] for id, unit in graph.units.items()})
    except CycleError as error:
        cycle = error.args[1][::-1]
        names = " -> ".join(naming(id)[0] for id in cycle[:12])
        raise InputError(f"the edges form a cycle: {names}", naming(cycle[0])[1]) from error
    heights: dict[int, int] = {}
    for id in order if len(order) > MAX_DEPTH else ():
        heights[id] = 1 + max((heights[edge.child] for edge in graph.units[id].primary_edges), default=0)
        if heights[id] > MAX_DEPTH:
            raise InputError(f"the graph is nested more than {MAX_DEPTH} deep", naming(id)[1])
