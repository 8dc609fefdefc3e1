"""A graph as the set of triples that Smatch counts."""

import unicodedata
from dataclasses import dataclass

import penman
from penman.models.amr import model as amr_model

from fairseq_amr.amr.notation import unquoted

Edge = tuple[int, str, int]

# A variable and the index of one of its branches, the concept being the first. TOP is the root's own triple.
Branch = tuple[str, int]
TOP: Branch = ("", -1)


@dataclass(frozen=True)
class Triples:
    """Nodes are numbered. Attributes are ``(node, role, constant)`` and edges ``(source, role, target)``."""

    concepts: dict[int, str]
    attributes: frozenset[tuple[int, str, str]]
    edges: frozenset[Edge]
    top: int | None = None

    def __len__(self) -> int:
        return len(self.concepts) + len(self.attributes) + len(self.edges) + (self.top is not None)


def triples_of(tree: penman.Tree) -> Triples:
    """Return the triples: lower-cased, unquoted, de-inverted, and with undefined variables as constants."""
    nodes = tree.nodes()
    numbers = {variable: number for number, (variable, _) in enumerate(nodes)}
    concepts, attributes, edges = {}, set(), set()
    for variable, branches in nodes:
        node = numbers[variable]
        for role, target in branches:
            name = target[0] if isinstance(target, tuple) else target
            if role == "/":
                concepts[node] = _folded(unquoted(name))
            elif name in numbers:
                edges.add(_deinverted(node, _folded(role), numbers[name]))
            else:
                attributes.add((node, _folded(role), _folded(unquoted(name))))
    return Triples(concepts, frozenset(attributes), frozenset(edges), top=0)


def _folded(text: str) -> str:
    """Lower-case the text and compose its accents (NFC)."""
    return unicodedata.normalize("NFC", text.lower())


def _deinverted(source: int, role: str, target: int) -> Edge:
    while role.endswith("-of") and amr_model.is_role_inverted(role):
        source, role, target = target, amr_model.invert_role(role), source
    # Either direction suits Smatch. The other would give every modified node a second parent.
    return (target, ":mod", source) if role == ":domain" else (source, role, target)
