"""Hashes of the sentences that a model was trained on, to detect their overlap with dev and test."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from fairseq_amr.manifest import read_string_set, write_json
from fairseq_amr.text.words import sentence_key

DIGESTS_FILE = "trained-sentences.json"


def sentence_digest(sentence: str) -> str:
    """Return 16 hexadecimal digits, which ignore case, spacing and punctuation."""
    return hashlib.sha256(sentence_key(sentence).encode()).hexdigest()[:16]


def read_digests(folder: Path) -> frozenset[str]:
    """Return the digests of a model folder, or of a task in a data folder. An older one has none."""
    return read_string_set(folder / DIGESTS_FILE, "digests")


def write_digests(digests: Collection[str], folder: Path) -> None:
    write_json(folder / DIGESTS_FILE, sorted(digests))


def overlap_warning(task: str, split: str, count: int, total: int, model: object) -> str:
    overlap = f"{count:,} of the {total:,} {split} sentences are in the training data of {model}"
    return f"warning: {task}: {overlap}, so scores on this split will be too high"
