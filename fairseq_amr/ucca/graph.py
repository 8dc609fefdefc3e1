"""A UCCA graph: a tree of units over tokens, with remote edges that make it a DAG."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter
from typing import TypeVar

CATEGORIES = ("A", "C", "D", "E", "F", "G", "H", "L", "N", "P", "Q", "R", "S", "T", "U")
PUNCTUATION = "U"
LINKAGE_CATEGORIES = ("LA", "LR")

_TREEBANK_BRACKET = re.compile("-[LR][RSC]B-", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Token:
    """A token, with a tagger's ``features`` such as ``pos``, and its ``span`` in the graph's text."""

    text: str
    is_punctuation: bool = False
    paragraph: int = 1
    features: Mapping[str, str] = field(default_factory=dict, compare=False)
    span: tuple[int, int] | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Edge:
    child: int
    categories: tuple[str, ...]
    remote: bool = False

    @property
    def category(self) -> str:
        return self.categories[0]


@dataclass(slots=True)
class Unit:
    """A node of the graph. ``tokens`` are the positions, from 0, of the tokens directly below it."""

    edges: list[Edge] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    implicit: bool = False
    is_punctuation: bool = False
    is_linkage: bool = False

    @property
    def primary_edges(self) -> list[Edge]:
        return [] if self.is_linkage else [edge for edge in self.edges if not edge.remote]


@dataclass
class Graph:
    """A UCCA graph: a tree of units over tokens, plus remote edges.

    Attributes:
        id, text, language: The graph's name, and its sentence and language if they are known.
        tokens, words: The tokens, each with ``text``, ``is_punctuation`` and ``span``, and their texts alone.
        units: Each unit by its number. A unit has ``edges``, ``tokens`` (positions from 0) and ``implicit``.
        root: The number of the root unit.
        where: The file and line that the graph was read from.
        confidence, failed: As in ``Parse``, if a parser made the graph.
        is_tokenized: False for MRP without nodes, whose text is only split at white space.

    >>> Parser("ucca-en").parse("The boy sleeps.").graph.words
    ['The', 'boy', 'sleeps', '.']
    """

    id: str
    tokens: list[Token]
    units: dict[int, Unit]
    root: int
    text: str | None = field(default=None, compare=False)
    where: str = field(default="", compare=False)
    failed: bool = field(default=False, compare=False)
    confidence: float = field(default=0.0, compare=False)
    language: str | None = field(default=None, compare=False, repr=False)
    is_tokenized: bool = field(default=True, compare=False, repr=False)

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    def edges(self) -> Iterator[tuple[int, Edge]]:
        """Yield ``(parent, edge)`` for every edge. An edge has ``child``, ``categories`` and ``remote``."""
        return ((parent, edge) for parent, unit in self.units.items() for edge in unit.edges)


def category_named(name: str) -> str:
    """Put UCCA's own categories in capitals, and leave those of other layers unchanged."""
    name = name.strip()
    return name.upper() if name.upper() in (*CATEGORIES, *LINKAGE_CATEGORIES) else name


def looks_like_punctuation(text: str) -> bool:
    """Return whether the text is punctuation, allowing treebank spellings and invisible characters."""
    kinds = (
        unicodedata.category(character) for character in _TREEBANK_BRACKET.sub("", text).replace("`", "")
    )
    return all(kind[0] == "P" or kind == "Cf" for kind in kinds)


def time_as_adverbial(graph: Graph) -> Graph:
    """Return the graph with category T replaced by D, as in the data of SemEval-2019."""
    return relabelled(graph, "T", "D")


def relabelled(graph: Graph, old: str, new: str) -> Graph:
    def changed(edge: Edge) -> Edge:
        return replace(edge, categories=tuple(dict.fromkeys(new if c == old else c for c in edge.categories)))

    units = {id: replace(unit, edges=[*map(changed, unit.edges)]) for id, unit in graph.units.items()}
    return replace(graph, units=units)


_Node = TypeVar("_Node", bound=Hashable)


def bottom_up(children: Mapping[_Node, Sequence[_Node]]) -> list[_Node]:
    """Sort the nodes topologically, children first. A cycle raises graphlib's CycleError.

    graphlib gives such an order too, but would take a third of the time of scoring.
    """
    parents = dict.fromkeys(children, 0)
    for own in children.values():
        for child in own:
            parents[child] = parents.get(child, 0) + 1
    order = [node for node, count in parents.items() if not count]
    for node in order:
        for child in children.get(node, ()):
            parents[child] -= 1
            if not parents[child]:
                order.append(child)
    if len(order) < len(parents):
        TopologicalSorter(children).prepare()
    return order[::-1]
