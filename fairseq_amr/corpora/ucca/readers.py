"""UCCA graphs as examples."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from fairseq_amr.corpora.example import Example, Hook
from fairseq_amr.corpora.split_files import split_named
from fairseq_amr.errors import InputError
from fairseq_amr.ucca.formats.bad_graphs import BadGraph, BadGraphsError
from fairseq_amr.ucca.formats.storage import format_named, is_name_of, language_folders, names_of, read_graphs

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Part:
    """A file or folder of one split. It has a ``language`` only if its corpus has several."""

    path: Path
    split: str
    language: str | None = None


@dataclass(frozen=True, kw_only=True)
class _PartExample(Example):
    part: _Part


@dataclass(frozen=True, kw_only=True)
class _PartFault(BadGraph):
    part: _Part


def read_ucca(path: Path) -> Iterator[Example]:
    """Read a file or folder of training graphs, or a folder with a file or folder for each split.

    A split may have a folder for each language, as in SemEval-2019. ``for_task`` then picks one.
    """
    bad: list[BadGraph] = []
    for part in _by_language(list(_splits(path))):
        try:
            for graph in read_graphs(part.path):
                yield _PartExample(" ".join(graph.words), graph, graph.id, part.split, part=part)
        except BadGraphsError as error:
            bad += (_PartFault(graph.fault, graph.id, part=part) for graph in error.bad)
    if bad:
        raise BadGraphsError.of(bad)


def for_task(name: str, examples: Iterable[Example], left_out: Counter[str]) -> Iterator[Example]:
    """Of a corpus in several languages, yield the one that the task is named after.

    Bad training graphs are named, and counted in ``left_out``. A bad dev or test graph is an error.
    """
    taken: dict[_Part, bool] = {}

    def takes(part: _Part) -> bool:
        if part not in taken:
            taken[part] = part.language is None or is_name_of(name, part.language)
        return taken[part]

    try:
        yield from (e for e in examples if not isinstance(e, _PartExample) or takes(e.part))
    except BadGraphsError as error:
        # No example was seen if all are bad, or if they were being gathered for --dev or --test.
        if not taken:
            raise
        bad = [graph for graph in error.bad if isinstance(graph, _PartFault) and takes(graph.part)]
        if any(graph.part.split != "train" for graph in bad):
            raise BadGraphsError.of(bad) from None
        for graph in bad:
            logger.warning("warning: %s; the graph is left out", graph.fault)
            left_out["that cannot be read"] += 1
    _report_languages(name, taken)


def check_one_language(examples: Iterator[Example]) -> None:
    """Refuse a multilingual corpus when no task picks a language. The first example shows it."""
    if isinstance(first := next(examples, None), _PartExample) and first.part.language:
        fault = "is one of several languages in this corpus; name the folder of one"
        raise InputError(fault, first.part.path)


def _report_languages(name: str, taken: dict[_Part, bool]) -> None:
    if not (languages := sorted({part.language for part in taken if part.language})):
        return
    if not any(taken.values()):
        names = " or ".join(names_of(language)[0] for language in languages)
        fault = f"the corpus of task {name} holds several languages ({', '.join(languages)})"
        raise InputError(f"{fault}; name the task {names}, or give the folder of one language")
    folders = ", ".join(sorted({part.path.name for part, is_taken in taken.items() if is_taken}))
    logger.info("%s: reading only %s, of a corpus in %s", name, folders, ", ".join(languages))


def _splits(path: Path) -> Iterator[_Part]:
    entries = _entries(path)
    splits = {entry: split for entry in entries if (split := split_named(entry))}
    for entry in entries if splits else []:
        if entry not in splits:
            raise InputError("lies beside the splits, so its own split is unknown", entry)
    for part, split in (splits or {path: "train"}).items():
        for inner in part.rglob("*"):
            if inner.is_dir() and split_named(inner) not in (None, split):
                raise InputError(
                    f"would be read as {split} data; name the folder that holds the splits", inner
                )
        yield _Part(part, split)


def _by_language(splits: list[_Part]) -> list[_Part]:
    languages = {folder: name for part in splits for folder, name in language_folders(part.path).items()}
    if len(set(languages.values())) < 2:
        return splits
    folders = [(entry, part.split) for part in splits for entry in _entries(part.path) or [part.path]]
    for entry, _ in folders:
        if entry not in languages:
            raise InputError("lies beside folders for several languages, so its own is unknown", entry)
    return [_Part(entry, split, languages[entry]) for entry, split in folders]


def _entries(folder: Path) -> list[Path]:
    return [entry for entry in sorted(folder.glob("[!.]*")) if format_named(entry)]


def split_by_id(name: str, **first_ids: int) -> Hook:
    """Make a hook that splits by ranges of sentence ids, as the shared task did."""

    def read(folder: Path) -> Iterator[Example]:
        for example in read_ucca(folder / name):
            reached = [split for split, first in first_ids.items() if int(example.id or 0) >= first]
            yield replace(example, split=reached[-1] if reached else "train")

    return read


def with_last_held_out(name: str, count: int) -> Hook:
    """Make a hook whose last ``count`` graphs are test, and the ``count`` before them dev."""

    def read(folder: Path) -> Iterator[Example]:
        examples = list(read_ucca(folder / name))
        splits = ["train"] * (len(examples) - 2 * count) + ["dev"] * count + ["test"] * count
        return (replace(example, split=split) for example, split in zip(examples, splits, strict=True))

    return read
