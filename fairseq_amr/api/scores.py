"""Scoring two corpora."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import penman
from penman.models import amr

from fairseq_amr.amr.penman_io import BadGraph, Entry, format_graph, scan_graphs
from fairseq_amr.api.parse import Parse
from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.scoring import METRICS, UCCA_METRICS
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.rules import Rules
from fairseq_amr.ucca.formats import bad_graphs, storage
from fairseq_amr.ucca.graph import Graph as UccaGraph

Corpus = str | Path | Iterable[Parse | penman.Graph | penman.Tree | UccaGraph]


@dataclass(frozen=True)
class Score:
    """Ratios run from 0 to 1. ``interval`` is the 95% interval of ``f1``."""

    matched: int
    predicted: int
    gold: int
    precision: float
    recall: float
    f1: float
    interval: tuple[float, float]
    signature: str


def score(
    gold: Corpus,
    predicted: Corpus,
    *,
    metrics: str | Iterable[str] = (),
    wiki: bool = True,
    t_as_d: bool | None = None,
    official: bool = False,
    amr_evaluation: bool = False,
) -> dict[str, Score]:
    """Each corpus is a path, or graphs in the order of the other. By default, every metric is scored.

    The options are those of ``fairseq-amr score``. Links count only if ``wiki`` is true and the gold
    graphs have some. A malformed predicted graph is logged and counts as failed; a gold one is an error.
    Unless ``t_as_d`` is given, UCCA's T counts as D if one corpus has many and the other has only D.
    """
    from fairseq_amr.scoring.bootstrap import estimate

    rules = Rules(official, amr_evaluation, wiki, t_as_d)
    metrics = [metrics] if isinstance(metrics, str) else list(metrics)
    corpora = _graphs(gold, "gold"), _graphs(predicted, "predicted")
    kinds = {isinstance(graph, bad_graphs.Entry) for graphs in corpora for graph in graphs}
    if len(kinds) > 1:
        raise InputError("AMR and UCCA graphs cannot be scored together")
    is_ucca = kinds.pop()
    if is_ucca and amr_evaluation:
        raise InputError("amr_evaluation does not apply to UCCA graphs")
    known = UCCA_METRICS if is_ucca else METRICS
    if unknown := set(metrics) - set(known):
        raise InputError(f"there is no metric {min(unknown)!r}; give a list of some of {', '.join(known)}")
    if is_ucca:
        by_id = _is_path(gold) and _is_path(predicted)
        counted, signature = _count_ucca(*corpora, metrics or known, t_as_d, by_id)
    else:
        counted, signature = _count_amr(*corpora, metrics or known, rules)
    scores = {}
    for name, sentences in counted.items():
        pooled = estimate(sentences)
        counts = pooled.counts
        ratios = counts.precision, counts.recall, counts.f1
        scores[name] = Score(
            counts.matched, counts.predicted, counts.gold, *ratios, pooled.interval, signature
        )
    return scores


def _is_path(corpus: Corpus) -> bool:
    return isinstance(corpus, str | os.PathLike)


def _graphs(corpus: Any, name: str) -> list[Any]:
    if _is_path(corpus):
        graphs = list(
            storage.read_entries(corpus) if storage.format_of(corpus) else scan_graphs(read_lines(corpus))
        )
    else:
        graphs = [_checked(graph, f"{name} graph {number}") for number, graph in enumerate(corpus, 1)]
    if not graphs:
        raise InputError(f"there are no {name} graphs")
    return graphs


def _checked(graph: object, where: str) -> Entry | BadGraph | UccaGraph:
    """An AMR graph goes through the reader, to meet the checks of one in a file."""
    graph = graph.graph if isinstance(graph, Parse) else graph
    if isinstance(graph, UccaGraph):
        return replace(graph, where=where)
    if isinstance(graph, penman.Graph):
        metadata = graph.metadata
        try:
            graph = penman.configure(graph, model=amr.model)
        except penman.exceptions.LayoutError as error:
            return BadGraph(str(error), where, metadata)
    if not isinstance(graph, penman.Tree):
        raise TypeError(f"{where} is {type(graph).__name__}, not a graph")
    return next(scan_graphs((where, line) for line in format_graph(graph).split("\n")))


def _count_amr(
    gold: list[Entry | BadGraph], predicted: list[Entry | BadGraph], metrics: Sequence[str], rules: Rules
) -> tuple[dict[str, list[Counts]], str]:
    from fairseq_amr.scoring.smatch.pairing import paired
    from fairseq_amr.scoring.smatch.scorer import Scorer

    references, parses = paired([gold, predicted], ["the gold graphs", "the predicted graphs"])
    scorer = Scorer(references, rules)
    scorer.check(parses)
    return {name: scorer.count(name, parses) for name in metrics}, scorer.signature


def _count_ucca(
    gold: list[bad_graphs.Entry],
    predicted: list[bad_graphs.Entry],
    metrics: Sequence[str],
    t_as_d: bool | None,
    by_id: bool,
) -> tuple[dict[str, list[Counts]], str]:
    from fairseq_amr.scoring.ucca.scorer import UccaScorer

    if not by_id:
        gold, predicted = ([replace(g, id=str(n)) for n, g in enumerate(own, 1)] for own in (gold, predicted))
    scorer = UccaScorer(bad_graphs.good_graphs(gold), "the gold corpus", t_as_d)
    return scorer.count(bad_graphs.good_graphs(predicted), "the predicted corpus", metrics), scorer.signature
