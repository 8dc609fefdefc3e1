"""Reading on past a bad graph, so that one run names every fault and the good graphs can still be used."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.graph import Graph

# A file that opens with this many unreadable entries is in some other format.
_MAX_OPENING_FAULTS = 20


@dataclass(frozen=True)
class BadGraph:
    """An unreadable graph. ``fault`` names the line; ``id`` and ``sentence`` are set if readable."""

    fault: str
    id: str | None = None
    sentence: Graph | None = None


Entry = Graph | BadGraph


class BadGraphsError(InputError):
    """Lists the faults of a corpus. It is raised only after every good graph has been given."""

    bad: Sequence[BadGraph]

    @classmethod
    def of(cls, bad: Sequence[BadGraph]) -> "BadGraphsError":
        heading = [f"{len(bad):,} graphs cannot be read:"] if len(bad) > 1 else []
        error = cls("\n".join([*heading, *(graph.fault for graph in bad)]))
        error.bad = bad
        return error


def good_graphs(entries: Iterable[Entry]) -> Iterator[Graph]:
    """Yield the good graphs, then raise ``BadGraphsError`` if there were any others."""
    bad: list[BadGraph] = []
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, Graph):
            yield entry
            continue
        bad.append(entry)
        if number == len(bad) == _MAX_OPENING_FAULTS and all(graph.id is None for graph in bad):
            raise InputError(bad[0].fault)
    if bad:
        raise BadGraphsError.of(bad)


def good_and_bad(graphs: Iterable[Graph]) -> tuple[list[Graph], Sequence[BadGraph]]:
    """Read a corpus to its end, and return its bad graphs instead of raising an error for them."""
    good: list[Graph] = []
    try:
        good += graphs
    except BadGraphsError as error:
        return good, error.bad
    return good, ()
