"""Smatch (Cai and Knight 2013): the most triples that match under a one-to-one mapping of nodes."""

import math
from dataclasses import dataclass, field

import penman

from fairseq_amr.errors import InputError
from fairseq_amr.scoring import local_search, program
from fairseq_amr.scoring.alignment import alignment_of
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.triples import Triples, triples_of

MAX_TRIPLES = 2_000


@dataclass(frozen=True)
class Effort:
    """The most edge pairs for which the linear and the integer program are tried, and when to give up."""

    linear_pairs: int
    integer_pairs: int
    branches: int | None = None
    seconds: float = math.inf


# The clock is safe here because running out of it gives an error, never another score.
EXACT = Effort(linear_pairs=50_000, integer_pairs=50_000, seconds=60)
BOUNDED = Effort(linear_pairs=6_000, integer_pairs=1_000, branches=50)
QUICK = Effort(linear_pairs=400, integer_pairs=0)


@dataclass(frozen=True)
class Match:
    """The best mapping found, from predicted nodes to gold ones, and how many more triples might match."""

    counts: Counts
    unproven: int = 0
    partners: dict[int, int] = field(default_factory=dict, compare=False)


def exact_smatch(gold: penman.Tree, predicted: penman.Tree) -> Counts:
    """The proven optimum, or an InputError."""
    return match_exactly(checked_triples(gold), checked_triples(predicted))


def quick_smatch(gold: penman.Tree, predicted: penman.Tree) -> Counts:
    """A repeatable lower bound for validation during training. It accepts any graph."""
    return match(triples_of(gold), triples_of(predicted), QUICK).counts


def checked_triples(tree: penman.Tree, where: str | None = None) -> Triples:
    triples = triples_of(tree)
    if len(triples) > MAX_TRIPLES:
        raise InputError(f"the graph has {len(triples):,} triples; the limit is {MAX_TRIPLES:,}", where)
    return triples


def match_exactly(gold: Triples, predicted: Triples) -> Counts:
    best = match(gold, predicted, EXACT)
    if best.unproven:
        raise InputError(
            f"the best match could not be proven within the limits of {EXACT.integer_pairs:,} pairs "
            f"of edges with the same role and {EXACT.seconds:.0f} seconds"
        )
    return best.counts


def match(gold: Triples, predicted: Triples, effort: Effort) -> Match:
    """Try ever dearer methods until a mapping reaches an upper bound."""
    if not gold.concepts or not predicted.concepts:
        return Match(Counts(0, len(predicted), len(gold)))
    alignment = alignment_of(gold, predicted)
    profits = local_search.optimistic_profits(alignment)
    best = local_search.climb(alignment, local_search.grow(alignment, profits))
    matched, bound = alignment.matched(best), local_search.upper_bound(profits)
    for integral, most_pairs in ((False, effort.linear_pairs), (True, effort.integer_pairs)):
        if matched >= bound or len(alignment.source_cells) > most_pairs:
            break
        solution = program.solve(
            alignment, integral=integral, branches=effort.branches, seconds=effort.seconds
        )
        if solution is None:
            break
        mapping = local_search.climb(alignment, local_search.best_assignment(solution.cells))
        best = max(best, mapping, key=alignment.matched)
        matched, bound = alignment.matched(best), min(bound, solution.bound)
    partners = dict(enumerate(best.tolist()))
    if len(gold.concepts) <= len(predicted.concepts):  # The rows are the nodes of the smaller graph.
        partners = {column: row for row, column in partners.items()}
    return Match(Counts(matched, len(predicted), len(gold)), bound - matched, partners)
