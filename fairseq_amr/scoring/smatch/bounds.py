"""Upper bounds that need no solver, by Lagrangian relaxation.

Each pair of edges is worth one triple, which is shared between the cells at its two ends. A cell then earns
its shares whether or not the other end is held, so the best assignment of cells bounds every mapping.
"""

import math
from collections.abc import Iterator

import numpy as np

from fairseq_amr.scoring.smatch.alignment import ROUNDING_MARGIN, Alignment, Integers, Reals
from fairseq_amr.scoring.smatch.local_search import best_assignment


def optimistic_profits(alignment: Alignment, source_shares: Reals | float = 0.5) -> Reals:
    """Bound each cell's profit, by letting each edge match the one that gives the largest share."""
    earnings = []
    for (groups, cells), shares in zip(
        alignment.conflict_groups, (source_shares, 1 - source_shares) * 2, strict=True
    ):
        largest = np.zeros(len(cells))
        np.maximum.at(largest, groups, shares)
        earnings.append(alignment.sum_by_cell(cells, largest))
    return (
        alignment.node_matches + np.minimum(earnings[0], earnings[2]) + np.minimum(earnings[1], earnings[3])
    )


def upper_bounds(alignment: Alignment, reached: int) -> Iterator[tuple[int, Integers]]:
    """Yield upper bounds by subgradient descent, each with its mapping. ``reached`` is a lower bound."""
    shares = np.full(len(alignment.source_cells), 0.5)
    while True:
        profits = optimistic_profits(alignment, shares)
        mapping = best_assignment(profits)
        bound = profits[np.arange(len(mapping)), mapping].sum()
        yield math.floor(bound + ROUNDING_MARGIN), mapping
        # A pair with only one end in the mapping was overpaid, so its share moves to the other end.
        held = alignment.mapped_cells(mapping)
        slopes = held[alignment.source_cells] * (shares > 0).astype(float)
        slopes -= held[alignment.target_cells] & (shares < 1)
        slopes[held[alignment.source_cells] & held[alignment.target_cells]] = 0
        if not slopes.any():
            return
        shares = np.clip(shares - slopes * (bound - reached) / np.count_nonzero(slopes), 0, 1)
