"""Batch sentences of similar length, and serve the batches to fairseq in a fixed order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from fairseq.data import FairseqDataset, iterators

from fairseq_amr.plugin.compat import batch_all_by_size


@dataclass(frozen=True)
class BatchLimits:
    tokens: int | None
    sentences: int | None
    multiple: int


def epoch_iterator(
    dataset: FairseqDataset, batches: list[np.ndarray], seed: int, epoch: int, options: dict[str, Any]
) -> iterators.EpochBatchIterator:
    """Iterate over ``batches`` in order. ``options`` are those of ``get_batch_iterator``."""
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


def batched(sizes: np.ndarray, rows: np.ndarray, limits: BatchLimits) -> list[np.ndarray]:
    """Group ``rows`` into batches of similar length. ``sizes`` has a column for each side."""
    # fairseq refuses a pair that is longer than a whole batch; here it makes a batch of its own.
    tokens = sizes.max(axis=1).clip(max=limits.tokens or np.iinfo(np.int32).max).astype(np.int64)
    rows = rows[np.lexsort((sizes[rows, 0], tokens[rows]))]
    return batch_all_by_size(rows, tokens, limits.tokens, limits.sentences, limits.multiple)
