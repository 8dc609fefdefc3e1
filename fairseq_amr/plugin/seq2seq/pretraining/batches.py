"""The batches of an epoch: alternating between tasks for training, one task after another otherwise."""

import itertools
import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from fairseq.data import FairseqDataset, data_utils, iterators

from fairseq_amr.errors import InputError
from fairseq_amr.plugin.seq2seq.pretraining.dataset import Part, TaggedDataset

logger = logging.getLogger(__name__)

# In training, fairseq lowers the limit on positions to --max-tokens.
_LIMITS = "the model or --max-tokens"


@dataclass(frozen=True)
class BatchLimits:
    tokens: int | None
    sentences: int | None
    multiple: int


def alternating_batches(dataset: TaggedDataset, limits: BatchLimits, epoch: int) -> list[np.ndarray]:
    """Tasks take turns until each has been seen whole. One that runs out first starts again, reshuffled."""
    streams, rounds = [], 0
    for number, part in enumerate(dataset.parts):
        fitting = np.flatnonzero(~_too_long(dataset, part))
        if not len(fitting):
            raise InputError(f"every training pair of task {part.task.name} is longer than {_LIMITS} takes")
        if len(fitting) < len(part.sizes) and epoch == 1:
            message = "skipping %d over-long pairs of %s: they are longer than %s takes"
            logger.warning(message, len(part.sizes) - len(fitting), part.task.name, _LIMITS)
        laps = _laps(dataset, number, fitting, limits, np.random.default_rng([dataset.seed, epoch, number]))
        first = next(laps)
        rounds = max(rounds, math.ceil(len(first) / part.turns))
        streams.append(itertools.chain(first, itertools.chain.from_iterable(laps)))
    # A task with several turns has them spread over the round.
    turns = sorted((turn / p.turns, n) for n, p in enumerate(dataset.parts) for turn in range(p.turns))
    return [next(streams[number]) for _ in range(rounds) for _, number in turns]


def ordered_batches(dataset: TaggedDataset, limits: BatchLimits) -> list[np.ndarray]:
    """Every pair once. Dropping one would change a score, so a pair that is too long is cut."""
    batches = []
    for start, part in zip(dataset.starts, dataset.parts, strict=False):
        if count := _too_long(dataset, part).sum():
            logger.warning("cutting %d pairs of %s to the length that the model takes", count, part.task.name)
        batches += [start + batch for batch in batched(part.sizes, np.arange(len(part.sizes)), limits)]
    return batches


def epoch_iterator(
    dataset: FairseqDataset, batches: list[np.ndarray], seed: int, epoch: int, options: dict[str, Any]
) -> iterators.EpochBatchIterator:
    """Keeps the order of ``batches``. ``options`` are those that fairseq gave ``get_batch_iterator``."""
    return iterators.EpochBatchIterator(
        dataset,
        dataset.collater,
        batches,
        seed=seed,
        epoch=epoch,
        num_shards=options.get("num_shards", 1),
        shard_id=options.get("shard_id", 0),
        num_workers=options.get("num_workers", 0),
        buffer_size=options.get("data_buffer_size", 0),
        skip_remainder_batch=options.get("skip_remainder_batch", False),
        disable_shuffling=True,
    )


def _laps(
    dataset: TaggedDataset, number: int, rows: np.ndarray, limits: BatchLimits, rng: np.random.Generator
) -> Iterator[list[np.ndarray]]:
    for lap in itertools.count():
        batches = batched(dataset.parts[number].sizes, rng.permutation(rows), limits)
        offset = lap * len(dataset) + dataset.starts[number]
        yield [offset + batches[index] for index in rng.permutation(len(batches))]


def batched(sizes: np.ndarray, rows: np.ndarray, limits: BatchLimits) -> list[np.ndarray]:
    """``rows`` in batches of like length. ``sizes`` has a column for each side."""
    # fairseq refuses a pair that is longer than a whole batch; here it makes a batch of its own.
    tokens = sizes.max(axis=1).clip(max=limits.tokens or np.iinfo(np.int32).max).astype(np.int64)
    rows = rows[np.lexsort((sizes[rows, 0], tokens[rows]))]
    batches = data_utils.batch_by_size(
        rows, tokens.__getitem__, tokens[rows], limits.tokens, limits.sentences, limits.multiple
    )
    # fairseq drops a last batch whose size is not a multiple, which would lose sentences without a word.
    rest = rows[sum(len(batch) for batch in batches) :]
    return [*batches, rest] if len(rest) else list(batches)


def _too_long(dataset: TaggedDataset, part: Part) -> np.ndarray:
    source_limit, target_limit = (length or np.inf for length in dataset.max_lengths)
    return (part.sizes[:, 0] > source_limit) | (part.sizes[:, 1] > target_limit)
