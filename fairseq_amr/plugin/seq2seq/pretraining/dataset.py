"""The pairs of several tasks as one dataset, and training on part of them (Xu et al. 2020, section 5.2)."""

import bisect
import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
import penman
import torch
from fairseq.data import FairseqDataset
from fairseq.data.language_pair_dataset import collate
from torch.utils.data import Subset

from fairseq_amr.errors import InputError
from fairseq_amr.plugin.seq2seq.substitution import Substitution
from fairseq_amr.text.subwords import EOS, PAD
from fairseq_amr.text.vocabulary import Task


class Rows(Protocol):
    def __getitem__(self, index: int, /) -> torch.Tensor: ...


@dataclass
class Part:
    """One task's pairs. ``sizes`` has a row for each pair: the lengths of its source and its target."""

    task: Task
    tag_id: int
    sources: Rows
    targets: Rows | None
    sizes: np.ndarray
    turns: int = 1
    substitution: Substitution | None = None
    graphs: Sequence[penman.Tree] | None = None

    def only(self, rows: np.ndarray) -> "Part":
        assert self.targets is not None
        sources, targets = Subset(self.sources, rows), Subset(self.targets, rows)  # type: ignore[arg-type, var-annotated]
        return replace(self, sources=sources, targets=targets, sizes=self.sizes[rows])


class TaggedDataset(FairseqDataset):
    """The pairs of all tasks. An index is ``lap * len(self) + position``, so repeats augment afresh."""

    def __init__(self, parts: Sequence[Part], for_training: bool = False) -> None:
        self.parts = parts
        self.for_training = for_training
        self.starts = [0, *itertools.accumulate(len(part.sizes) for part in parts)]
        self.max_lengths: tuple[int | None, int | None] = None, None
        self.seed = 0
        self._epoch = 1

    def __len__(self) -> int:
        return self.starts[-1]

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch

    def __getitem__(self, index: int) -> dict[str, Any]:
        position = int(index) % len(self)
        number = bisect.bisect_right(self.starts, position) - 1
        part, row = self.parts[number], position - self.starts[number]
        source = part.sources[row]
        target = None if part.targets is None else part.targets[row]
        if part.substitution and target is not None:
            rng = random.Random(f"{self.seed} {self._epoch} {index}")
            source, target = map(torch.tensor, part.substitution(source.tolist(), target.tolist(), rng))
        return {
            "id": row,
            "part": number,
            "source": _clipped(source, self.max_lengths[0]),
            "target": None if target is None else _clipped(target, self.max_lengths[1]),
        }

    def collater(self, samples: list[dict[str, Any]]) -> dict[str, Any]:
        batch: dict[str, Any] = collate(samples, PAD, EOS, left_pad_source=False)
        if batch:
            part = self.parts[samples[0]["part"]]
            batch["task"] = part.task.name
            if part.graphs:
                batch["graphs"] = [part.graphs[row] for row in batch["id"].tolist()]
            if part.targets is not None:
                batch["net_input"]["prev_output_tokens"][:, 0] = part.tag_id
        return batch


def _clipped(ids: torch.Tensor, length: int | None) -> torch.Tensor:
    return ids if length is None or len(ids) <= length else torch.cat([ids[: length - 1], ids[-1:]])


def fractions_named(text: str) -> dict[str, float]:
    """Parse ``mt=0.2,silver=0.5`` into a dictionary."""
    fractions = {}
    for item in filter(str.strip, text.split(",")):
        name, _, number = item.partition("=")
        try:
            fraction = float(number)
        except ValueError:
            fraction = math.nan
        if not 0 < fraction <= 1:
            raise InputError(f"--fractions takes TASK=F, with F above 0 and at most 1, not {item.strip()!r}")
        fractions[name.strip().lower()] = fraction
    return fractions


def sample_rows(size: int, most: int, fraction: float) -> np.ndarray:
    """Sample rows independently of the seed, so that a larger sample contains each smaller one."""
    count = max(1, round(min(size, most or size) * fraction))
    return np.arange(size) if count == size else np.sort(np.random.default_rng(0).permutation(size)[:count])
