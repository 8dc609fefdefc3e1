"""Refusing, before any work, an output that would replace something that the command reads."""

import argparse
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, expanded
from fairseq_amr.suffixes import suffix_of
from fairseq_amr.text.stanza_pipeline import STANZA

_STDIN, _STDOUT = 0, 1

# A path, or the descriptor of a standard stream.
_Place = Path | int


def check_inputs_not_overwritten(args: argparse.Namespace) -> None:
    """Refuse an output that is an input under any name, or a folder that holds one.

    An output may lie in an input folder, so long as it is not among the files that are read from there.
    """
    output = vars(args).get("output")
    is_standard = output in (None, STANDARD_STREAM)
    written = _identity(_STDOUT if is_standard else Path(os.path.realpath(output or "")))
    if written is None:
        return
    where = "<stdout>" if is_standard else output
    for place in _inputs(args):
        name = "standard input" if isinstance(place, int) else f"the input {place}"
        if _identity(place) == written:
            raise InputError(f"the output would replace {name}; name another output", where)
        if written in _folders_above(place):
            raise InputError(f"the output folder holds {name}; name another output", where)


def check_work_holds_no_input(args: argparse.Namespace, work: Path) -> None:
    """Refuse a work folder with an input in it, as the command replaces and deletes files there."""
    for place in _inputs(args):
        if _identity(work) in _folders_above(place):
            raise InputError(f"the work folder holds the input {place}; name another --work", work)


def _identity(place: _Place) -> tuple[int, int] | None:
    """Return the device and inode of a file or folder, or None for a pipe or a device."""
    try:
        status = os.fstat(place) if isinstance(place, int) else place.stat()
    except OSError:
        return None
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else None


def _folders_above(place: _Place) -> set[tuple[int, int]]:
    """Return the identities of the folders that hold the path, and of those that hold what it links to."""
    path = Path(f"/dev/fd/{place}") if isinstance(place, int) else place
    if not path.exists():
        return set()
    folders = *Path(os.path.normpath(path.absolute())).parents, *path.resolve().parents
    return set(filter(None, map(_identity, folders)))


def _inputs(args: argparse.Namespace) -> Iterator[_Place]:
    for argument, places_of in _INPUTS[args.command].items():
        given = getattr(args, argument)
        for value in given if isinstance(given, list) else [given]:
            if value is not None:
                # A NAME=VALUE argument is a pair.
                yield from places_of(value[1] if isinstance(value, tuple) else value)


def _file(name: str | Path) -> Iterator[_Place]:
    yield _STDIN if name == STANDARD_STREAM else expanded(name)


def _graphs(name: str | Path) -> Iterator[_Place]:
    """Yield a file, or a folder and its XML files at any depth."""
    yield from _file(name)
    visited = set()
    for folder, subfolders, names in os.walk(name, followlinks=True):
        is_new = (identity := _identity(Path(folder))) not in visited
        visited.add(identity)
        subfolders[:] = [name for name in subfolders if is_new and not name.startswith(".")]
        yield from (Path(folder, name) for name in names if suffix_of(name) == ".xml")


def _stored_folder(name: str | Path) -> Iterator[_Place]:
    """Yield a folder that a command wrote, with the files that its manifest lists."""
    from fairseq_amr.prepare.data_folder import DATA_FORMAT
    from fairseq_amr.runtime.model_folder import BART_FORMAT, MODEL_FORMAT

    yield (folder := expanded(name))
    for kind in DATA_FORMAT, MODEL_FORMAT, BART_FORMAT:
        with suppress(InputError):  # Whether a damaged manifest matters is for the command to say.
            yield from (folder / file for file in sorted(kind.own_files(folder)))


def _model(name: str) -> Iterator[_Place]:
    from fairseq_amr.runtime.model_folder import shared_model, starters

    yield from _stored_folder(starter := starters().get(name.strip().lower(), name))
    # A name that is no model folder is refused later, when it is loaded.
    with suppress(InputError):
        yield from _stored_folder(shared_model(expanded(starter))[0])


def _or_stanza(places_of: Callable[[str], Iterator[_Place]]) -> Callable[[str], Iterator[_Place]]:
    return lambda name: iter(()) if name.lower() == STANZA else places_of(name)


def _source(source: str) -> Iterator[_Place]:
    """Yield the paths in a SOURCE, and the files that a built-in reader takes from a folder."""
    from fairseq_amr.corpora import catalogue

    if catalogue.find(source):
        return
    prefix, _, location = source.partition(":")
    reader = prefix.strip().lower()
    names = [source, *(location.split(",") if reader == "parallel" else [location])]
    names += [prefix] * reader.endswith(".py")
    for path in (expanded(name.strip()) for name in names if name.strip()):
        yield from _graphs(path) if reader == "ucca" else [path]
        if reader in ("penman", "umr", "trees"):
            yield from filter(Path.is_file, path.glob("[!.]*"))


# For each command, the arguments that name something to read.
_INPUTS: dict[str, dict[str, Callable[[Any], Iterator[_Place]]]] = {
    # fetch only adds to its folder, which may therefore be the mirror or hold it.
    "fetch": {},
    "import-bart": {"name": _file, "corpus": _source},
    "import-parser": {"source": _file, "tokenizer": _file},
    "prepare": {
        "task": _source,
        "dev": _source,
        "test": _source,
        "vocab_from": _model,
        "bert": _file,
        "vectors": _file,
        "subwords": _file,
        "features": _or_stanza(_file),
    },
    "linearize": {"file": _file},
    "restore": {"file": _file, "data": _stored_folder},
    "convert": {"input": _graphs},
    "align": {"file": _file},
    "export": {"checkpoints": _file, "data": _stored_folder, "average_with": _model},
    "adapt": {"graphs": _source, "dev": _source, "test": _source, "model": _model},
    "parse": {"file": _graphs, "model": _model, "ensemble": _model, "features": _or_stanza(_file)},
    "generate": {"file": _file, "model": _model},
    "label": {
        "source": _source,
        "exclude": _source,
        "exclude_all": _source,
        "model": _or_stanza(_model),
        "ensemble": _model,
    },
    "score": {"gold": _graphs, "predicted": _graphs},
    "compare": {"gold": _graphs, "predicted_a": _graphs, "predicted_b": _graphs},
    "draw": {"file": _graphs, "gold": _graphs},
    "user-dir": {},
}
