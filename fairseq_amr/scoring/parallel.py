"""Sharing work among the cores, once there has been enough of it to pay for starting processes."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

_Result = TypeVar("_Result")

_SECONDS_ALONE = 2.0


class Workers:
    def __init__(self) -> None:
        self._seconds_alone = 0.0

    def map(self, function: Callable[..., _Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[_Result]:
        """Yield the result for each tuple of arguments, in order."""
        remaining = iter(calls)
        while self._seconds_alone < _SECONDS_ALONE:
            if (arguments := next(remaining, None)) is None:
                return
            began = time.perf_counter()
            result = function(*arguments)
            self._seconds_alone += time.perf_counter() - began
            yield result
        # multiprocessing would either fork a process that may hold torch, or rerun the user's script.
        from joblib import Parallel, delayed

        yield from Parallel(n_jobs=-1, return_as="generator")(delayed(function)(*each) for each in remaining)
