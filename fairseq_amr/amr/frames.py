"""The PropBank frames that a model's training graphs use."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from fairseq_amr.errors import InputError
from fairseq_amr.manifest import read_json, write_json

FRAMES_FILE = "frames.json"

# A frame that a parser misspelt seldom occurs twice in its silver graphs.
_MIN_COUNT = 2


def known_frames(counts: Mapping[str, int]) -> frozenset[str]:
    return frozenset(frame for frame, count in counts.items() if count >= _MIN_COUNT)


def read_frames(folder: Path) -> frozenset[str]:
    """Return the folder's list of frames, which is empty if it has none."""
    if not (folder / FRAMES_FILE).exists():
        return frozenset()
    frames = read_json(folder / FRAMES_FILE)
    if not isinstance(frames, list) or not all(isinstance(frame, str) for frame in frames):
        raise InputError("is damaged: it is not a list of frames", folder / FRAMES_FILE)
    return frozenset(frames)


def write_frames(frames: Iterable[str], folder: Path) -> None:
    write_json(folder / FRAMES_FILE, sorted(frames))
