"""Working through a stream a window at a time, so that memory does not grow with the input."""

import itertools
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")

WINDOW_SIZE = 512


def windows(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    remaining = iter(items)
    while window := list(itertools.islice(remaining, WINDOW_SIZE)):
        yield window
