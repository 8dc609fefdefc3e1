"""The batches of an epoch: alternating between tasks for training, one task after another otherwise."""

import itertools
import logging
import math
from collections.abc import Iterator

import numpy as np

from fairseq_amr.errors import InputError
from fairseq_amr.plugin.batches import BatchLimits, batched
from fairseq_amr.plugin.seq2seq.pretraining.dataset import Part, TaggedDataset

logger = logging.getLogger(__name__)

# In training, fairseq lowers the limit on positions to --max-tokens.
_LIMITS = "the model or --max-tokens"


def alternating_batches(dataset: TaggedDataset, limits: BatchLimits, epoch: int) -> list[np.ndarray]:
    """Alternate the tasks' batches until all are exhausted. A shorter task restarts, reshuffled."""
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
    """Batch every pair once. An over-long pair is cut, since dropping it would change the score."""
    batches = []
    for start, part in zip(dataset.starts, dataset.parts, strict=False):
        if count := _too_long(dataset, part).sum():
            logger.warning("cutting %d pairs of %s to the length that the model takes", count, part.task.name)
        batches += [start + batch for batch in batched(part.sizes, np.arange(len(part.sizes)), limits)]
    return batches


def _laps(
    dataset: TaggedDataset, number: int, rows: np.ndarray, limits: BatchLimits, rng: np.random.Generator
) -> Iterator[list[np.ndarray]]:
    for lap in itertools.count():
        batches = batched(dataset.parts[number].sizes, rng.permutation(rows), limits)
        offset = lap * len(dataset) + dataset.starts[number]
        yield [offset + batches[index] for index in rng.permutation(len(batches))]


def _too_long(dataset: TaggedDataset, part: Part) -> np.ndarray:
    source_limit, target_limit = (length or np.inf for length in dataset.max_lengths)
    return (part.sizes[:, 0] > source_limit) | (part.sizes[:, 1] > target_limit)
