"""BERT's features for a split, computed once and read from disk."""

import hashlib
import itertools
import json
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock

from fairseq_amr.files import staged
from fairseq_amr.nn.bert import Bert

logger = logging.getLogger(__name__)

_SENTENCES_PER_REPORT = 500


class BertCache:
    def __init__(self, bert: Bert, sentences: Sequence[list[str]], folder: Path) -> None:
        self._starts = [0, *itertools.accumulate(map(bert.row_count, sentences))]
        key = hashlib.sha256(json.dumps([bert.identity, bert.width, sentences]).encode()).hexdigest()
        path = folder / f"{key[:16]}.npy"
        folder.mkdir(parents=True, exist_ok=True)
        # Of several workers, one computes and the others wait for it.
        with FileLock(f"{path}.lock"):
            if not path.exists():
                self._compute(bert, sentences, path)
        self._words = np.load(path, mmap_mode="r")

    def __getitem__(self, number: int) -> torch.Tensor:
        return torch.tensor(self._words[self._starts[number] : self._starts[number + 1]])

    def _compute(self, bert: Bert, sentences: Sequence[list[str]], path: Path) -> None:
        with staged(path) as draft:
            words = np.lib.format.open_memmap(
                draft, "w+", np.float16, (self._starts[-1], bert.layers, bert.width)
            )
            for start in range(0, len(sentences), _SENTENCES_PER_REPORT):
                logger.info("computing BERT's features: %d of %d sentences", start, len(sentences))
                features = torch.cat(bert(sentences[start : start + _SENTENCES_PER_REPORT]))
                words[self._starts[start] : self._starts[start] + len(features)] = features.numpy()
            words.flush()
