"""Wiki links, which are scored only against gold graphs that have some."""

from collections.abc import Iterable

import penman
from penman.types import Branch, Node

from fairseq_amr.amr.penman_io import unaligned


def have_links(trees: Iterable[penman.Tree]) -> bool:
    return any(_is_link(branch) for tree in trees for _, branches in tree.nodes() for branch in branches)


def without_links(tree: penman.Tree) -> penman.Tree:
    return penman.Tree(_unlinked(tree.node), tree.metadata)


def _is_link(branch: Branch) -> bool:
    """A node under :wiki is a parser's mistake, not a link."""
    role, target = branch
    return unaligned(role).lower() == ":wiki" and not isinstance(target, tuple)


def _unlinked(node: Node) -> Node:
    variable, branches = node
    return variable, [
        (role, _unlinked(target) if isinstance(target, tuple) else target)
        for role, target in branches
        if not _is_link((role, target))
    ]
