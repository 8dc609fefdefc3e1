"""Handle unreadable AMR graphs: training skips them, but in dev or test they are an error."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fairseq_amr.amr.penman_io import error_listing
from fairseq_amr.corpora.example import Example

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class BadExample(Example):
    """A placeholder for a bad graph, kept until its split is known, as ``prepare --dev`` may change it."""

    fault: str


class BadGraphs:
    """The bad graphs of one or more sources: a count of those in training, and the faults of the others."""

    def __init__(self) -> None:
        self.left_out = 0
        self.faults: list[str] = []

    def without(self, examples: Iterable[Example]) -> Iterator[Example]:
        for example in examples:
            if not isinstance(example, BadExample):
                yield example
            elif example.split == "train":
                logger.warning("warning: %s; the graph is left out", example.fault)
                self.left_out += 1
            else:
                self.faults.append(f"{example.fault}; a {example.split} graph cannot be left out")


def without_bad_graphs(examples: Iterable[Example], source: str) -> Iterator[Example]:
    """Yield the good examples. One error then lists every bad dev or test graph."""
    bad = BadGraphs()
    yield from bad.without(examples)
    if bad.faults:
        raise error_listing(bad.faults)
    if bad.left_out:
        logger.warning("%s: bad training graphs left out: %d", source, bad.left_out)
