"""A tree as the labelled spans that a top-down parser visits (Stern et al. 2017), and back.

A label is a unary chain from the top down, such as ``H A-remote``. It is empty for a span that is no unit.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairseq_amr.ucca.checks import MAX_DEPTH
from fairseq_amr.ucca.formats.brackets import label_of, labelled
from fairseq_amr.ucca.graph_to_tree.tree import ROOT, Tree

Span = tuple[int, int]


class Step(NamedTuple):
    """The gold label and split of one span. A single token has ``split == start``."""

    start: int
    end: int
    label: str
    split: int


def oracle(root: Tree) -> Iterator[Step]:
    """Return the static oracle's steps, which always split off the leftmost child."""
    spans: dict[Tree, Span] = {}

    def span_of(child: Tree | int) -> Span:
        return spans[child] if isinstance(child, Tree) else (child, child + 1)

    if not root.children:
        return
    for tree in reversed(list(root.walk())):
        spans[tree] = span_of(tree.children[0])[0], span_of(tree.children[-1])[1]
    waiting = [root.children]
    while waiting:
        row, chain = waiting.pop(), []
        while len(row) == 1 and isinstance(only := row[0], Tree):
            chain.append(label_of(only))
            row = only.children
        start, split = span_of(row[0])
        yield Step(start, span_of(row[-1])[1], " ".join(chain), split if len(row) > 1 else start)
        if len(row) > 1:
            waiting += row[1:], row[:1]


def tree_of(spans: Iterable[tuple[int, int, str]], length: int) -> Tree:
    """Build a tree from non-crossing spans. Units past the depth limit are dropped, but not tokens."""
    starting: dict[int, list[tuple[Tree, int]]] = defaultdict(list)
    for start, end, label in sorted(spans, key=lambda span: -span[1]):
        starting[start] += [(labelled(name), end) for name in label.split()]
    unclosed = [(Tree(ROOT), length)]
    for position in range(length):
        while unclosed[-1][1] <= position:
            unclosed.pop()
        for tree, end in starting[position][: MAX_DEPTH - len(unclosed)]:
            unclosed[-1][0].children.append(tree)
            unclosed.append((tree, end))
        unclosed[-1][0].children.append(position)
    return unclosed[0][0]
