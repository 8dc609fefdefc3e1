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
    """The result of ``score`` for one metric, pooled over all sentences.

    Attributes:
        matched, predicted, gold: The numbers of items in both corpora, the predicted one and the gold one.
        precision, recall, f1: Ratios from 0 to 1.
        interval: The 95% bootstrap confidence interval of ``f1``.
        signature: The scorer's version and options. Scores are comparable if their signatures are equal.

    >>> graphs = [penman.decode("(s / sleep-01 :ARG0 (b / boy))")]
    >>> smatch = score(graphs, graphs)["smatch"]
    >>> smatch.matched, smatch.f1
    (4, 1.0)
    """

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
    """Score predicted AMR or UCCA graphs against gold ones, as ``fairseq-amr score`` does.

    Args:
        gold: A path, or an iterable of ``Parse``, ``penman.Graph``, ``penman.Tree`` or ``UccaGraph``.
        predicted: The same, in the order of ``gold``. A malformed AMR graph is logged and counts as failed.
        metrics: The names of the metrics to compute. The default is all of them.
        wiki: Count ``:wiki`` links, if the gold graphs have any.
        t_as_d: Count UCCA's T as D. By default it does so if one corpus has many T and the other only D.
        official: Compute the AMR metrics with the ``smatch`` package.
        amr_evaluation: Compute the AMR metrics as Damonte's amr-evaluation toolkit does.

    Returns:
        A dictionary from each metric's name to its ``Score``.

    Raises:
        InputError: A corpus is empty or unreadable, the two do not pair up, or an option does not suit them.
        TypeError: An item of a corpus is not a graph.

    >>> gold = penman.decode("(s / sleep-01 :ARG0 (b / boy))")
    >>> predicted = penman.decode("(s / sleep-01 :ARG0 (g / girl))")
    >>> score([gold], [predicted], metrics="smatch")["smatch"].f1
    0.75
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
