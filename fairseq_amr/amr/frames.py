"""The PropBank frames that a model's training graphs use."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from fairseq_amr.manifest import read_string_set, write_json

FRAMES_FILE = "frames.json"

# A frame that a parser misspelt seldom occurs twice in its silver graphs.
_MIN_COUNT = 2


def known_frames(counts: Mapping[str, int]) -> frozenset[str]:
    return frozenset(frame for frame, count in counts.items() if count >= _MIN_COUNT)


def read_frames(folder: Path) -> frozenset[str]:
    """Return the folder's list of frames, which is empty if it has none."""
    return read_string_set(folder / FRAMES_FILE, "frames")


def write_frames(frames: Iterable[str], folder: Path) -> None:
    write_json(folder / FRAMES_FILE, sorted(frames))
