"""Graphs to constituent trees and back (Jiang et al. 2019, section 2.1).

In "Er ging heute umher" the unit "ging umher" has a gap. The unit in the gap moves inside it and is marked,
and restoring moves it out again:

    (H (A Er) (P ging (D-ancestor heute) umher))
"""

from collections import Counter
from collections.abc import Sequence

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.checks import MAX_DEPTH
from fairseq_amr.ucca.graph import PUNCTUATION, Edge, Graph, Token, Unit
from fairseq_amr.ucca.graph_to_tree.lossless import first_parts, to_lossless_tree
from fairseq_amr.ucca.graph_to_tree.tree import ROOT, Tree

# Every other move is counted under the number of levels that it goes down.
OUT_OF_A_DISCONTINUOUS_UNIT = 0


def to_tree(graph: Graph, moves: Counter[int] | None = None, lossless: bool = False) -> Tree:
    """Convert the primary edges to a tree, without second categories, linkages or empty units.

    ``moves`` counts the moves that closed gaps, by their distance. A ``lossless`` tree needs none.
    """
    remote = {edge.child for _, edge in graph.edges() if edge.remote}

    def converted(id: int, category: str) -> Tree:
        unit = graph.units[id]
        subtrees = (converted(edge.child, edge.category) for edge in unit.primary_edges)
        return Tree(category, [*unit.tokens, *(t for t in subtrees if t.children)], id in remote)

    root = converted(graph.root, ROOT)
    gaps = _Gaps(root)
    for position, token in enumerate(graph.tokens):
        if position not in gaps.parents:
            fault = f"token {position + 1} ({token.text!r}) is not under the root, so the graph has no tree"
            raise InputError(fault, graph.where)
    if lossless:
        return to_lossless_tree(root, graph.where)
    gaps.close(Counter() if moves is None else moves, graph.where)
    return root


def learnable_tree(graph: Graph, lossless: bool = False) -> Tree | None:
    """Return the graph's tree, or None unless it has tokens and all are under its root."""
    try:
        tree = to_tree(graph, lossless=lossless)
    except InputError:
        return None
    return tree if tree.children else None


def from_tree(root: Tree, id: str, tokens: Sequence[Token]) -> Graph:
    """Convert a tree to a graph of primary edges. A moved unit goes up a level unless an only child."""
    ids = {tree: number for number, tree in enumerate(root.walk(), 1)}
    first = first_parts(root)
    units = {ids[tree]: Unit() for tree in ids if first[tree] is tree}
    parents: dict[Tree, Tree] = {}
    remaining: Counter[Tree] = Counter()
    for tree in ids:
        for child in tree.children:
            if isinstance(child, int):
                units[ids[first[tree]]].tokens.append(child)
            elif first[child] is child:
                parents[child] = first[tree]
            else:
                continue
            remaining[first[tree]] += 1
    for tree, parent in list(parents.items()):
        if tree.was_moved and parent is not root and remaining[parent] > 1:
            remaining[parent] -= 1
            parents[tree] = parents[parent]
    for tree, parent in parents.items():
        units[ids[parent]].edges.append(Edge(ids[tree], (tree.category,)))
    for tree in ids:
        if unit := units.get(ids[tree]):
            unit.edges.sort(key=lambda edge: edge.child)
            unit.is_punctuation = tree.category == PUNCTUATION and not unit.edges
    return Graph(id, list(tokens), units, 1)


class _Gaps:
    """Remove a tree's discontinuities. A set of token positions is stored as a bit mask."""

    def __init__(self, root: Tree) -> None:
        self._root = root
        self._trees = list(root.walk())
        self.parents = {child: tree for tree in self._trees for child in tree.children}
        self._covered: dict[Tree, int] = {}
        for tree in reversed(self._trees):
            self._covered[tree] = sum(map(self._bits, tree.children))

    def close(self, moves: Counter[int], where: str) -> None:
        # Narrowest first, so that a unit moves once, straight to where it ends up.
        children_first = self._trees[::-1]
        for tree in sorted(children_first, key=self._width):
            while (position := self._first_gap(tree)) is not None:
                moves[self._fill(tree, position, where)] += 1
        for tree in self._trees:
            tree.children = []
        for child in sorted(self.parents, key=lambda child: _lowest(self._bits(child))):
            self.parents[child].children.append(child)
        for tree in self._trees:
            self._ancestors(tree, where)

    def _bits(self, child: Tree | int) -> int:
        return self._covered[child] if isinstance(child, Tree) else 1 << child

    def _width(self, tree: Tree) -> int:
        return self._covered[tree].bit_length() - _lowest(self._covered[tree])

    def _first_gap(self, tree: Tree) -> int | None:
        bits = self._covered[tree]
        # Adding the lowest bit carries past the first run of tokens.
        carried = bits + (bits & -bits)
        return _lowest(carried) if carried & bits else None

    def _ancestors(self, tree: Tree, where: str) -> list[Tree]:
        """Return the path from the tree itself up to the root."""
        line = [tree]
        while line[-1] is not self._root:
            line.append(self.parents[line[-1]])
        if len(line) > MAX_DEPTH:
            raise InputError(f"closing its gaps nests the graph more than {MAX_DEPTH} deep", where)
        return line

    def _fill(self, tree: Tree, position: int, where: str) -> int:
        """Move the token at ``position`` into ``tree``, with as much around it as has no gap."""
        above = self._ancestors(tree, where)
        moved: Tree | int = position
        while (source := self.parents[moved]) not in above and self._first_gap(source) is None:
            moved = source
        distance = above.index(source) if source in above else OUT_OF_A_DISCONTINUOUS_UNIT
        for changed in set(above) ^ set(self._ancestors(source, where)):
            self._covered[changed] ^= self._bits(moved)
        self.parents[moved] = tree
        if isinstance(moved, Tree) and source in above:
            moved.was_moved = True
        return distance


def _lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
