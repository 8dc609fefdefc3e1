"""List the files that a path names, each with the split that its name or its folder's shows."""

import logging
import re
from pathlib import Path

from fairseq_amr.corpora.parts_folder import check_finished
from fairseq_amr.errors import InputError

logger = logging.getLogger(__name__)

# A word of the name, as in dev.amr, qald-9-amr-test.txt or amr-release-2.0-amrs-training-bolt.txt.
_SPLIT_WORD = re.compile(
    r"(?<![a-z])(?:(train)(?:ing)?|(test)(?:ing)?|dev(?:el(?:opment)?)?|val(?:id(?:ation)?)?)(?:set)?(?![a-z])"
)
# Matches notes such as README, but not data such as license-plates.amr.
_NOTES = re.compile(r"(?:readme|licen[cs]e)(?!.*\.(?:amr|penman|trees?|ptb|mrg)\b)|.*\.md$", re.IGNORECASE)


def split_files(path: Path) -> dict[Path, str]:
    """Return each file with its split. A single file is training data, whatever its name."""
    if not path.is_dir():
        return {checked_file(path): "train"}
    entries = _visible(path)
    named = {entry: split for entry in entries if (split := split_named(entry))}
    files: dict[Path, str] = {}
    for entry in _without_other_folders(path, entries, named):
        if entry.is_dir():
            files |= dict.fromkeys(_files_of_split(entry, named[entry]), named[entry])
        elif entry in named or set(named.values()) <= {"train"}:
            files[checked_file(entry)] = named.get(entry, "train")
        else:
            fault = "lies beside the splits, so its own split is unknown"
            raise InputError(f"{fault}; put train, dev or test in its name, or move it", entry)
    return files


def files_in(folder: Path) -> list[Path]:
    """Return the visible files in name order."""
    return list(map(checked_file, _without_other_folders(folder, _visible(folder), {})))


def checked_file(path: Path) -> Path:
    if not path.exists():
        raise InputError("no such file or folder", path)
    if not path.is_file():
        problem = "this is a folder" if path.is_dir() else "a pipe or device cannot be read twice"
        raise InputError(f"{problem}; name a file", path)
    # read_lines takes a bare "-" for standard input.
    return path.absolute() if str(path) == "-" else path


def _files_of_split(folder: Path, split: str) -> list[Path]:
    files = files_in(folder)
    for file in files:
        if split_named(file) not in (None, split):
            raise InputError(f"would be read as {split} data, against its name; move or rename it", file)
    return files


def _visible(folder: Path) -> list[Path]:
    check_finished(folder)
    entries = [entry for entry in sorted(folder.iterdir()) if not entry.name.startswith(".")]
    if notes := [entry.name for entry in entries if _NOTES.match(entry.name)]:
        logger.info("%s: not read: %s", folder, ", ".join(notes))
    return [entry for entry in entries if entry.name not in notes]


def _without_other_folders(folder: Path, entries: list[Path], splits: dict[Path, str]) -> list[Path]:
    kept = [entry for entry in entries if entry in splits or not entry.is_dir()]
    if not kept:
        raise InputError("the folder holds no files, and only a subfolder named for a split is read", folder)
    if len(kept) < len(entries):
        logger.warning("%s: subfolders left out: %d", folder, len(entries) - len(kept))
    return kept


def split_named(entry: Path) -> str | None:
    """Return the split that is a word of the name, if any."""
    splits = {word[1] or word[2] or "dev" for word in _SPLIT_WORD.finditer(entry.name.lower())}
    if len(splits) > 1:
        raise InputError(f"its name shows several splits ({', '.join(sorted(splits))}); rename it", entry)
    return splits.pop() if splits else None
