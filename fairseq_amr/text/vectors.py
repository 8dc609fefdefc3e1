"""Pre-trained word vectors, from a ``.vec`` file as fastText writes it."""

import hashlib
import logging
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.manifest import read_json, write_json

logger = logging.getLogger(__name__)

_WORDS_FILE, _TABLE_FILE = "vectors.json", "vectors.npy"
_HEADER = re.compile(r"\s*([0-9]{1,12})\s+[0-9]+\s*")


@dataclass(frozen=True)
class Vectors:
    """Words with equal vectors share a row. Row 0 is zeros, for a word that has none."""

    rows: dict[str, int]
    table: np.ndarray

    @property
    def width(self) -> int:
        return self.table.shape[1]

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.table.data):08x}"

    def of(self, words: Sequence[str]) -> np.ndarray:
        return self.table[[self.rows.get(word) or self.rows.get(word.lower(), 0) for word in words]]

    @classmethod
    def load(cls, folder: Path, checksum: str | None = None) -> "Vectors":
        rows = read_json(folder / _WORDS_FILE)
        try:
            table = np.load(folder / _TABLE_FILE, mmap_mode="r")
            table[max(rows.values()), 0]  # Fails if the two files do not belong together.
        except (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError("is missing or damaged", folder / _TABLE_FILE) from error
        vectors = cls(rows, table)
        if checksum and checksum != vectors.checksum:
            raise InputError("is damaged: its vectors do not match their checksum", folder / _TABLE_FILE)
        return vectors

    def save(self, folder: Path) -> list[Path]:
        folder.mkdir(exist_ok=True)
        write_json(folder / _WORDS_FILE, self.rows)
        np.save(folder / _TABLE_FILE, self.table)
        return [folder / _WORDS_FILE, folder / _TABLE_FILE]


def read_vectors(path: Path, limit: int) -> Vectors:
    """Read the first ``limit`` distinct vectors, divided by their standard deviation."""
    rows: dict[str, int] = {}
    seen: dict[bytes, int] = {}
    vectors: list[np.ndarray] = []
    promised, count = None, 0
    for where, line in read_lines(path):
        word, _, numbers = line.replace("\t", " ").strip(" ").partition(" ")
        if not count and (header := _HEADER.fullmatch(line)):
            promised = int(header[1])
        elif word and (count or promised or not _is_comment(word, numbers)):
            count += 1
            key = hashlib.sha256(numbers.encode()).digest()
            if key not in seen and len(vectors) < limit:
                vectors.append(_vector(numbers, vectors, where))
                seen[key] = len(vectors)
            if key in seen:
                rows.setdefault(word, seen[key])
    if not count or count < (promised or 0):
        raise InputError(f"has {count:,} vectors; is the file empty or cut short?", path)
    logger.info("%s: kept %d of %d words, with %d distinct vectors", path, len(rows), count, len(vectors))
    table = np.stack([np.zeros_like(vectors[0]), *vectors])
    table /= table[1:].std() or 1
    return Vectors(rows, table.astype(np.float16))


def _is_comment(word: str, numbers: str) -> bool:
    """Tell a comment from the vector of a word that starts with ``#``."""
    return word.startswith("#") and not re.fullmatch(r"[-+0-9.eE ]+", numbers)


def _vector(numbers: str, earlier: list[np.ndarray], where: str) -> np.ndarray:
    try:
        vector = np.array(numbers.split(), np.float32)
    except ValueError as error:
        raise InputError(f"a line must hold one word and then numbers: {str(error)[:80]}", where) from error
    if not len(vector) or not np.isfinite(vector).all():
        raise InputError("a line must hold one word and then finite numbers", where)
    if earlier and len(vector) != len(earlier[0]):
        raise InputError(f"has {len(vector)} numbers, and the lines before have {len(earlier[0])}", where)
    return vector
