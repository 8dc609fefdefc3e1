"""Read and write rows of ids in fairseq's memory-mapped format."""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from fairseq.data import indexed_dataset

from fairseq_amr.errors import InputError


@contextmanager
def binary_writer(prefix: Path, vocabulary_size: int) -> Iterator[Callable[[Sequence[int]], None]]:
    builder = indexed_dataset.make_builder(f"{prefix}.bin", "mmap", vocabulary_size)
    yield lambda ids: builder.add_item(torch.tensor(ids, dtype=torch.int32))
    builder.finalize(f"{prefix}.idx")


def read_rows(prefix: Path) -> indexed_dataset.MMapIndexedDataset:
    try:
        rows = indexed_dataset.MMapIndexedDataset(str(prefix))
        rows[len(rows) - 1]  # Fails on a file that was cut short.
    except (OSError, ValueError, AssertionError, struct.error) as error:
        raise InputError("the .bin or .idx file is missing or damaged", prefix) from error
    return rows
