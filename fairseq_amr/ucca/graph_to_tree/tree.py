"""A constituent tree over token positions."""

from collections.abc import Iterator
from dataclasses import dataclass, field

ROOT = "ROOT"


@dataclass(eq=False)
class Tree:
    """A constituent. ``children`` are trees and token positions, in the order of the text.

    ``was_moved`` belongs to the paper's way of closing gaps, and ``continues`` to the lossless one.
    """

    category: str
    children: list["Tree | int"] = field(default_factory=list)
    has_remote_parent: bool = False
    was_moved: bool = False
    continues: int = 0

    def walk(self) -> Iterator["Tree"]:
        """Yield the subtrees in pre-order."""
        waiting = [self]
        while waiting:
            yield (tree := waiting.pop())
            waiting += (child for child in reversed(tree.children) if isinstance(child, Tree))
