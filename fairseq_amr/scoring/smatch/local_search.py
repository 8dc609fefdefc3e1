"""Find a good mapping by greedy search and hill climbing, with work that depends only on graph size."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from fairseq_amr.scoring.smatch.alignment import Alignment, Integers, Reals


def best_assignment(profits: Reals) -> Integers:
    return linear_sum_assignment(profits, maximize=True)[1]


def greedy_mapping(alignment: Alignment, profits: Reals) -> Integers:
    """Build a mapping greedily, favouring cells that share an edge with those already taken."""
    rows, columns = alignment.shape
    mapping = np.zeros(rows, dtype=np.int64)
    appeal = profits.copy()
    for _ in range(rows):
        cell = int(appeal.argmax())
        row, column = divmod(cell, columns)
        mapping[row] = column
        appeal[row, :] = appeal[:, column] = -np.inf
        appeal.flat[alignment.target_cells[alignment.source_cells == cell]] += 1
        appeal.flat[alignment.source_cells[alignment.target_cells == cell]] += 1
    return mapping


def hill_climb(alignment: Alignment, mapping: Integers) -> Integers:
    """Move a row to a free column, or swap two rows, while that matches more triples."""
    rows, columns = alignment.shape
    source_rows, source_columns = np.divmod(alignment.source_cells, columns)
    target_rows, target_columns = np.divmod(alignment.target_cells, columns)
    mapping = mapping.copy()
    while True:
        source_held = mapping[source_rows] == source_columns
        target_held = mapping[target_rows] == target_columns
        supported = np.concatenate([alignment.source_cells[target_held], alignment.target_cells[source_held]])
        earnings = alignment.node_matches + alignment.sum_by_cell(supported)
        gains = earnings - earnings[np.arange(rows), mapping][:, None]
        # An edge between two swapped rows is lost once, not twice, and may match in the other direction.
        crossed = (mapping[source_rows] == target_columns) & (mapping[target_rows] == source_columns)
        between = (source_held & target_held) | crossed
        swaps = gains[:, mapping]
        np.add.at(swaps, (source_rows[between], target_rows[between]), 1)
        gains[:, mapping] = swaps + swaps.T
        row, column = divmod(int(gains.argmax()), columns)
        if gains[row, column] <= 0:
            return mapping
        mapping[mapping == column] = mapping[row]
        mapping[row] = column
