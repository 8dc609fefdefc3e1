"""Keeping models usable in a forked process, which inherits neither threads nor CUDA."""

import ctypes
import logging
import os
import sys
import weakref
from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

logger = logging.getLogger(__name__)

_Value = TypeVar("_Value")

_holders: "weakref.WeakSet[PerProcess]" = weakref.WeakSet()
_cuda_process: int | None = None


class PerProcess(Generic[_Value]):
    """A value that works only in the process that made it. A forked one calls ``reload`` at first use."""

    def __init__(self, value: _Value, reload: Callable[[], _Value]) -> None:
        self._value: _Value | None = value
        self._reload = reload
        _holders.add(self)

    def get(self) -> _Value:
        if self._value is None:
            self._value = self._reload()
        return self._value

    def _abandon(self) -> None:
        # Freeing the value would wait for the parent's threads, so it is never freed, even at exit.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._value))
        self._value = None


def after_fork(action: Callable[[], object]) -> None:
    """Call ``action`` in every process that is forked from now on."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=action)


def can_use_cuda(has_device: Callable[[], object]) -> bool:
    """Return whether there is a GPU that this process can use. Asking ``has_device`` starts CUDA."""
    global _cuda_process
    if _cuda_process not in (None, os.getpid()):
        _warn_of_fork()
        return False
    if not has_device():
        return False
    _cuda_process = os.getpid()
    return True


@cache
def _warn_of_fork() -> None:
    logger.warning("using the CPU, as CUDA does not survive a fork; for the GPU, use the start method spawn")


def _abandon_all() -> None:
    for holder in _holders:
        holder._abandon()


after_fork(_abandon_all)
