"""Gold and predicted graphs, paired and scored as by ``score``, with their differences marked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from fairseq_amr.amr.penman_io import BadGraph, Entry
from fairseq_amr.drawing.amr import amr_diagram
from fairseq_amr.drawing.differences import amr_differences, ucca_differences
from fairseq_amr.drawing.figures import Figure, diagram_of, drawable, read_graphs, status, undrawn
from fairseq_amr.drawing.headings import Numbered
from fairseq_amr.drawing.ucca import ucca_diagram
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, display_name
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.rules import Rules
from fairseq_amr.scoring.smatch.pairing import failed_if_bad, paired
from fairseq_amr.scoring.smatch.scorer import Scorer
from fairseq_amr.scoring.ucca.edges import ucca_counts
from fairseq_amr.scoring.ucca.scorer import UccaScorer
from fairseq_amr.ucca.formats import bad_graphs
from fairseq_amr.ucca.graph import Graph

# A figure and its pair's counts, which are empty if it was not drawn.
_Scored = tuple[Figure, Counts]


def compared_figures(gold_path: str, path: str, rules: Rules, worst_first: bool) -> tuple[Numbered, str]:
    """Return the figures and the scorer's signature. Graphs are drawn as they are scored."""
    scored, signature = _compare(gold_path, path, rules)
    if not worst_first:
        return [(number, figure) for number, (figure, _) in enumerate(scored, 1)], signature
    ranked = sorted(enumerate(scored, 1), key=lambda item: _merit(item[1][1]))
    return [(n, replace(figure, notes=[f"pair {n}", *figure.notes])) for n, (figure, _) in ranked], signature


def _merit(counts: Counts) -> tuple[float, int]:
    """Rank a pair by its F1, then by how little is unmatched. One with nothing to score has no errors."""
    unmatched = counts.gold + counts.predicted - 2 * counts.matched
    return counts.f1 if unmatched else 1, -unmatched


def _compare(gold_path: str, path: str, rules: Rules) -> tuple[list[_Scored], str]:
    if gold_path == path == STANDARD_STREAM:
        raise InputError("only one of the files can be standard input")
    files = drawable(read_graphs(gold_path)), read_graphs(path)
    names = display_name(gold_path), display_name(path)
    amr = [[graph for graph in file if isinstance(graph, Entry | BadGraph)] for file in files]
    ucca = [[graph for graph in file if isinstance(graph, Graph | bad_graphs.BadGraph)] for file in files]
    if not all(amr) and not all(ucca):
        raise InputError(f"one of {names[0]} and {names[1]} holds AMR, and the other UCCA")
    rules.check_apply(is_ucca=all(ucca))
    # A graph past the limits is refused before any is scored.
    for graph in chain(*files):
        if isinstance(graph, Entry | Graph):
            diagram_of(graph)
    if all(amr):
        return _compare_amr(amr[0], amr[1], names, rules)
    scorer = UccaScorer([graph for graph in ucca[0] if isinstance(graph, Graph)], names[0], rules.t_as_d)
    return list(_compare_ucca(ucca[0], ucca[1], scorer, names[1])), scorer.signature


def _compare_amr(
    gold_file: Sequence[Entry | BadGraph],
    predicted_file: Sequence[Entry | BadGraph],
    names: tuple[str, str],
    rules: Rules,
) -> tuple[list[_Scored], str]:
    golds, predictions = paired([list(map(failed_if_bad, gold_file)), predicted_file], names)
    scorer = Scorer(golds, rules)
    scorer.check(predictions)
    # The marks always come from the exact mapping, since the other scorers give only counts.
    searched = None if scorer.is_exact else scorer.count("smatch", predictions)
    faults = {graph.where: str(graph) for graph in predicted_file if isinstance(graph, BadGraph)}
    figures = []
    for number, (gold, predicted) in enumerate(zip(gold_file, predictions, strict=True)):
        if isinstance(gold, BadGraph):
            figures.append((undrawn(gold), Counts()))
            continue
        missed, extra, counts = amr_differences(scorer.as_scored(gold.tree), scorer.as_scored(predicted.tree))
        diagrams = [
            amr_diagram(scorer.as_scored(gold.marked), gold.where, missed),
            amr_diagram(scorer.as_scored(predicted.marked), predicted.where, extra),
        ]
        counts = searched[number] if searched else counts
        notes = [_score("Smatch", counts), *status(predicted)]
        notes += [faults[predicted.where]] if predicted.where in faults else []
        figures.append((Figure(gold.id or predicted.id, diagrams, notes), counts))
    return figures, scorer.signature


def _compare_ucca(
    gold_file: Sequence[bad_graphs.Entry],
    predicted_file: Sequence[bad_graphs.Entry],
    scorer: UccaScorer,
    name: str,
) -> Iterator[_Scored]:
    if not all(isinstance(graph, Graph) for graph in gold_file):
        ids = {None, *(graph.id for graph in gold_file if isinstance(graph, Graph))}
        predicted_file = [graph for graph in predicted_file if graph.id in ids]
    partners = scorer.paired(bad_graphs.good_graphs(predicted_file), name)
    for gold in gold_file:
        if not isinstance(gold, Graph):
            yield undrawn(gold), Counts()
            continue
        predicted = partners[gold.id]
        pair = scorer.as_scored(gold), scorer.as_scored(predicted)
        diagrams = list(map(ucca_diagram, pair, ucca_differences(*pair)))
        counts = ucca_counts(*pair, by_category=False)
        scored = [metric for metric in ("primary", "remote") if counts[metric] != Counts()]
        scores = [_score(f"{metric} F1", counts[metric]) for metric in scored]
        yield Figure(gold.id, diagrams, scores + status(predicted)), counts["average"]


def _score(name: str, counts: Counts) -> str:
    found = f"{counts.matched} matched, of {counts.gold} gold and {counts.predicted} predicted"
    return f"{name} {100 * counts.f1:.1f} ({found})"
