"""Smatch (Cai and Knight 2013): the most triples that match under a one-to-one mapping of nodes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import penman

from fairseq_amr.errors import InputError
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch import bounds, ilp, local_search
from fairseq_amr.scoring.smatch.alignment import Alignment, Integers, alignment_of
from fairseq_amr.scoring.smatch.triples import Triples, triples_of

MAX_TRIPLES = 2_000


@dataclass(frozen=True)
class Effort:
    """The limits of a search: the most edge pairs for the LP and the ILP, and when to give up."""

    linear_pairs: int
    integer_pairs: int
    branches: int | None = None
    seconds: float = math.inf
    cheap_bounds: int = 20


# A time limit is safe here, because a match that reaches it is reported as unproven.
EXACT = Effort(linear_pairs=50_000, integer_pairs=50_000, seconds=60)
BOUNDED = Effort(linear_pairs=6_000, integer_pairs=1_000, branches=50)
QUICK = Effort(linear_pairs=400, integer_pairs=0, cheap_bounds=5)


@dataclass(frozen=True)
class Match:
    """The best mapping found, from predicted nodes to gold ones, and how many more triples might match."""

    counts: Counts
    unproven: int = 0
    partners: dict[int, int] = field(default_factory=dict, compare=False)

    @property
    def bounds(self) -> str:
        return f"from {self.counts.matched} to {self.counts.matched + self.unproven} triples match"


def quick_smatch(gold: penman.Tree, predicted: penman.Tree) -> Counts:
    """Return a deterministic lower bound on Smatch, for validation. It accepts any graph."""
    return match(triples_of(gold), triples_of(predicted), QUICK).counts


def checked_triples(tree: penman.Tree, where: str | None = None) -> Triples:
    triples = triples_of(tree)
    if len(triples) > MAX_TRIPLES:
        raise InputError(f"the graph has {len(triples):,} triples; the limit is {MAX_TRIPLES:,}", where)
    return triples


def match(gold: Triples, predicted: Triples, effort: Effort) -> Match:
    """Try increasingly costly methods until a mapping reaches an upper bound."""
    if not gold.concepts or not predicted.concepts:
        return Match(Counts(0, len(predicted), len(gold)))
    alignment = alignment_of(gold, predicted)
    best = local_search.hill_climb(
        alignment, local_search.greedy_mapping(alignment, bounds.optimistic_profits(alignment))
    )
    matched, least_bound = alignment.matched(best), min(len(gold), len(predicted))
    attempts = _attempts(alignment, matched, effort)
    while matched < least_bound and (attempt := next(attempts, None)):
        bound, mapping = attempt
        least_bound = min(least_bound, bound)
        if alignment.matched(mapping) > matched:
            best = local_search.hill_climb(alignment, mapping)
            matched = alignment.matched(best)
    partners = dict(enumerate(best.tolist()))
    if len(gold.concepts) <= len(predicted.concepts):  # The rows are the nodes of the smaller graph.
        partners = {column: row for row, column in partners.items()}
    return Match(Counts(matched, len(predicted), len(gold)), least_bound - matched, partners)


def _attempts(alignment: Alignment, reached: int, effort: Effort) -> Iterator[tuple[int, Integers]]:
    """Yield upper bounds, each with a mapping: Lagrangian ones, then the LP's and the ILP's."""
    yield from islice(bounds.upper_bounds(alignment, reached), effort.cheap_bounds)
    for integral, most_pairs in ((False, effort.linear_pairs), (True, effort.integer_pairs)):
        if len(alignment.source_cells) > most_pairs:
            return
        solution = ilp.solve(alignment, integral=integral, branches=effort.branches, seconds=effort.seconds)
        if solution is None:
            return
        yield solution.bound, local_search.hill_climb(alignment, local_search.best_assignment(solution.cells))
