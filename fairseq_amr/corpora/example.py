"""What a preprocessing hook yields."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import penman

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Example:
    """A sentence and what a model should make of it: an AMR graph, or any line of text."""

    sentence: str
    target: str | penman.Tree
    id: str | None = None
    split: str = "train"


Hook = Callable[[Path], Iterable[Example]]
