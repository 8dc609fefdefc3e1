"""Call the ``smatch`` package so that it is repeatable and raises its errors instead of printing them."""

import io
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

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
        with _replaced(amr, "ERROR_LOG", io.StringIO()):
            graph = amr.AMR.parse_AMR_line(line)
        if graph is not None:
            graph.rename_node(prefix)
            return Graph(*graph.get_triples())
    except (IndexError, KeyError):
        pass  # The package fails either by raising these or by returning None.
    raise InputError(
        f"the smatch package cannot read the {prefix.rstrip(':')} graph; score without --official"
    )


def match(gold: Graph, predicted: Graph) -> Counts:
    """Count the matching triples by hill-climbing, with the package's default of four random restarts."""
    # The cache is keyed by mapping alone, so it would answer with another pair's counts.
    smatch.match_triple_dict.clear()
    with _replaced(smatch, "random", _SeededOnce()):
        _, matched = smatch.get_best_match(*predicted, *gold, PREDICTED_PREFIX, GOLD_PREFIX)
    smatch.match_triple_dict.clear()
    return Counts(matched, sum(map(len, predicted)), sum(map(len, gold)))


@contextmanager
def _replaced(module: object, name: str, value: object) -> Iterator[None]:
    """Set one of the package's globals for this block alone, as the calling program may use it too."""
    original = getattr(module, name)
    setattr(module, name, value)
    try:
        yield
    finally:
        setattr(module, name, original)


class _SeededOnce:
    """This replaces the ``random`` module, which the package reseeds from the system at every restart."""

    def __init__(self) -> None:
        self.randint = random.Random(SEED).randint

    def seed(self) -> None:
        pass
