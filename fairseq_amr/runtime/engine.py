"""What the seq2seq engines share: their interface, and batches of like length."""

from collections.abc import Callable, Sequence, Sized
from typing import NamedTuple, Protocol, TypeVar

_Source = TypeVar("_Source", bound=Sized)

_BATCH_TOKENS = 8000


class Output(NamedTuple):
    """``ids`` end with the end-of-sentence id, and ``score`` is their mean log probability."""

    ids: list[int]
    score: float


class Engine(Protocol):
    max_source_length: int

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]: ...


def decode_by_length(
    sources: Sequence[_Source], beam: int, decode: Callable[[list[_Source]], list[Output]]
) -> list[Output]:
    """The outputs in the order of ``sources``. ``decode`` gets each batch with its longest source first."""
    outputs: dict[int, Output] = {}
    pending = sorted(range(len(sources)), key=lambda index: len(sources[index]))
    while pending:
        longest = len(sources[pending[-1]])
        batch = [pending.pop()]
        room = _BATCH_TOKENS // (longest * beam)
        # A short sentence that repeats itself would run on to the limit of the batch's longest.
        while pending and len(batch) < room and 2 * len(sources[pending[-1]]) >= longest:
            batch.append(pending.pop())
        outputs.update(zip(batch, decode([sources[index] for index in batch]), strict=True))
    return [outputs[index] for index in range(len(sources))]
