"""The lossless tree: a unit with gaps is written as its unbroken parts, as by Boyd (2007).

    (H (A Er) (P ging) (D heute) (P-continued umher))

A later part counts back to its unit among the siblings of that category, so ``P-continued2`` passes over one.
"""

from collections import defaultdict
from itertools import count

from fairseq_amr.ucca.checks import check_size
from fairseq_amr.ucca.graph_to_tree.tree import Tree


def to_lossless_tree(root: Tree, where: str) -> Tree:
    """Split each discontinuous unit into contiguous parts. ``root`` must hold every token."""
    parents = {child: tree for tree in root.walk() for child in tree.children}
    top, made = Tree(root.category), count(2)
    latest = {root: top}  # The parts that hold the last token.
    places: dict[Tree, int] = {}
    begun: dict[tuple[Tree, str], int] = defaultdict(int)
    for position in sorted(child for child in parents if isinstance(child, int)):
        line = [parents[position]]
        while line[-1] is not root:
            line.append(parents[line[-1]])
        current = {root: top}
        for unit in reversed(line[:-1]):
            if not (part := latest.get(unit)):
                part, siblings = Tree(unit.category), (parents[unit], unit.category)
                if unit in places:
                    part.continues = begun[siblings] - places[unit]
                else:
                    places[unit], part.has_remote_parent = begun[siblings], unit.has_remote_parent
                    begun[siblings] += 1
                current[parents[unit]].children.append(part)
                check_size(0, next(made), 0, where)
            current[unit] = part
        current[line[0]].children.append(position)
        latest = current
    return top


def first_parts(root: Tree) -> dict[Tree, Tree]:
    """Map each tree to the first part of its unit. A part that continues nothing is its own unit."""
    first = {root: root}
    begun: dict[tuple[Tree, str], list[Tree]] = defaultdict(list)
    for tree in root.walk():
        for child in (child for child in tree.children if isinstance(child, Tree)):
            siblings = begun[first[tree], child.category]
            if 0 < child.continues <= len(siblings):
                first[child] = siblings[-child.continues]
            else:
                siblings.append(child)
                first[child] = child
    return first
