"""The intermediate graph between a sequence and PENMAN, which has nodes but no variables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import penman
from penman.types import Node


@dataclass(eq=False)
class Draft:
    concept: str = ""
    pointer: str | None = None
    edges: list[tuple[str, "Target"]] = field(default_factory=list)

    def walk(self) -> Iterator["Draft"]:
        """Yield every node once, in the order of the sequence."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(target for _, target in reversed(node.edges) if isinstance(target, Draft))


@dataclass(frozen=True)
class Pointer:
    """A mention of whichever node carries this pointer."""

    name: str


@dataclass(frozen=True)
class Reference:
    """A re-entrancy."""

    node: Draft


Target = Draft | Pointer | Reference | str


def with_variables(root: Draft) -> penman.Tree:
    nodes = list(root.walk())
    # A variable spelled like a constant would turn that constant into an edge.
    taken = {target for node in nodes for _, target in node.edges if isinstance(target, str)}
    used: Counter[str] = Counter()
    variables: dict[Draft, str] = {}
    for node in nodes:
        initial = node.concept[0].lower() if node.concept[0].isascii() and node.concept[0].isalpha() else "x"
        while node not in variables or variables[node] in taken:
            used[initial] += 1
            variables[node] = initial if used[initial] == 1 else f"{initial}{used[initial]}"

    def spelled(target: Target) -> Node | str:
        if isinstance(target, Draft):
            return built(target)
        return variables[target.node] if isinstance(target, Reference) else str(target)

    def built(node: Draft) -> Node:
        return variables[node], [("/", node.concept), *((role, spelled(to)) for role, to in node.edges)]

    return penman.Tree(built(root))
