"""Working through sentences in parts, so that jobs can share the work and a killed one resumes."""

import itertools
import logging
from collections.abc import Callable, Iterable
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
    part_size: int
    process: Callable[[list[_Sentence]], Iterable[_Result]]
    write: Callable[[list[_Result], Path | None], None]


def run_shard(
    work: Work[_Sentence, _Result],
    sentences: Iterable[_Sentence],
    total: int,
    job: Job,
    shard: tuple[int, int],
    folder: Path | None,
) -> tuple[int, int]:
    """Of N shards, each takes every Nth part. Gives the sentences of this run, and those of earlier ones."""
    if folder:
        job.claim(folder)
    own, shards = shard
    sizes = {
        part: min(work.part_size, total - part * work.part_size) for part in range(own, job.parts, shards)
    }
    done = {part for part in sizes if folder and job.file(folder, part).exists()}
    share, earlier = sum(sizes.values()), sum(sizes[part] for part in done)
    reached, remaining = earlier, iter(sentences)
    with tqdm(None, work.done, share, initial=earlier, unit=" sentences", delay=2, disable=None) as progress:
        for part in range(max(sizes.keys() - done, default=-1) + 1):
            chosen = list(itertools.islice(remaining, work.part_size))
            if part not in sizes or part in done:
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
