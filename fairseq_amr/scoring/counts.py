"""The statistics behind every score."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    """Items in both graphs, in the predicted one and in the gold one. ``sum(parts, Counts())`` pools them.

    A ratio with nothing to divide by is 0.
    """

    matched: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.matched + other.matched, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return self.matched / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.matched / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.matched / max(self.predicted + self.gold, 1)


def overlap(gold: Collection[Hashable], predicted: Collection[Hashable]) -> Counts:
    """Compare two multisets."""
    return Counts((Counter(gold) & Counter(predicted)).total(), len(predicted), len(gold))
