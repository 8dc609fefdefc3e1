"""Wikification, by looking names up in a table made from the training graphs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import penman
from penman.types import Branch, Node

from fairseq_amr.amr.isi_notation import unaligned
from fairseq_amr.amr.notation import requoted
from fairseq_amr.errors import InputError
from fairseq_amr.manifest import read_json

WIKI_FILE = "wiki.json"

_NO_PAGE = "-"


def links(tree: penman.Tree) -> Iterator[tuple[str, str]]:
    """Yield each name in the graph that has a link, with that link."""
    for _, branches in tree.nodes():
        targets = dict(branches)
        name, link = targets.get(":name"), targets.get(":wiki")
        if isinstance(name, tuple) and isinstance(link, str):
            yield _spelling(name[1]), link.removeprefix('"').removesuffix('"')


def link_table(counts: Counter[tuple[str, str]]) -> dict[str, str]:
    """Return the commonest link of each name."""
    return dict(pair for pair, _ in reversed(counts.most_common()))


def read_link_table(folder: Path) -> dict[str, str]:
    table = read_json(folder / WIKI_FILE)
    if not isinstance(table, dict) or not all(isinstance(link, str) for link in table.values()):
        raise InputError("is damaged: it is not a table from names to links", folder / WIKI_FILE)
    return table


def have_links(trees: Iterable[penman.Tree]) -> bool:
    return any(_is_link(branch) for tree in trees for _, branches in tree.nodes() for branch in branches)


def without_links(tree: penman.Tree) -> penman.Tree:
    return penman.Tree(_unlinked(tree.node), tree.metadata)


def wikify(tree: penman.Tree, table: Mapping[str, str], dash: bool = False) -> penman.Tree:
    """Replace the graph's links by those of the table.

    With ``dash``, a name without a link gets ``-``, which claims that it has no page.
    An empty table adds nothing.
    """

    def linked(node: Node) -> Node:
        branches = [(role, linked(to) if isinstance(to, tuple) else to) for role, to in node[1]]
        roles = [role for role, _ in branches]
        if ":name" in roles and isinstance(name := branches[index := roles.index(":name")][1], tuple):
            link = table.get(_spelling(name[1]), _NO_PAGE)
            if link != _NO_PAGE or (dash and table):
                branches.insert(index, (":wiki", link if link == _NO_PAGE else requoted(link)))
        return node[0], branches

    return penman.Tree(linked(_unlinked(tree.node)), tree.metadata)


def _is_link(branch: Branch) -> bool:
    """Return whether the branch is a :wiki constant. A node under :wiki is a parser's mistake."""
    role, target = branch
    return unaligned(role).lower() == ":wiki" and not isinstance(target, tuple)


def _unlinked(node: Node) -> Node:
    variable, branches = node
    return variable, [
        (role, _unlinked(target) if isinstance(target, tuple) else target)
        for role, target in branches
        if not _is_link((role, target))
    ]


def _spelling(edges: Iterable[tuple[str, object]]) -> str:
    return " ".join(
        word.strip('"') for role, word in edges if role.startswith(":op") and isinstance(word, str)
    )
