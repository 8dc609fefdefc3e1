"""Normalise a graph as SemEval-2019 did before it compared two.

The rules overlap, so the result depends on their order. That order, and where punctuation lands, are those
of the reference scorer, against which the tests check the counts.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from fairseq_amr.ucca.graph import PUNCTUATION, Graph

TO_TOKEN = "Terminal"

_OUTSIDE_SCENES = ("H", "L", "G", PUNCTUATION)
# No rule applies to a unit without an edge of one of these categories.
_REWRITTEN = ("P", "S", "A", "C", "F")
_CHILD_NUMBER, _PARENT_NUMBER = attrgetter("child.number"), attrgetter("parent.number")


@dataclass(eq=False, slots=True)
class Node:
    """A unit, or with ``position`` a token. Its arcs stay in the order of their other ends' numbers."""

    number: int
    position: int | None = None
    implicit: bool = False
    is_punctuation: bool = False
    is_linkage: bool = False
    # The bits that a token adds to a yield.
    word: int = 0
    down: list["Arc"] = field(default_factory=list)
    up: list["Arc"] = field(default_factory=list)
    # The traversal has seen the children before this index. It is reset when the arcs change.
    cursor: int = 0

    def next_unseen(self, seen: set["Node"]) -> "Node | None":
        while self.cursor < len(self.down) and self.down[self.cursor].child in seen:
            self.cursor += 1
        return self.down[self.cursor].child if self.cursor < len(self.down) else None

    @property
    def is_foundational(self) -> bool:
        return self.position is None and not self.is_punctuation and not self.is_linkage

    @property
    def primary(self) -> "Arc | None":
        for arc in self.up:
            if not arc.remote and arc.parent.is_foundational:
                return arc
        return None

    def having(self, *categories: str) -> list["Arc"]:
        return [arc for arc in self.down if arc.category in categories]


@dataclass(eq=False, slots=True)
class Arc:
    parent: Node
    child: Node
    category: str
    remote: bool = False


