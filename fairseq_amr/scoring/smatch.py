"""Smatch (Cai and Knight 2013): the most triples that match under a one-to-one mapping of nodes."""

import penman

from fairseq_amr.errors import InputError
from fairseq_amr.scoring import local_search, program
from fairseq_amr.scoring.alignment import Alignment, alignment_of
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.triples import Triples, triples_of

_QUICK_EDGE_PAIRS = 400


def exact_smatch(gold: penman.Tree, predicted: penman.Tree) -> Counts:
    """The proven optimum."""
    return match_exactly(triples_of(gold), triples_of(predicted))


def quick_smatch(gold: penman.Tree, predicted: penman.Tree) -> Counts:
    """A repeatable lower bound for validation during training, nearly always equal to the optimum."""
    gold_triples, predicted_triples = triples_of(gold), triples_of(predicted)
    alignment = alignment_of(gold_triples, predicted_triples)
    matched, bound = _search(alignment)
    if matched < bound and len(alignment.source_cells) <= _QUICK_EDGE_PAIRS:
        matched = max(matched, _solve(alignment, integral=False)[0])
    return Counts(matched, len(predicted_triples), len(gold_triples))


def match_exactly(gold: Triples, predicted: Triples) -> Counts:
    if not gold.concepts or not predicted.concepts:
        return Counts(0, len(predicted), len(gold))
    alignment = alignment_of(gold, predicted)
    matched, bound = _search(alignment)
    for integral in (False, True):
        if matched < bound:
            found, bound = _solve(alignment, integral=integral)
            matched = max(matched, found)
    if matched < bound:
        raise InputError("the best match of these graphs could not be proven")
    return Counts(matched, len(predicted), len(gold))


def _search(alignment: Alignment) -> tuple[int, int]:
    profits = local_search.optimistic_profits(alignment)
    mapping = local_search.climb(alignment, local_search.grow(alignment, profits))
    return alignment.matched(mapping), local_search.upper_bound(profits)


def _solve(alignment: Alignment, *, integral: bool) -> tuple[int, int]:
    solution = program.solve(alignment, integral=integral)
    if solution is None:
        raise InputError("the best match of these graphs could not be proven")
    mapping = local_search.climb(alignment, local_search.best_assignment(solution.cells))
    return alignment.matched(mapping), solution.bound
