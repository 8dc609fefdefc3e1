"""What a preprocessing hook yields."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import penman

from fairseq_amr.amr.restore import with_metadata
from fairseq_amr.ucca.graph import Graph

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Example:
    """One example of a corpus. A hook's ``read(path)`` yields these, and ``prepare`` checks them.

    Args:
        sentence: The source text.
        target: An AMR graph as a ``penman.Tree``, or a line of text. Only built-in readers give UCCA graphs.
        id: The example's name in the corpus, if it has one.
        split: ``train``, ``dev`` or ``test``.

    >>> Example("The boy sleeps.", penman.parse("(s / sleep-01 :ARG0 (b / boy))")).split
    'train'
    """

    sentence: str
    target: str | penman.Tree | Graph
    id: str | None = None
    split: str = "train"


Hook = Callable[[Path], Iterable[Example]]


def amr_graphs(examples: Iterable[Example]) -> Iterator[penman.Tree]:
    """Yield the targets that are AMR graphs, each with only its example's id and sentence as metadata."""
    for example in examples:
        if isinstance(example.target, penman.Tree):
            yield with_metadata(penman.Tree(example.target.node), example.id, example.sentence)
