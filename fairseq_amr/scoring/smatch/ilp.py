"""Smatch alignment as an integer linear program (ILP), solved by HiGHS."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from fairseq_amr.scoring.smatch.alignment import ROUNDING_MARGIN, Alignment, Integers, Reals


@dataclass(frozen=True)
class Solution:
    """The solver's value for each cell, and an upper bound on the matched triples."""

    cells: Reals
    bound: int


def solve(alignment: Alignment, *, integral: bool, branches: int | None, seconds: float) -> Solution | None:
    """Solve the program or its linear relaxation. There is a variable for each cell, then each edge pair.

    The result is None if the solver stops before it has any solution.
    """
    cells, pairs = alignment.node_matches.size, len(alignment.source_cells)
    profits = np.concatenate([alignment.node_matches.ravel(), np.ones(pairs)])
    useful = profits > 0
    useful[alignment.source_cells] = useful[alignment.target_cells] = True
    matrix, limits = _constraints(alignment)
    result = milp(
        -profits[useful],
        constraints=LinearConstraint(matrix[:, useful], ub=limits),
        integrality=int(integral),
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0, "node_limit": branches, "time_limit": seconds},
    )
    # An integer program that stops early still has a bound; a linear one does not.
    if result.x is None or not (integral or result.success):
        return None
    bound = -result.fun if result.success else min(-result.mip_dual_bound, profits.sum())
    taken = np.zeros(len(profits))
    taken[useful] = result.x
    return Solution(taken[:cells].reshape(alignment.shape), math.floor(bound + ROUNDING_MARGIN))


def _constraints(alignment: Alignment) -> tuple[sparse.csc_matrix, Reals]:
    """Build the constraints: each node is used once, and a conflict group needs the cell it shares.

    Limiting groups instead of single pairs makes the relaxation so tight that it seldom needs branching.
    """
    rows, columns = alignment.shape
    row_of_cell, column_of_cell = np.divmod(np.arange(rows * columns), columns)
    blocks = [[_indicator(row_of_cell, rows).T, None], [_indicator(column_of_cell, columns).T, None]]
    for groups, cells in alignment.conflict_groups:
        blocks.append([-_indicator(cells, rows * columns), _indicator(groups, len(cells)).T])
    matrix = sparse.bmat(blocks, format="csc")
    limits = np.zeros(matrix.shape[0])
    limits[: rows + columns] = 1
    return matrix, limits


def _indicator(columns: Integers, width: int) -> sparse.coo_matrix:
    """Return a matrix with a single 1 in each row, in the given column."""
    height = len(columns)
    return sparse.coo_matrix((np.ones(height), (np.arange(height), columns)), shape=(height, width))
