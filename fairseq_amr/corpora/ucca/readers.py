"""UCCA graphs as examples."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fairseq_amr.corpora.example import Example, Hook
from fairseq_amr.errors import InputError
from fairseq_amr.ucca.storage import format_of, read_graphs

_SPLIT_NAME = re.compile(
    r"(?:(train)(?:ing)?|(test)|dev(?:elopment)?|valid(?:ation)?)(?:[-_.].*)?", re.IGNORECASE
)


def read_ucca(path: Path) -> Iterator[Example]:
    """A file or folder of training graphs, or a folder with a file or folder for each split."""
    entries = [entry for entry in sorted(path.glob("[!.]*")) if format_of(entry)]
    splits = {entry: split for entry in entries if (split := _split_named(entry.name))}
    for entry in entries if splits else []:
        if entry not in splits:
            raise InputError("lies beside the splits, so its own split is unknown", entry)
    for part, split in (splits or {path: "train"}).items():
        for inner in part.rglob("*"):
            if _split_named(inner.name) not in (None, split) and inner.is_dir():
                raise InputError(
                    f"would be read as {split} data; name the folder that holds the splits", inner
                )
        for graph in read_graphs(part):
            yield Example(" ".join(graph.words), graph, graph.id, split)


def _split_named(name: str) -> str | None:
    """The shared task's release has names such as ``dev-xml``."""
    match = _SPLIT_NAME.fullmatch(name)
    return (match[1] or match[2] or "dev").lower() if match else None


def split_by_id(name: str, **first_ids: int) -> Hook:
    """The shared task's splits are ranges of sentence ids."""

    def read(folder: Path) -> Iterator[Example]:
        for example in read_ucca(folder / name):
            reached = [split for split, first in first_ids.items() if int(example.id or 0) >= first]
            yield replace(example, split=reached[-1] if reached else "train")

    return read


def with_last_held_out(name: str, count: int) -> Hook:
    """The last ``count`` graphs are the test split, and as many before them the dev split."""

    def read(folder: Path) -> Iterator[Example]:
        examples = list(read_ucca(folder / name))
        splits = ["train"] * (len(examples) - 2 * count) + ["dev"] * count + ["test"] * count
        return (replace(example, split=split) for example, split in zip(examples, splits, strict=True))

    return read
