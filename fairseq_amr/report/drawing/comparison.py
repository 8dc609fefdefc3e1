"""Gold and predicted graphs, paired as ``score`` pairs them, with their differences marked."""

from collections.abc import Iterator
from itertools import chain

from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, display_name
from fairseq_amr.report.drawing.amr import amr_diagram
from fairseq_amr.report.drawing.amr_differences import amr_differences
from fairseq_amr.report.drawing.figures import Figure, diagram_of, read_graphs, status
from fairseq_amr.report.drawing.ucca import ucca_diagram
from fairseq_amr.report.drawing.ucca_differences import ucca_differences
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.pairing import check_paired
from fairseq_amr.scoring.scorer import Scorer
from fairseq_amr.scoring.ucca import ucca_counts
from fairseq_amr.scoring.ucca_corpus import UccaScorer
from fairseq_amr.ucca.graph import Graph


def compared_figures(gold_path: str, path: str) -> list[Figure]:
    if gold_path == path == STANDARD_STREAM:
        raise InputError("only one of the files can be standard input")
    files = read_graphs(gold_path), read_graphs(path)
    names = display_name(gold_path), display_name(path)
    amr = [[graph for graph in file if isinstance(graph, Entry)] for file in files]
    ucca = [[graph for graph in file if isinstance(graph, Graph)] for file in files]
    if not all(amr) and not all(ucca):
        raise InputError(f"one of {names[0]} and {names[1]} holds AMR, and the other UCCA")
    # A graph past the limits is refused before any is scored.
    for graph in chain(*files):
        diagram_of(graph)
    return list(_compare_amr(amr, names) if all(amr) else _compare_ucca(ucca, names))


def _compare_amr(files: list[list[Entry]], names: tuple[str, str]) -> Iterator[Figure]:
    check_paired(files, names)
    Scorer().check_sizes(*files)
    for gold, predicted in zip(*files, strict=True):
        missed, extra, counts = amr_differences(gold.tree, predicted.tree)
        diagrams = [
            amr_diagram(gold.marked, gold.where, missed),
            amr_diagram(predicted.marked, predicted.where, extra),
        ]
        yield Figure(gold.id or predicted.id, diagrams, [_score("Smatch", counts), *status(predicted)])


def _compare_ucca(files: list[list[Graph]], names: tuple[str, str]) -> Iterator[Figure]:
    # Run for its checks of ids and tokens: it keeps no counts when no metric is named.
    UccaScorer(files[0], names[0], t_as_d=False).count(files[1], names[1], [])
    partners = {graph.id: graph for graph in files[1]}
    for gold in files[0]:
        predicted = partners[gold.id]
        diagrams = list(map(ucca_diagram, (gold, predicted), ucca_differences(gold, predicted)))
        counts = ucca_counts(gold, predicted, by_category=False)
        scored = [name for name in ("primary", "remote") if counts[name] != Counts()]
        scores = [_score(f"{name} F1", counts[name]) for name in scored]
        yield Figure(gold.id, diagrams, scores + status(predicted))


def _score(name: str, counts: Counts) -> str:
    found = f"{counts.matched} matched, of {counts.gold} gold and {counts.predicted} predicted"
    return f"{name} {100 * counts.f1:.1f} ({found})"