class NormalForm:
    def __init__(self, graph: Graph, token_bits: Sequence[int]) -> None:
        self.token_bits = token_bits
        # Negative numbers put tokens before units.
        self._tokens = [
            Node(position - len(graph.tokens), position, is_punctuation=token.is_punctuation, word=bits)
            for position, (token, bits) in enumerate(zip(graph.tokens, token_bits, strict=True))
        ]
        self.units = {
            id: Node(id, None, unit.implicit, unit.is_punctuation, unit.is_linkage)
            for id, unit in graph.units.items()
        }
        self._root = self.units[graph.root]
        for id, unit in graph.units.items():
            for position in unit.tokens:
                _link(self.units[id], self._tokens[position], TO_TOKEN)
            for edge in unit.edges:
                _link(self.units[id], self.units[edge.child], edge.category, edge.remote)
        self._place_punctuation()
        for node in self._top_down():
            if node.having(*_REWRITTEN):
                self._rewrite(node)
        self._place_punctuation()

    def lift(self, function: Node) -> None:
        """Move a function word to the root, so that where it was attached does not count."""
        primary = function.primary
        assert primary
        _unlink(next(arc for arc in function.up if arc.parent is primary.parent))
        # If a rule removed the root, a new one stands in.
        if self.units.get(self._root.number) is not self._root:
            self._root = self._new_unit()
        _link(self._root, function, "F")

    def _top_down(self) -> Iterator[Node]:
        """Yield each unit once, depth first, following the arcs as the caller changes them."""
        seen: set[Node] = set()
        for top in [unit for _, unit in sorted(self.units.items()) if not unit.up]:
            path: list[Node] = []
            unit: Node | None = top
            while unit or path:
                if unit:
                    seen.add(unit)
                    path.append(unit)
                    yield unit
                else:
                    path.pop()
                unit = path[-1].next_unseen(seen) if path else None

    def _rewrite(self, unit: Node | None) -> None:
        if unit and unit.is_foundational:
            self._wrap_scene(unit)
        # A rule that removes the unit returns its parent for the next rule.
        for rule in self._flatten_centre, self._flatten_functions, self._flatten_participants:
            if unit and unit.is_foundational:
                unit = rule(unit)

    def _wrap_scene(self, unit: Node) -> None:
        """Wrap loose scene elements, at the top or beside whole scenes, in a scene of their own."""
        if unit.having("P", "S", "A") and (not unit.up or unit.having("H")):
            scene = self._new_unit()
            _link(unit, scene, "H")
            for arc in [arc for arc in unit.down if arc.category not in _OUTSIDE_SCENES]:
                _link(scene, arc.child, arc.category, arc.remote)
                _unlink(arc)

    def _flatten_centre(self, unit: Node) -> Node | None:
        """Flatten a centre inside a centre, and a centre that is an only child."""
        if len(centres := unit.having("C")) != 1:
            return unit
        (centre,), above = centres, unit.primary
        if above and above.category == "C" and len(above.parent.having("C")) == 1:
            for arc in [arc for arc in unit.up if arc.remote]:
                _link(arc.parent, centre.child, arc.category, remote=True)
            for arc in unit.down:
                _link(above.parent, arc.child, arc.category, arc.remote)
            return self._remove(unit)
        if len(unit.down) > 1:
            return unit
        for arc in unit.up:
            arc.remote |= centre.remote
        return self._bypass(unit)

    def _flatten_functions(self, unit: Node) -> Node | None:
        """Flatten function units that have inner structure or are only children."""
        if not unit.up:
            return unit
        for function in [arc.child for arc in unit.having("F")]:
            if len(function.having(TO_TOKEN)) < len(function.down):
                for arc in function.down:
                    _link(unit, arc.child, "F" if arc.category == "C" else arc.category, arc.remote)
                self._remove(function)
        return self._bypass(unit) if len(unit.down) == len(unit.having("F")) == 1 else unit

    def _flatten_participants(self, unit: Node) -> Node | None:
        """Flatten a participant that is an only child, and drop implicit ones outside scenes."""
        participants = [arc.child for arc in unit.having("A")]
        if len(unit.down) == len(participants) == 1:
            return self._bypass(unit)
        if not unit.having("P", "S"):
            for participant in participants:
                if participant.implicit:
                    self._remove(participant)
        return unit

    def _bypass(self, unit: Node) -> Node | None:
        for arc in unit.up:
            _link(arc.parent, unit.down[0].child, arc.category, arc.remote)
        return self._remove(unit)

    def _remove(self, unit: Node) -> Node | None:
        """Remove a unit and the ancestors that this leaves childless. Return its parent."""
        parent = unit.primary.parent if unit.primary else None
        for arc in [*unit.down, *unit.up]:
            _unlink(arc)
        self.units.pop(unit.number, None)
        if parent and not parent.down and not parent.implicit and parent.primary:
            self._remove(parent)
        return parent

    def _new_unit(self, is_punctuation: bool = False) -> Node:
        number = len(self.units) + 1
        while number in self.units:
            number += 1
        self.units[number] = Node(number, is_punctuation=is_punctuation)
        return self.units[number]

    def _place_punctuation(self) -> None:
        """Attach each mark to the lowest unit that holds the words on both sides of it."""
        for unit in [unit for _, unit in sorted(self.units.items()) if unit.is_punctuation]:
            self._remove(unit)
        words = [token for token in self._tokens if not token.is_punctuation]
        for mark in self._tokens:
            if mark.is_punctuation and not mark.up:
                after = bisect_left(words, mark.number, key=lambda word: word.number)
                # For a mark before the first word, the index wraps round to the last word.
                parent = _common_ancestor(words[after - 1], words[after : after + 1]) if words else None
                unit = self._new_unit(is_punctuation=True)
                _link(parent or self._root, unit, PUNCTUATION)
                _link(unit, mark, TO_TOKEN)


def _common_ancestor(word: Node, following: list[Node]) -> Node | None:
    """Return the nearest unit above both words, or above ``word``'s own unit if none follows."""
    shared = {unit for other in following for unit in _ancestors(other)}
    for unit in _ancestors(word):
        if unit.is_foundational and (unit in shared if following else not unit.having(TO_TOKEN)):
            return unit
    return None


def _ancestors(node: Node) -> Iterator[Node]:
    """Yield the ancestors, nearest first, along remote arcs too."""
    queue, seen = [node], {node}
    for below in queue:
        for arc in below.up:
            if arc.parent not in seen:
                seen.add(arc.parent)
                queue.append(arc.parent)
                yield arc.parent


def _link(parent: Node, child: Node, category: str, remote: bool = False) -> None:
    arc = Arc(parent, child, category, remote)
    insort(parent.down, arc, key=_CHILD_NUMBER)
    parent.cursor = 0
    insort(child.up, arc, key=_PARENT_NUMBER)


def _unlink(arc: Arc) -> None:
    down = arc.parent.down
    del down[down.index(arc, bisect_left(down, arc.child.number, key=_CHILD_NUMBER))]
    arc.parent.cursor = 0
    arc.child.up.remove(arc)
