"""Scoring corpora of UCCA graphs: pairing them by id, checking their tokens, and counting."""

import itertools
import logging
from collections.abc import Iterable, Sequence

from fairseq_amr.errors import InputError
from fairseq_amr.scoring import bootstrap
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.ucca import CATEGORY_PREFIX, ucca_counts
from fairseq_amr.ucca.graph import Graph, time_as_adverbial
from fairseq_amr.version import __version__

logger = logging.getLogger(__name__)


class UccaScorer:
    def __init__(self, gold: Iterable[Graph], name: str, t_as_d: bool) -> None:
        self._t_as_d = t_as_d
        self._gold_name = name
        self._gold = self._by_id(gold)

    @property
    def signature(self) -> str:
        t_as_d = "yes" if self._t_as_d else "no"
        return f"scorer:semeval-2019|t-as-d:{t_as_d}|{bootstrap.SIGNATURE}|version:{__version__}"

    def count(self, graphs: Iterable[Graph], name: str, metrics: Sequence[str]) -> dict[str, list[Counts]]:
        """Each metric's counts for each sentence, in the gold order."""
        predicted = self._by_id(graphs)
        self._check_pairs(predicted, name)
        if _has_time(self._gold) and not _has_time(predicted):
            logger.warning("warning: only the gold graphs have category T; --t-as-d counts it as D")
        sentences = [
            ucca_counts(gold, predicted[id], "categories" in metrics) for id, gold in self._gold.items()
        ]
        categories = sorted({name for counts in sentences for name in counts if CATEGORY_PREFIX in name})
        names = [name for metric in metrics for name in (categories if metric == "categories" else [metric])]
        return {name: [counts.get(name, Counts()) for counts in sentences] for name in names}

    def _by_id(self, corpus: Iterable[Graph]) -> dict[str, Graph]:
        graphs: dict[str, Graph] = {}
        for graph in corpus:
            if graph.id in graphs:
                raise InputError(f"the id {graph.id!r} is also that of {graphs[graph.id].where}", graph.where)
            graphs[graph.id] = time_as_adverbial(graph) if self._t_as_d else graph
        return graphs

    def _check_pairs(self, predicted: dict[str, Graph], name: str) -> None:
        for ours, theirs, other in (self._gold, predicted, name), (predicted, self._gold, self._gold_name):
            for id, graph in ours.items():
                if id not in theirs:
                    sizes = f"{len(self._gold)} gold graphs, {len(predicted)} predicted"
                    raise InputError(f"{other} has no graph with the id {id!r} ({sizes})", graph.where)
        for id, gold in self._gold.items():
            _check_tokens(gold, predicted[id])


def _check_tokens(gold: Graph, predicted: Graph) -> None:
    for number, pair in enumerate(itertools.zip_longest(gold.words, predicted.words), 1):
        if pair[0] != pair[1]:
            ours, theirs = ("missing" if word is None else repr(word) for word in pair)
            fault = f"the tokens differ: token {number} is {theirs} here, and {ours} in {gold.where}"
            raise InputError(fault, predicted.where)


def _has_time(graphs: dict[str, Graph]) -> bool:
    return any(edge.category == "T" for graph in graphs.values() for _, edge in graph.edges())
