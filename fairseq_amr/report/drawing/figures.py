"""Files of graphs as figures: for each sentence one diagram, or the gold and the predicted one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from fairseq_amr.amr import penman_io
from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, read_lines
from fairseq_amr.report.drawing.amr import amr_diagram
from fairseq_amr.report.drawing.diagram import Diagram
from fairseq_amr.report.drawing.ucca import ucca_diagram
from fairseq_amr.ucca import storage
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.mrp_reader import parse_mrp

MAX_GRAPHS = 2_000


@dataclass(frozen=True)
class Figure:
    """``notes`` are the status and the scores."""

    id: str | None
    diagrams: list[Diagram]
    notes: list[str]


def read_figures(path: str) -> list[Figure]:
    return [Figure(graph.id, [diagram_of(graph)], status(graph)) for graph in read_graphs(path)]


def read_graphs(path: str) -> list[Entry | Graph]:
    graphs = list(islice(_either_formalism(path), MAX_GRAPHS + 1))
    if not graphs:
        raise InputError("there are no graphs in this file", display_name(path))
    if len(graphs) > MAX_GRAPHS:
        raise InputError(f"a page holds at most {MAX_GRAPHS:,} graphs; split the file here", graphs[-1].where)
    return graphs


def status(graph: Entry | Graph) -> list[str]:
    stated = "failed" * graph.failed if isinstance(graph, Graph) else graph.tree.metadata.get("status")
    return [f"status: {stated}"] if stated else []


def diagram_of(graph: Entry | Graph) -> Diagram:
    return ucca_diagram(graph) if isinstance(graph, Graph) else amr_diagram(graph.marked, graph.where)


def _either_formalism(path: str) -> Iterator[Entry | Graph]:
    """The name shows the format. Where it shows none, MRP is told from PENMAN by its opening brace."""
    if storage.format_of(path):
        return storage.read_graphs(path)
    lines = read_lines(path)
    for where, line in lines:
        if line.strip():
            parse = parse_mrp if line.lstrip().startswith("{") else penman_io.parse_graphs
            return parse(chain([(where, line)], lines))
    return iter(())
