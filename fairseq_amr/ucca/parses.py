"""A parser's output, and the line on which fairseq-generate prints it.

The line is the tree, then each remote edge as PARENT:CATEGORY:CHILD. Units count from 1 by opening bracket.

    (ROOT (H (A-remote Anna) (P came)) (L and) (H (P ate)) (U .)) 6:A:3
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.checks import MAX_TOKENS
from fairseq_amr.ucca.formats.brackets import bracketed, escaped, parse_trees, unescaped
from fairseq_amr.ucca.graph import Edge, Graph, Token, Unit, looks_like_punctuation
from fairseq_amr.ucca.graph_to_tree.tree import ROOT, Tree
from fairseq_amr.ucca.remotes import Remote, attach

_REMOTE = re.compile(r"([0-9]{1,9}):(\S+):([0-9]{1,9})")


@dataclass
class Parse:
    tree: Tree
    remotes: list[Remote]
    graph: Graph

    @property
    def line(self) -> str:
        remotes = (f"{parent}:{escaped(category)}:{child}" for parent, category, child in self.remotes)
        return " ".join([bracketed(self.tree, self.graph.words), *remotes])


def unparsed(words: Sequence[str], id: str, where: str) -> Graph:
    """Make a graph of tokens alone, as input to a parser."""
    return Graph(
        id, [Token(word, looks_like_punctuation(word)) for word in words], {1: Unit()}, 1, where=where
    )


def failed(sentence: Graph) -> Graph:
    """Make a failed parse: the tokens in one unit, or no tokens if there are too many."""
    if not 0 < len(sentence.tokens) <= MAX_TOKENS:
        return Graph(sentence.id, [], {1: Unit()}, 1, where=sentence.where, failed=True)
    units = {1: Unit([Edge(2, ("H",))]), 2: Unit(tokens=list(range(len(sentence.tokens))))}
    return replace(sentence, units=units, root=1, failed=True)


def is_parse(line: str) -> bool:
    return line.lstrip().startswith((f"({ROOT} ", f"({ROOT})"))


def read_parse(line: str, id: str, where: str) -> Graph:
    tree, bracket, remotes = line.rpartition(")")
    graphs = list(parse_trees([(where, tree + bracket)]))
    if len(graphs) != 1:
        raise InputError(f"the line must hold one tree, which starts with ({ROOT}", where)
    graph = replace(graphs[0], id=id, tokens=unparsed(graphs[0].words, id, where).tokens)
    for text in remotes.split():
        match = _REMOTE.fullmatch(text)
        if not match or not {int(match[1]), int(match[3])} <= graph.units.keys():
            raise InputError(
                f"{text[:40]!r} is not PARENT:CATEGORY:CHILD with two of the tree's units", where
            )
        if not attach(graph, [Remote(int(match[1]), unescaped(match[2]), int(match[3]))]):
            raise InputError(f"the remote edge {text[:40]} repeats an edge or closes a cycle", where)
    return graph
