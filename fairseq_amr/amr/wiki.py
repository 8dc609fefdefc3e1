"""Wiki links from a table of the names in the training graphs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import penman

from fairseq_amr.amr.draft import Draft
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


def wikify(root: Draft, table: Mapping[str, str]) -> None:
    """Give each named node its link, or ``-`` if the table lacks the name."""
    for node in root.walk():
        roles = [role for role, _ in node.edges]
        if ":name" in roles and ":wiki" not in roles:
            index = roles.index(":name")
            name = node.edges[index][1]
            if isinstance(name, Draft):
                link = table.get(_spelling(name.edges), _NO_PAGE)
                node.edges.insert(index, (":wiki", link if link == _NO_PAGE else quoted(link)))


def _spelling(edges: Iterable[tuple[str, object]]) -> str:
    return " ".join(
        word.strip('"') for role, word in edges if role.startswith(":op") and isinstance(word, str)
    )
