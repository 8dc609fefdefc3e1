"""Files of graphs as figures: for each sentence one diagram, or the gold and the predicted one."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from fairseq_amr.amr import penman_io
from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.corpora.ucca.sentences import with_tokens
from fairseq_amr.drawing.amr import amr_diagram
from fairseq_amr.drawing.diagram import Diagram
from fairseq_amr.drawing.ucca import ucca_diagram
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, read_lines
from fairseq_amr.ucca.formats import bad_graphs, storage
from fairseq_amr.ucca.formats.mrp_reader import mrp_entries
from fairseq_amr.ucca.graph import Graph

logger = logging.getLogger(__name__)

MAX_GRAPHS = 2_000

BadGraph = penman_io.BadGraph | bad_graphs.BadGraph


@dataclass(frozen=True)
class Figure:
    """One sentence's diagrams. ``notes`` has the status and scores, or why it was not drawn."""

    id: str | None
    diagrams: list[Diagram]
    notes: list[str]


def read_figures(path: str) -> list[Figure]:
    return [
        undrawn(graph)
        if isinstance(graph, BadGraph)
        else Figure(graph.id, [diagram_of(graph)], status(graph))
        for graph in drawable(read_graphs(path))
    ]


def read_graphs(path: str) -> list[Entry | Graph | BadGraph]:
    found = islice(_either_formalism(path), MAX_GRAPHS + 1)
    graphs = [with_tokens(graph) if isinstance(graph, Graph) else graph for graph in found]
    if not graphs:
        raise InputError("there are no graphs in this file", display_name(path))
    if len(graphs) > MAX_GRAPHS:
        drawable(graphs)
        where = display_name(path) if isinstance(graphs[-1], bad_graphs.BadGraph) else graphs[-1].where
        raise InputError(f"a page holds at most {MAX_GRAPHS:,} graphs; split the file here", where)
    return graphs


def drawable(graphs: list[Entry | Graph | BadGraph]) -> list[Entry | Graph | BadGraph]:
    """Return the graphs, or raise an error if all are bad."""
    faults = [fault_of(graph) for graph in graphs if isinstance(graph, BadGraph)]
    if len(faults) == len(graphs):
        raise penman_io.error_listing(faults)
    return graphs


def undrawn(graph: BadGraph) -> Figure:
    """Make a placeholder for a bad graph, so that the others keep their numbers."""
    logger.warning("warning: %s; not drawn", fault_of(graph))
    return Figure(graph.id, [], [f"not drawn: {fault_of(graph)}"])


def fault_of(graph: BadGraph) -> str:
    return graph.fault if isinstance(graph, bad_graphs.BadGraph) else str(graph)


def status(graph: Entry | Graph) -> list[str]:
    stated = "failed" * graph.failed if isinstance(graph, Graph) else graph.tree.metadata.get("status")
    return [f"status: {stated}"] if stated else []


def diagram_of(graph: Entry | Graph) -> Diagram:
    return ucca_diagram(graph) if isinstance(graph, Graph) else amr_diagram(graph.marked, graph.where)


def _either_formalism(path: str) -> Iterator[Entry | Graph | BadGraph]:
    """Read AMR or UCCA graphs. If the name shows no format, the first line shows UCCA in MRP."""
    if storage.format_of(path):
        return storage.read_entries(path)
    lines = read_lines(path)
    for where, line in lines:
        if line.strip():
            is_ucca = line.lstrip().startswith("{") and not storage.is_amr_mrp([(where, line)])
            parse = mrp_entries if is_ucca else penman_io.scan_graphs
            return parse(chain([(where, line)], lines))
    return iter(())
