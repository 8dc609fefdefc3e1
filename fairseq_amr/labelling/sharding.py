"""Working through sentences in parts, so that jobs can share the work and a killed one resumes."""

import itertools
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from tqdm import tqdm

from fairseq_amr.corpora.parts_folder import Job, has_checksum, intact_text, record_checksum
from fairseq_amr.errors import InputError

logger = logging.getLogger(__name__)

_Sentence = TypeVar("_Sentence")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Work(Generic[_Sentence, _Result]):
    """The callbacks of a sharded job. ``done`` is its verb in messages; a path of None is stdout.

    ``text`` gives the text of a sentence, and ``read_texts`` those of the results in a file.
    """

    done: str
    process: Callable[[list[_Sentence]], Iterable[_Result]]
    write: Callable[[list[_Result], Path | None], None]
    text: Callable[[_Sentence], str]
    read_texts: Callable[[Path], Iterable[str]]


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
    """Process every Nth part. Return the numbers of sentences done now and in earlier runs.

    A part that an earlier run wrote is kept, unless it is damaged.
    """
    if folder:
        job.claim(folder)
    own, shards = shard
    parts = range(own, job.parts, shards)
    pending = {part for part in parts if not (folder and _is_intact(job.file(folder, part)))}
    share = sum(sizes[part] for part in parts)
    reached = share - sum(sizes[part] for part in pending)
    now, remaining = 0, iter(sentences)
    with tqdm(None, work.done, share, initial=reached, unit=" sentences", delay=2, disable=None) as progress:
        for part in range(max(pending, default=-1) + 1):
            chosen = list(itertools.islice(remaining, sizes[part]))
            if part not in pending:
                continue
            if len(chosen) != sizes[part]:
                raise InputError("the input changed while it was being read")
            if folder:
                now += len(chosen) * _make_part(work, chosen, job, job.file(folder, part))
            else:
                work.write(list(work.process(chosen)), None)
                now += len(chosen)
            reached += len(chosen)
            progress.update(len(chosen))
            if progress.disable and reached < share:
                logger.info("%s %d of %d sentences", work.done, reached, share)
    return now, share - now


def _is_intact(file: Path) -> bool:
    return file.exists() and has_checksum(file) and intact_text(file) is not None


def _make_part(work: Work[_Sentence, _Result], sentences: list[_Sentence], job: Job, file: Path) -> bool:
    """Write a part and its checksum. Return False if an earlier run's part could be kept."""
    if file.exists():
        # A run may have been killed between writing a part and recording its checksum.
        if _is_intact(file) if has_checksum(file) else _holds(work, sentences, file):
            record_checksum(file)
            return False
        logger.warning("%s is damaged, so its sentences are %s again", file, work.done)
    results = list(work.process(sentences))
    job.claim(file.parent)  # Of two jobs that claimed it at the same moment, one stops here.
    work.write(results, file)
    record_checksum(file)
    return True


def _holds(work: Work[_Sentence, _Result], sentences: list[_Sentence], file: Path) -> bool:
    """Return whether ``file`` is complete, with one result for each sentence in order."""
    ending = "\n\n" if file.suffix == ".amr" else "\n"
    try:
        found = ["".join(text.split()) for text in work.read_texts(file)]
    except InputError:
        return False
    expected = ["".join(work.text(sentence).split()) for sentence in sentences]
    return found == expected and file.read_text("utf-8").endswith(ending)
