"""Labelling sentences in parts, so that jobs can share the work and a killed one resumes."""

import hashlib
import itertools
import logging
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from fairseq_amr.corpora.selection import Selection
from fairseq_amr.corpora.silver_folder import Job
from fairseq_amr.files import open_output

logger = logging.getLogger(__name__)

_PART_SIZE = 1000


@dataclass(frozen=True)
class Labeller:
    """``label`` gives each sentence's entry in a file that ends in ``suffix``, or None if it failed."""

    identity: str
    suffix: str
    label: Callable[[list[str]], Iterable[str | None]]


def label(sentences: Selection, labeller: Labeller, shard: tuple[int, int], folder: Path | None) -> None:
    """Of N shards, each takes every Nth part. Without a ``folder``, the parts go to standard output."""
    digest = hashlib.sha256(f"{sentences.digest} {labeller.identity}".encode()).hexdigest()
    total, (own, shards) = len(sentences), shard
    job = Job(digest, math.ceil(total / _PART_SIZE), labeller.suffix)
    if folder:
        job.claim(folder)
    sizes = {part: min(_PART_SIZE, total - part * _PART_SIZE) for part in range(own, job.parts, shards)}
    done = {part for part in sizes if folder and job.file(folder, part).exists()}
    earlier, failed, remaining = sum(sizes[part] for part in done), 0, iter(sentences)
    share, reached = sum(sizes.values()), earlier
    with tqdm(
        None, "labelling", share, initial=earlier, unit=" sentences", delay=2, disable=None
    ) as progress:
        for part in range(job.parts):
            texts = list(itertools.islice(remaining, _PART_SIZE))
            if part not in sizes or part in done:
                continue
            entries = list(labeller.label(texts))
            if folder:
                job.claim(folder)  # Of two jobs that claimed it at the same moment, one stops here.
            with open_output(folder and job.file(folder, part)) as output:
                output.writelines(filter(None, entries))
            failed += entries.count(None)
            reached += len(texts)
            progress.update(len(texts))
            if progress.disable and reached < share:
                logger.info("labelled %d of %d sentences", reached, share)
    counts = share - earlier - failed, earlier, failed
    logger.info("labelled %d sentences, after %d in earlier runs; left out: %d that failed", *counts)
