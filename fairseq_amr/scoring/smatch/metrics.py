"""Smatch and the fine-grained metrics of Damonte et al. (2017), each by its definition."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

from fairseq_amr.scoring.counts import overlap
from fairseq_amr.scoring.smatch.matching import BOUNDED, EXACT, Match, match
from fairseq_amr.scoring.smatch.triples import Edge, Triples

_ANY_ROLE = ":label"
_SENSE = re.compile(r"(?<=.)-[0-9]+$")
_CORE_ROLE = re.compile(r":arg[0-9]+")


def count(metric: str, gold: Triples, predicted: Triples) -> Match:
    if metric in _LABELS:
        return Match(overlap(_LABELS[metric](gold), _LABELS[metric](predicted)))
    if metric == "unlabeled":
        # Any edge can match any other, and a proof for two large, unlike graphs takes minutes.
        return match(_unlabeled(gold), _unlabeled(predicted), BOUNDED)
    return match(_VIEWS[metric](gold), _VIEWS[metric](predicted), EXACT)


def _unlabeled(graph: Triples) -> Triples:
    return replace(
        graph,
        attributes=frozenset((node, _ANY_ROLE, constant) for node, _, constant in graph.attributes),
        edges=frozenset((source, _ANY_ROLE, target) for source, _, target in graph.edges),
    )


def _without_senses(graph: Triples) -> Triples:
    return replace(graph, concepts={node: _SENSE.sub("-01", name) for node, name in graph.concepts.items()})


def _reentrancies(graph: Triples) -> Triples:
    incoming = Counter(target for _, _, target in graph.edges)
    return _subgraph(graph, [edge for edge in graph.edges if incoming[edge[2]] > 1])


def _core_roles(graph: Triples) -> Triples:
    return _subgraph(graph, [edge for edge in graph.edges if _CORE_ROLE.fullmatch(edge[1])])


def _subgraph(graph: Triples, edges: Collection[Edge]) -> Triples:
    concepts = {node: graph.concepts[node] for source, _, target in edges for node in (source, target)}
    return Triples(concepts, frozenset(), frozenset(edges))


def _named(graph: Triples) -> list[str]:
    nodes = {node for node, role, _ in (*graph.edges, *graph.attributes) if role == ":name"}
    return [graph.concepts[node] for node in nodes]


def _negated(graph: Triples) -> list[str]:
    return [name for node, name in graph.concepts.items() if (node, ":polarity", "-") in graph.attributes]


_VIEWS: dict[str, Callable[[Triples], Triples]] = {
    "smatch": lambda graph: graph,
    "no_wsd": _without_senses,
    "reentrancies": _reentrancies,
    "srl": _core_roles,
}
_LABELS: dict[str, Callable[[Triples], list[str]]] = {
    "concepts": lambda graph: list(graph.concepts.values()),
    "ner": _named,
    "negations": _negated,
    "wiki": lambda graph: [link for _, role, link in graph.attributes if role == ":wiki"],
}
