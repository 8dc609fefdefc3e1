"""What error analysis knows of a pair of graphs, in either formalism."""

from dataclasses import dataclass
from typing import NamedTuple

from fairseq_amr.scoring.counts import Counts


class Outcome(NamedTuple):
    """What became of one item that is scored, such as a concept. A side that lacks it has None."""

    kind: str
    gold: str | None
    predicted: str | None
    is_matched: bool = False


@dataclass(frozen=True)
class Pair:
    """``counts`` has each metric, the main one first. ``mapping`` has a row for each node or pair of them."""

    id: str | None
    sentence: str | None
    counts: dict[str, Counts]
    mapping: list[dict[str, object]]
    outcomes: list[Outcome]
    unproven: int = 0
