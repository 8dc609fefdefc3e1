"""Minimum Bayes risk (MBR) selection, with the candidates themselves standing in for the gold graph."""

from collections.abc import Sequence
from itertools import combinations

import penman

from fairseq_amr.scoring.smatch.matching import MAX_TRIPLES, QUICK, match
from fairseq_amr.scoring.smatch.triples import triples_of


def mbr_select(graphs: Sequence[penman.Tree], weights: Sequence[float]) -> int:
    """Return the index of the graph with the highest expected Smatch. The first wins a tie."""
    first_of: dict[str, int] = {}
    mass: dict[int, float] = {}
    for index, (graph, weight) in enumerate(zip(graphs, weights, strict=True)):
        first = first_of.setdefault(repr(graph.node), index)
        mass[first] = mass.get(first, 0) + weight
    triples, expected = {index: triples_of(graphs[index]) for index in mass}, dict(mass)
    for a, b in combinations((index for index in mass if len(triples[index]) <= MAX_TRIPLES), 2):
        f1 = match(triples[a], triples[b], QUICK).counts.f1
        expected[a] += mass[b] * f1
        expected[b] += mass[a] * f1
    return max(expected, key=expected.__getitem__)
