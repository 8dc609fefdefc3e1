"""Wiki links from a table of the names in the training graphs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import penman
from penman.types import Node

from fairseq_amr.amr.notation import quoted
from fairseq_amr.errors import InputError
from fairseq_amr.manifest import read_json

WIKI_FILE = "wiki.json"

_NO_PAGE = "-"


def links(tree: penman.Tree) -> Iterator[tuple[str, str]]:
    """Each name in the graph that has a link, with that link."""
    for _, branches in tree.nodes():
        targets = dict(branches)
        name, link = targets.get(":name"), targets.get(":wiki")
        if isinstance(name, tuple) and isinstance(link, str):
            yield _spelling(name[1]), link.removeprefix('"').removesuffix('"')


def link_table(counts: Counter[tuple[str, str]]) -> dict[str, str]:
    """The commonest link of each name."""
    return dict(pair for pair, _ in reversed(counts.most_common()))


def read_link_table(folder: Path) -> dict[str, str]:
    table = read_json(folder / WIKI_FILE)
    if not isinstance(table, dict) or not all(isinstance(link, str) for link in table.values()):
        raise InputError("is damaged: it is not a table from names to links", folder / WIKI_FILE)
    return table


def wikified(tree: penman.Tree, table: Mapping[str, str]) -> penman.Tree:
    """Each named node gets its link, or ``-`` if the table lacks the name. An empty table adds nothing."""

    def linked(node: Node) -> Node:
        branches = [(role, linked(to) if isinstance(to, tuple) else to) for role, to in node[1]]
        roles = [role for role, _ in branches]
        if ":name" in roles and ":wiki" not in roles:
            index = roles.index(":name")
            if isinstance(name := branches[index][1], tuple):
                link = table.get(_spelling(name[1]), _NO_PAGE)
                branches.insert(index, (":wiki", link if link == _NO_PAGE else quoted(link)))
        return node[0], branches

    return penman.Tree(linked(tree.node), tree.metadata) if table else tree


def _spelling(edges: Iterable[tuple[str, object]]) -> str:
    return " ".join(
        word.strip('"') for role, word in edges if role.startswith(":op") and isinstance(word, str)
    )
