"""What the benchmarks share: timing work in a process of its own, and printing the comparison."""

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Work = Callable[[], Any]

REPEATS = 3
USER_DIR = "--user-dir", Path(__file__).resolve().parents[1] / "user_dir"

GIGABYTES_PER_UNIT = (1 if sys.platform == "darwin" else 1024) / 1e9


@dataclass(frozen=True)
class Measured:
    seconds: float
    gigabytes: float
    result: Any


def use_one_core() -> None:
    """For every process started afterwards. Linux alone can pin a process."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", LOKY_MAX_CPU_COUNT="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def measure(
    start: Callable[..., Work], *arguments: object, processor: bool = False, repeats: int = REPEATS
) -> Measured:
    """``start(*arguments)`` imports and loads, untimed, and returns the work. Its quickest run counts.

    For work on one thread, ``processor`` time is the clock's less what other programs took.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_measure_here, start, arguments, processor, repeats).result()


def _measure_here(
    start: Callable[..., Work], arguments: tuple[object, ...], processor: bool, repeats: int
) -> Measured:
    clock = time.process_time if processor else time.perf_counter
    work, seconds = start(*arguments), []
    for _ in range(repeats):
        began = clock()
        result = work()
        seconds.append(clock() - began)
    return Measured(
        min(seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * GIGABYTES_PER_UNIT, result
    )


def measure_command(program: str, *arguments: object, stdin: str = "", processor: bool = False) -> Measured:
    """A whole command of this environment, start-up included. The result is what it printed."""
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
        given.write(stdin)
        given.seek(0)
        began = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=printed, stderr=printed)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if processor else time.perf_counter() - began
        printed.seek(0)
        if process.returncode:
            sys.exit(f"{printed.read()[-2000:]}\n{program} failed")
        return Measured(seconds, usage.ru_maxrss * GIGABYTES_PER_UNIT, printed.read())


def quickest(runs: Iterable[Measured]) -> Measured:
    return min(runs, key=lambda run: run.seconds)


def report(
    title: str, ours: Measured, baselines: Mapping[str, Measured], accuracy: Callable[[Any], str]
) -> None:
    print(f"\n{title}\n{'':40}{'seconds':>9}{'ratio':>8}{'peak GB':>9}  accuracy")
    for name, side in {"fairseq-amr": ours, **baselines}.items():
        figures = f"{side.seconds:9.2f}{side.seconds / ours.seconds:8.2f}{side.gigabytes:9.2f}"
        print(f"{name:40}{figures}  {accuracy(side.result)}", flush=True)
