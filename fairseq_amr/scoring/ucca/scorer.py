"""Scoring corpora of UCCA graphs: pairing them by id or text, and counting."""

import logging
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, permutations, zip_longest

from fairseq_amr.errors import InputError
from fairseq_amr.scoring import bootstrap
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.ucca.edges import CATEGORY_PREFIX, ucca_counts
from fairseq_amr.scoring.ucca.tokens import characters
from fairseq_amr.ucca.formats.bad_graphs import BadGraph, BadGraphsError, good_and_bad
from fairseq_amr.ucca.graph import Graph, Unit, time_as_adverbial
from fairseq_amr.version import __version__

logger = logging.getLogger(__name__)

# A parser that finds every other T misses this many in a row once in a thousand times.
_TELLING_TIMES = 10


class UccaScorer:
    """Score systems against ``gold``. If ``t_as_d`` is None, it is inferred from the categories."""

    def __init__(self, gold: Iterable[Graph], name: str, t_as_d: bool | None) -> None:
        self._t_as_d = t_as_d
        self._gold_name = name
        self.gold = self._by_id(gold)

    @property
    def signature(self) -> str:
        t_as_d = "yes" if self._t_as_d else "no"
        return f"scorer:semeval-2019|t-as-d:{t_as_d}|{bootstrap.SIGNATURE}|version:{__version__}"

    def count(self, graphs: Iterable[Graph], name: str, metrics: Sequence[str]) -> dict[str, list[Counts]]:
        """Return each metric's counts for each sentence, in the gold order."""
        return self.count_paired(self.paired(graphs, name), metrics)

    def count_paired(self, predicted: dict[str, Graph], metrics: Sequence[str]) -> dict[str, list[Counts]]:
        """Count paired graphs. Pair every system first, so that all are scored by the same rules."""
        sentences = [
            ucca_counts(self.as_scored(gold), self.as_scored(predicted[id]), "categories" in metrics)
            for id, gold in self.gold.items()
        ]
        categories = sorted({name for counts in sentences for name in counts if CATEGORY_PREFIX in name})
        names = [name for metric in metrics for name in (categories if metric == "categories" else [metric])]
        return {name: [counts.get(name, Counts()) for counts in sentences] for name in names}

    def as_scored(self, graph: Graph) -> Graph:
        return time_as_adverbial(graph) if self._t_as_d else graph

    def paired(self, graphs: Iterable[Graph], name: str) -> dict[str, Graph]:
        """Return the predicted graph for each gold id, with an empty one for each unreadable graph."""
        good, bad = self._with_gold_ids(*good_and_bad(graphs))
        predicted = self._by_id([*good, *self._placeholders(good, bad, name)])
        self._check_pairs(predicted, name)
        for graph in bad:
            logger.warning("warning: %s; counted as failed", graph.fault)
        self._warn_of_status(predicted, name)
        if self._t_as_d is None:
            self._infer_t_as_d(predicted, name)
        return predicted

    def _infer_t_as_d(self, predicted: dict[str, Graph], name: str) -> None:
        """Count T as D if one side has many, and the other has D but never T."""
        sides = (_categories(self.gold), self._gold_name), (_categories(predicted), name)
        for (ours, our_name), (theirs, their_name) in permutations(sides):
            if not ours["T"] or theirs["T"] or not theirs["D"]:
                continue
            found = f"{their_name} has no edge of category T, and {our_name} has {ours['T']}"
            if ours["T"] >= _TELLING_TIMES:
                self._t_as_d = True
                logger.warning("%s, so T counts as D; --no-t-as-d keeps them apart", found)
            else:
                logger.warning("warning: %s; if it has D in place of T, give --t-as-d", found)

    def _with_gold_ids(
        self, good: list[Graph], bad: Sequence[BadGraph]
    ) -> tuple[list[Graph], Sequence[BadGraph]]:
        """Give renumbered graphs the ids of the gold graphs that have the same text."""
        if len(good) + len(bad) != len(self.gold) or all(graph.id in self.gold for graph in good):
            return good, bad
        unpaired: dict[str, list[str]] = defaultdict(list)
        for id, graph in reversed(self.gold.items()):
            unpaired[_text(graph)].append(id)
        renamed = []
        for graph in good:
            if not (ids := unpaired[_text(graph)]):
                return good, bad
            renamed.append(replace(graph, id=ids.pop()))
        return renamed, [replace(graph, id=None) for graph in bad]

    def _placeholders(self, good: list[Graph], bad: Sequence[BadGraph], name: str) -> list[Graph]:
        """Make an empty graph for each bad one. Those without an id take the missing gold ids."""
        ids = [graph.id for graph in bad if graph.id is not None]
        missing = self.gold.keys() - {*ids, *(graph.id for graph in good)}
        if bad and (len(missing) > len(bad) - len(ids) or not (good or ids)):
            raise BadGraphsError.of(bad)
        return [Graph(id, [], {1: Unit()}, 1, where=name, failed=True) for id in [*ids, *missing] if bad]

    def _warn_of_status(self, predicted: dict[str, Graph], name: str) -> None:
        failed = sum(graph.failed or _is_empty(graph) for graph in predicted.values())
        recut = sum(not _is_empty(g) and g.words != self.gold[id].words for id, g in predicted.items())
        for count, remark in (
            (failed, "failed or empty; all are scored"),
            (recut, "with other tokens than the gold; they are compared by their characters"),
        ):
            if count:
                logger.warning("warning: %s: of %d graphs, %d %s", name, len(predicted), count, remark)

    def _by_id(self, corpus: Iterable[Graph]) -> dict[str, Graph]:
        graphs: dict[str, Graph] = {}
        for graph in corpus:
            if graph.id in graphs:
                raise InputError(f"the id {graph.id!r} is also that of {graphs[graph.id].where}", graph.where)
            graphs[graph.id] = graph
        return graphs

    def _check_pairs(self, predicted: dict[str, Graph], name: str) -> None:
        for ours, theirs, other in (self.gold, predicted, name), (predicted, self.gold, self._gold_name):
            for id, graph in ours.items():
                if id not in theirs:
                    sizes = f"{len(self.gold)} gold graphs, {len(predicted)} predicted"
                    raise InputError(f"{other} has no graph with the id {id!r} ({sizes})", graph.where)
        for id, gold in self.gold.items():
            _check_text(gold, predicted[id])


def _text(graph: Graph) -> str:
    return "".join(map(characters, graph.words))


def _check_text(gold: Graph, predicted: Graph) -> None:
    """Refuse a predicted graph with other characters than the gold one, unless it has no tokens."""
    if gold.words == predicted.words or not predicted.tokens:
        return
    words = [[characters(word) for word in graph.words] for graph in (gold, predicted)]
    texts = ["".join(own) for own in words]
    if texts[0] == texts[1]:
        return
    offset = next(place for place, (a, b) in enumerate(zip_longest(*texts)) if a != b)
    numbers = [bisect_right([*accumulate(map(len, own))], offset) for own in words]
    ours, theirs = (
        repr(graph.words[number]) if number < len(graph.words) else "missing"
        for graph, number in zip((gold, predicted), numbers, strict=True)
    )
    fault = f"the tokens differ: token {numbers[1] + 1} is {theirs} here, and {ours} in {gold.where}"
    raise InputError(fault, predicted.where)


def _is_empty(graph: Graph) -> bool:
    return not any(unit.edges for unit in graph.units.values())


def _categories(graphs: dict[str, Graph]) -> Counter[str]:
    return Counter(edge.category for graph in graphs.values() for _, edge in graph.edges())
