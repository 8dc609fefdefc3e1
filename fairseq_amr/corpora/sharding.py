"""Working through sentences in parts, so that jobs can share the work and a killed one resumes."""

import itertools
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from tqdm import tqdm

from fairseq_amr.corpora.parts_folder import Job
from fairseq_amr.errors import InputError

logger = logging.getLogger(__name__)

_Sentence = TypeVar("_Sentence")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Work(Generic[_Sentence, _Result]):
    """``done`` names it in messages, as in "parsed". ``write`` gets None for standard output."""

    done: str
    process: Callable[[list[_Sentence]], Iterable[_Result]]
    write: Callable[[list[_Result], Path | None], None]


def part_sizes(total: int, largest: int) -> list[int]:
    return [min(largest, total - start) for start in range(0, total, largest)]


def run_shard(
    work: Work[_Sentence, _Result],
    sentences: Iterable[_Sentence],
    sizes: Sequence[int],
    job: Job,
    shard: tuple[int, int],
    folder: Path | None,
) -> tuple[int, int]:
    """Of N shards, each takes every Nth part. Gives the sentences of this run, and those of earlier ones."""
    if folder:
        job.claim(folder)
    own, shards = shard
    parts = range(own, job.parts, shards)
    pending = {part for part in parts if not (folder and job.file(folder, part).exists())}
    share = sum(sizes[part] for part in parts)
    earlier = share - sum(sizes[part] for part in pending)
    reached, remaining = earlier, iter(sentences)
    with tqdm(None, work.done, share, initial=earlier, unit=" sentences", delay=2, disable=None) as progress:
        for part in range(max(pending, default=-1) + 1):
            chosen = list(itertools.islice(remaining, sizes[part]))
            if part not in pending:
                continue
            if len(chosen) != sizes[part]:
                raise InputError("the input changed while it was being read")
            results = list(work.process(chosen))
            if folder:
                job.claim(folder)  # Of two jobs that claimed it at the same moment, one stops here.
            work.write(results, folder and job.file(folder, part))
            reached += len(chosen)
            progress.update(len(chosen))
            if progress.disable and reached < share:
                logger.info("%s %d of %d sentences", work.done, reached, share)
    return share - earlier, earlier
