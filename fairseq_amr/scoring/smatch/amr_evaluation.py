"""The metrics as Damonte's toolkit, mdtux89/amr-evaluation, counts them.

Its search is that of the ``smatch`` package, but it reads a graph as an older Smatch did: the top triple
holds the root's concept, ``:mod`` is never turned round, and every ``-of`` is an inverse.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import penman
from penman.types import Node

from fairseq_amr.scoring.counts import Counts, overlap
from fairseq_amr.scoring.smatch import smatch_package
from fairseq_amr.scoring.smatch.official import TEXT_REWRITES
from fairseq_amr.scoring.smatch.smatch_package import GOLD_PREFIX, PREDICTED_PREFIX, Graph, Triple

_TOP = "TOP"
_INVERSE = "-of"
_QUOTED = re.compile(r'"([^"]*)"')

# The concept of each variable.
Concepts = Mapping[str, str]


def count(metric: str, gold: str, predicted: str) -> Counts:
    """Count a metric for two graphs, each formatted by ``official.one_line``."""
    sides = [_read(metric, line) for line in (gold, predicted)]
    if metric in _LABELS:
        return overlap(*(_LABELS[metric](concepts, _deinverted(triples)) for concepts, triples in sides))
    if metric in _SELECTIONS:
        sides = [_part(concepts, _SELECTIONS[metric](concepts, _deinverted(own))) for concepts, own in sides]
    return smatch_package.match(_numbered(*sides[0], GOLD_PREFIX), _numbered(*sides[1], PREDICTED_PREFIX))


def _read(metric: str, line: str) -> tuple[Concepts, list[Triple]]:
    """Read a graph's triples in the toolkit's order, which decides the top of a subgraph."""
    line = re.sub(*TEXT_REWRITES[metric], line) if metric in TEXT_REWRITES else line
    concepts: dict[str, str] = {}
    # Each triple has a flag for a target that was not yet defined where it was named.
    found: list[tuple[bool, Triple]] = []

    def visit(node: Node) -> None:
        variable, ((_, concept), *branches) = node
        concepts[variable] = _unquoted(concept).replace(" ", "")
        for number, (role, target) in enumerate(branches, 1):
            is_node = isinstance(target, tuple)
            name = target[0] if is_node else next(iter(_unquoted(target).split()), "")
            # A reference or a constant is turned round only if it is the node's last branch.
            if role.endswith(_INVERSE) and (is_node or number == len(branches)):
                found.append((False, (role[1:].removesuffix(_INVERSE), name, variable)))
            else:
                found.append((not is_node and name not in concepts, (role[1:], variable, name)))
            if is_node:
                visit(target)

    visit(next(penman.iterparse([line])).node)
    places = {variable: place for place, variable in enumerate(concepts)}
    kept = [(ahead, triple) for ahead, triple in found if triple[1] in concepts]
    kept.sort(key=lambda item: (item[1][2] in concepts, places[item[1][1]], item[0]))
    return concepts, [triple for _, triple in kept]


def _unquoted(label: str) -> str:
    """Replace a string's quotes by a final underscore, as the toolkit does. Only Smatch ignores it."""
    return _QUOTED.sub(r"\1_", label)


def _deinverted(triples: Sequence[Triple]) -> list[Triple]:
    """De-invert the inverse roles that the reader left, as the fine-grained metrics do."""
    return [
        (role.removesuffix(_INVERSE), target, source) if role.endswith(_INVERSE) else (role, source, target)
        for role, source, target in triples
    ]


def _part(concepts: Concepts, triples: Sequence[Triple]) -> tuple[Concepts, list[Triple]]:
    """Return the subgraph of these triples. The first node met becomes its top."""
    met = {end: concepts[end] for _, *ends in triples for end in ends if end in concepts}
    return met, [triple for triple in triples if triple[1] in met]


def _numbered(concepts: Concepts, triples: Sequence[Triple], prefix: str) -> Graph:
    names = {variable: f"{prefix}{number}" for number, variable in enumerate(concepts)}
    instances = [("instance", names[variable], concept) for variable, concept in concepts.items()]
    attributes = [(role, names[source], target) for role, source, target in triples if target not in names]
    relations = [(role, names[source], names[target]) for role, source, target in triples if target in names]
    return Graph(
        instances, attributes + [(_TOP, top, concept) for _, top, concept in instances[:1]], relations
    )


def _owners(concepts: Concepts, triples: Sequence[Triple], wanted: str) -> list[str]:
    return [concepts[source] for role, source, _ in triples if role == wanted and source in concepts]


def _reentrancies(concepts: Concepts, triples: Sequence[Triple]) -> list[Triple]:
    # The top triple passes for an edge if the root's concept is also a variable, as in (i / i).
    triples = [(_TOP, *next(iter(concepts.items()))), *triples]
    incoming = Counter(target for _, _, target in triples)
    return [triple for node in concepts if incoming[node] > 1 for triple in triples if triple[2] == node]


_LABELS: dict[str, Callable[[Concepts, Sequence[Triple]], list[str]]] = {
    "concepts": lambda concepts, _: list(concepts.values()),
    "ner": lambda concepts, triples: _owners(concepts, triples, "name"),
    "negations": lambda concepts, triples: _owners(concepts, triples, "polarity"),
    "wiki": lambda _, triples: [link for role, _, link in triples if role == "wiki"],
}
_SELECTIONS: dict[str, Callable[[Concepts, Sequence[Triple]], list[Triple]]] = {
    "reentrancies": _reentrancies,
    "srl": lambda _, triples: [triple for triple in triples if triple[0].startswith("ARG")],
}
