"""An AMR graph as linked vertices, each with the tokens that express it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import penman
from penman.models import amr

from fairseq_amr.amr.alignment.marks import aligned
from fairseq_amr.amr.isi_notation import marked_tokens, unaligned
from fairseq_amr.amr.notation import unquoted
from fairseq_amr.text.tokens import Span

# The words of "US-led" and "said—but" belong to different nodes.
_JOINT = re.compile(r"(?<=[^\W\d_])[-/\u2010\u2011]+(?=\w)|(?<=\d)[-\u2010\u2011](?=[^\W\d_])|[\u2013\u2014]")
GRAMMATICAL_ROLES = ("polarity", "mode", "polite", "wiki", "li")


@dataclass(eq=False)
class Vertex:
    """A node, or a constant if it has no ``variable``.

    ``children`` follow the PENMAN text, where this vertex and those below it have the numbers in ``subtree``.
    ``outgoing`` and ``incoming`` have inverse roles turned round, and include re-entrancies.
    """

    variable: str | None
    label: str
    tokens: list[int]
    parent: "Vertex | None" = None
    role: str = ""
    subtree: range = range(0)
    is_string: bool = False
    children: list["Vertex"] = field(default_factory=list)
    outgoing: list["Link"] = field(default_factory=list)
    incoming: list["Link"] = field(default_factory=list)

    @property
    def is_grammatical(self) -> bool:
        return self.role in GRAMMATICAL_ROLES

    def child(self, role: str) -> "Vertex | None":
        return next((child for child in self.children if child.role == role), None)

    def has(self, role: str, label: str) -> bool:
        return (role, label) in self._facts

    @cached_property
    def _facts(self) -> set[tuple[str, str]]:
        return {(link.role, link.target.label) for link in self.outgoing}

    def is_below(self, other: "Vertex") -> bool:
        """Return whether this vertex is ``other``, or is written inside it."""
        return self.subtree.start in other.subtree

    def own_tokens(self) -> list[int]:
        """Return the tokens of the concept and its name, or else of its constants, as for a date."""
        name = self.child("name")
        tokens = [*self.tokens, *(name.own_tokens() if name else ())]
        parts = (part for part in self.children if not part.variable or self.label == "date-entity")
        return tokens or [at for part in parts if not part.is_grammatical for at in part.tokens]


class Link(NamedTuple):
    """An edge. A re-entrancy is written under ``site``, and may have a further mention at ``tokens``."""

    source: Vertex
    role: str
    target: Vertex
    site: Vertex | None = None
    tokens: Sequence[int] = ()


def finer_tokens(sentence: str, tokens: Sequence[Span]) -> Iterator[Span]:
    """Split the tokens at their hyphens, dashes and slashes."""
    for start, end in tokens:
        cuts = (cut for joint in _JOINT.finditer(sentence, start, end) for cut in joint.span())
        yield from pairwise(sorted({start, *cuts, end}))


def anchored(tree: penman.Tree, words: Sequence[str]) -> list[Vertex]:
    """Align the graph to the words, and return its vertices in the order of the PENMAN text."""
    variables = {variable for variable, _ in tree.nodes()}
    vertices: list[Vertex] = []
    branches: list[tuple[Vertex, str, Vertex | str]] = []

    def add(target: penman.types.Node | str, parent: Vertex | None, role: str) -> Vertex:
        variable, ((_, label), *edges) = target if isinstance(target, tuple) else (None, [("/", target)])
        vertex = Vertex(variable, unquoted(unaligned(label)), marked_tokens(label), parent, role)
        vertex.is_string, first = label.startswith('"'), len(vertices)
        vertices.append(vertex)
        for marked_role, below in edges:
            name = unaligned(marked_role)[1:]
            if isinstance(below, tuple) or unaligned(below) not in variables:
                vertex.children.append(below := add(below, vertex, name))
            branches.append((vertex, name, below))
        vertex.subtree = range(first, len(vertices))
        return vertex

    add(aligned(tree, words).node, None, "")
    nodes = {vertex.variable: vertex for vertex in vertices}
    for source, role, target in branches:
        if isinstance(target, str):
            _connect(Link(source, role, nodes[unaligned(target)], source, marked_tokens(target)))
        else:
            _connect(Link(source, role, target))
    return vertices


def _connect(link: Link) -> None:
    if link.target.variable and amr.model.is_role_inverted(f":{link.role}"):
        link = Link(link.target, link.role.removesuffix("-of"), link.source, link.site)
    link.source.outgoing.append(link)
    link.target.incoming.append(link)
