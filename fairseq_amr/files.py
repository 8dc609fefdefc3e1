"""Reading text by line, and writing outputs whole or not at all."""

import gzip
import hashlib
import lzma
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from fairseq_amr.errors import InputError

STANDARD_STREAM = "-"
MAX_LINE_CHARACTERS = 1_000_000

_OPENERS: dict[str, Callable[..., TextIO]] = {".gz": gzip.open, ".xz": lzma.open}
_DEVICE_FOLDERS = Path("/dev"), Path("/dev/fd")
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def display_name(path: str | Path) -> str:
    return "<stdin>" if str(path) == STANDARD_STREAM else str(path)


def read_lines(path: str | Path, limit: int = MAX_LINE_CHARACTERS) -> Iterator[tuple[str, str]]:
    """Yield ``("file:line", text)`` for each line of UTF-8 text, which may be .gz or .xz.

    Only LF, CRLF and CR end a line. Byte-order marks are dropped, also where files were joined.
    """
    name = display_name(path)
    with open_input(path, "rt", encoding="utf-8", errors="surrogateescape") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(limit + 2), ""), 1):
            where = f"{name}:{number}"
            text = line.removesuffix("\n")
            if _NOT_TEXT.search(text):
                raise InputError("this is not UTF-8 text; save the file as UTF-8", where)
            if len(text) > limit:
                raise InputError(f"the line is longer than {limit:,} characters", where)
            yield where, text.removeprefix("\ufeff")


@contextmanager
def open_input(path: str | Path, mode: str, **decoding: str) -> Iterator[Any]:
    """Open standard input or a file, which may be .gz or .xz."""
    opener = _OPENERS.get(Path(path).suffix.lower(), open)
    source = os.dup(sys.stdin.fileno()) if str(path) == STANDARD_STREAM else path
    try:
        with opener(source, mode, **decoding) as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        fault = f"cannot be read: {getattr(error, 'strerror', None) or error}"
        raise InputError(fault, display_name(path)) from error


def listing(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def check_replaceable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file; name a folder to write", folder)
    if folder.resolve() == Path.cwd():
        raise InputError("the current folder cannot be replaced; name a folder inside it", folder)


def check_holds_only(folder: Path, ours: Container[str]) -> None:
    if others := [name for name in listing(folder) if name not in ours]:
        raise InputError(f"writing here would delete {others[0]}; name a new or empty folder", folder)


def check_not_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError("this is a folder; name a file to write", path)


def is_stream(path: Path) -> bool:
    """A pipe or a device must not be replaced, nor the file that /dev/stdout leads to."""
    return path.exists() and not path.is_dir() and (not path.is_file() or path.parent in _DEVICE_FOLDERS)


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a path to fill with a file or folder, which replaces ``destination`` if the block succeeds."""
    destination = destination.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{destination.name}.", dir=destination.parent))
    try:
        draft = scratch / "new"
        yield draft
        if draft.is_dir() and destination.is_dir():
            destination.rename(scratch / "old")
        draft.replace(destination)
    finally:
        shutil.rmtree(scratch)


@contextmanager
def open_output(path: str | Path | None) -> Iterator[TextIO]:
    """Open standard output, or a file that appears under its name only once it is complete."""
    if path is None or str(path) == STANDARD_STREAM:
        yield sys.stdout
        return
    path = Path(path)
    check_not_folder(path)
    if is_stream(path):
        with path.open("a", encoding="utf-8") as stream:
            yield stream
        return
    opener = _OPENERS.get(path.suffix.lower(), open)
    with staged(path) as draft, opener(draft, "wt", encoding="utf-8", newline="\n") as stream:
        yield stream
