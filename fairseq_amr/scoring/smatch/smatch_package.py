"""The ``smatch`` package, made repeatable and made to raise its errors instead of printing them."""

import io
import random
from collections.abc import Sequence
from typing import NamedTuple
from unittest.mock import patch

import amr
import smatch

from fairseq_amr.errors import InputError
from fairseq_amr.scoring.counts import Counts

SEED = 1

Triple = tuple[str, str, str]


class Graph(NamedTuple):
    """Triples are ``(role, source, target)``, and the nth node is named with a prefix and n."""

    instances: Sequence[Triple]
    attributes: Sequence[Triple]
    relations: Sequence[Triple]


GOLD_PREFIX, PREDICTED_PREFIX = "gold:", "predicted:"


def read(line: str, prefix: str) -> Graph:
    try:
        with patch.object(amr, "ERROR_LOG", io.StringIO()):
            graph = amr.AMR.parse_AMR_line(line)
        if graph is not None:
            graph.rename_node(prefix)
            return Graph(*graph.get_triples())
    except (IndexError, KeyError):
        pass  # Its other way of failing.
    raise InputError(
        f"the smatch package cannot read the {prefix.rstrip(':')} graph; score without --official"
    )


def match(gold: Graph, predicted: Graph) -> Counts:
    """Hill-climbing with the package's default of four random restarts."""
    # The cache is keyed by mapping alone, so it would answer with another pair's counts.
    smatch.match_triple_dict.clear()
    with patch.object(smatch, "random", _SeededOnce()):
        _, matched = smatch.get_best_match(*predicted, *gold, PREDICTED_PREFIX, GOLD_PREFIX)
    smatch.match_triple_dict.clear()
    return Counts(matched, sum(map(len, predicted)), sum(map(len, gold)))


class _SeededOnce:
    """Stands in for the ``random`` module, which the package reseeds from the system at every restart."""

    def __init__(self) -> None:
        self.randint = random.Random(SEED).randint

    def seed(self) -> None:
        pass
