"""What the seq2seq engines share: their interface, and batches of like length."""

import math
from collections.abc import Callable, Sequence, Sized
from itertools import groupby, islice
from typing import NamedTuple, Protocol, TypeVar

from fairseq_amr.text.vocabulary import LENGTH_MARGIN

_Source = TypeVar("_Source", bound=Sized)
_Result = TypeVar("_Result")

BATCH_TOKENS = 8000


class Output(NamedTuple):
    """``ids`` end with the end-of-sentence id, and ``score`` is their mean log probability.

    An output that is ``cut_off`` reached its length limit, most often in a loop.
    """

    ids: list[int]
    score: float
    runners_up: tuple["Output", ...] = ()
    cut_off: bool = False


class Engine(Protocol):
    beam: int
    max_source_length: int

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]: ...


def decode_by_length(
    sources: Sequence[_Source],
    beam: int,
    length_ratio: float,
    decode: Callable[[list[_Source], int], list[_Result]],
    tokens: int = BATCH_TOKENS,
) -> list[_Result]:
    """Decode in length buckets and restore the order. ``decode`` takes a batch and its output limit.

    A batch has one limit. It keeps to one class of length, so that no limit depends on other sentences.
    """
    outputs: dict[int, _Result] = {}
    order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
    for length, members in groupby(order, lambda index: _rounded_up(len(sources[index]))):
        room, limit = max(1, tokens // (length * beam)), int(length_ratio * length + LENGTH_MARGIN)
        while batch := list(islice(members, room)):
            outputs.update(zip(batch, decode([sources[index] for index in batch], limit), strict=True))
    return [outputs[index] for index in range(len(sources))]


def _rounded_up(length: int) -> int:
    """Round up to the next of 4, 8, 12, 16, 24, 32, 48 and so on."""
    step = max(4, 2 ** (length - 1).bit_length() // 4)
    return step * math.ceil(length / step)
