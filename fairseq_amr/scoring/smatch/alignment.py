"""Smatch as an optimisation problem: map the nodes of one graph to those of another, one to one."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fairseq_amr.scoring.smatch.triples import Triples

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]

# Added before a bound is rounded down, to absorb solver error. It can only loosen the bound.
ROUNDING_MARGIN = 1e-3


@dataclass(frozen=True)
class Alignment:
    """Rows are the nodes of the smaller graph and columns those of the larger; a cell pairs two nodes.

    A mapping gives each row a column of its own. It earns the ``node_matches`` of its cells, and one more
    for each pair of edges with the same role whose source cell and target cell it both holds.
    """

    node_matches: Reals
    # Each has one entry per pair of edges, and cells are flat indices into node_matches.
    source_cells: Integers
    target_cells: Integers
    row_edges: Integers
    column_edges: Integers

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = self.node_matches.shape
        return rows, columns

    def mapped_cells(self, mapping: Integers) -> NDArray[np.bool_]:
        held = np.zeros(self.shape, dtype=bool)
        held[np.arange(len(mapping)), mapping] = True
        return held.ravel()

    def matched(self, mapping: Integers) -> int:
        held = self.mapped_cells(mapping)
        edges = np.count_nonzero(held[self.source_cells] & held[self.target_cells])
        return int(self.node_matches.ravel()[held].sum() + edges)

    def sum_by_cell(self, cells: Integers, weights: Reals | None = None) -> Reals:
        sums = np.bincount(cells, weights, minlength=self.node_matches.size)
        return sums.reshape(self.shape).astype(np.float64)

    @cached_property
    def conflict_groups(self) -> list[tuple[Integers, Integers]]:
        """Return four ways to group edge pairs so that a mapping matches at most one in each group.

        A group's pairs share an edge and the cell at one end. Each way is (group of each pair, cell of each
        group): by row edge at the source and the target, then by column edge at the source and the target.
        """
        size = self.node_matches.size
        groupings = []
        for edges in (self.row_edges, self.column_edges):
            for cells in (self.source_cells, self.target_cells):
                keys, groups = np.unique(edges * size + cells, return_inverse=True)
                groupings.append((groups, keys % size))
        return groupings


def alignment_of(first: Triples, second: Triples) -> Alignment:
    rows, columns = sorted((_Side(first), _Side(second)), key=lambda side: side.size)
    node_matches = np.zeros((rows.size, columns.size))
    for label in rows.nodes_with.keys() & columns.nodes_with.keys():
        node_matches[np.ix_(rows.nodes_with[label], columns.nodes_with[label])] += 1
    row_edges, column_edges = np.nonzero(rows.roles[:, None] == columns.roles)
    source_cells, target_cells = (rows.ends[row_edges] * columns.size + columns.ends[column_edges]).T
    return Alignment(node_matches, source_cells, target_cells, row_edges, column_edges)


class _Side:
    """One graph with its nodes numbered from 0. A triple that involves a single node is a label on it."""

    def __init__(self, triples: Triples) -> None:
        index = {node: position for position, node in enumerate(sorted(triples.concepts))}
        self.size = len(index)
        self.nodes_with: dict[Hashable, list[int]] = defaultdict(list)
        if triples.top is not None:
            self.nodes_with["top"].append(index[triples.top])
        for node, concept in triples.concepts.items():
            self.nodes_with["concept", concept].append(index[node])
        for node, role, constant in triples.attributes:
            self.nodes_with["attribute", role, constant].append(index[node])
        roles, ends = [], []
        # Sorted, because the order of a set changes from one process to the next.
        for source, role, target in sorted(triples.edges):
            if source == target:
                self.nodes_with["loop", role].append(index[source])
            else:
                roles.append(role)
                ends.append((index[source], index[target]))
        self.roles = np.array(roles, dtype=object)
        self.ends = np.array(ends, dtype=np.int64).reshape(-1, 2)
