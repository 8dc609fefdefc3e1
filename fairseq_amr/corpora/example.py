"""What a preprocessing hook yields."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import penman

from fairseq_amr.ucca.graph import Graph

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Example:
    """A sentence and what a model should make of it: an AMR graph, or any line of text.

    The built-in UCCA readers give UCCA graphs, which a hook cannot.
    """

    sentence: str
    target: str | penman.Tree | Graph
    id: str | None = None
    split: str = "train"


Hook = Callable[[Path], Iterable[Example]]
