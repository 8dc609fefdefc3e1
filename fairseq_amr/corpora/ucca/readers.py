"""UCCA graphs as examples."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fairseq_amr.corpora.example import SPLITS, Example, Hook
from fairseq_amr.errors import InputError
from fairseq_amr.ucca.storage import format_of, read_graphs


def read_ucca(path: Path) -> Iterator[Example]:
    """A file or folder of training graphs, or a folder with a folder for each split."""
    entries = sorted(path.iterdir()) if path.is_dir() else []
    folders = {
        entry: entry.name.lower() for entry in entries if entry.is_dir() and entry.name.lower() in SPLITS
    }
    for entry in entries if folders else []:
        if entry not in folders and not entry.name.startswith(".") and format_of(entry):
            raise InputError("lies beside the folders of the splits, so its own split is unknown", entry)
    for folder, split in (folders or {path: "train"}).items():
        for graph in read_graphs(folder):
            yield Example(" ".join(graph.words), graph, graph.id, split)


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
