"""Choosing which sentences of a source to label, with a few bytes of memory for each."""

import hashlib
import itertools
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from fairseq_amr.corpora.example import Example
from fairseq_amr.text.words import sentence_key

MAX_WORDS = 250


class Selection:
    """The distinct training sentences, except dev and test sentences of the source or ``excluded``."""

    def __init__(
        self, read: Callable[[], Iterable[Example]], excluded: Iterable[Iterable[Example]], most: int | None
    ) -> None:
        self._read = read
        self._left_out: Counter[str] = Counter()
        own = _hashes(self._labellable(self._left_out))
        training = np.array(own.pop("train", []), np.uint64)
        barred = [*own.values()]
        for splits in map(_hashes, excluded):
            barred += (hashes for split, hashes in splits.items() if split != "train" or len(splits) == 1)
        # Sorting by hash shuffles, so the first rows are a random sample.
        distinct, rows = np.unique(training, return_index=True)
        allowed = rows[~np.isin(distinct, np.concatenate([array("Q"), *barred]))]
        self._is_chosen = np.zeros(len(training), bool)
        self._is_chosen[allowed[:most]] = True
        self._left_out["repeated"] = len(training) - len(distinct)
        self._left_out["excluded, or in dev or test"] = len(distinct) - len(allowed)
        self._left_out["outside the sample"] = len(allowed) - len(self)
        self.digest = hashlib.sha256(training[self._is_chosen].tobytes()).hexdigest()

    def __len__(self) -> int:
        return int(self._is_chosen.sum())

    def __iter__(self) -> Iterator[str]:
        sentences = (example.sentence for example in self._labellable(Counter()) if example.split == "train")
        return itertools.compress(sentences, self._is_chosen)

    @property
    def summary(self) -> str:
        left_out = ", ".join(f"{count:,} {reason}" for reason, count in self._left_out.items() if count)
        return f"{len(self):,} sentences to label; left out: {left_out or 'nothing'}"

    def _labellable(self, left_out: Counter[str]) -> Iterator[Example]:
        for example in self._read():
            if 0 < (words := len(example.sentence.split())) <= MAX_WORDS:
                yield example
            else:
                left_out[f"longer than {MAX_WORDS} words" if words else "empty"] += 1


def _hashes(examples: Iterable[Example]) -> dict[str, array]:
    """Return the hashes of each split's sentences."""
    hashes: dict[str, array] = defaultdict(lambda: array("Q"))
    for example in examples:
        digest = hashlib.sha256(sentence_key(example.sentence).encode()).digest()
        hashes[example.split].append(int.from_bytes(digest[:8], "little"))
    return hashes
