"""Reading text by line, and writing outputs whole or not at all."""

import errno
import gzip
import hashlib
import lzma
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from fairseq_amr.errors import InputError
from fairseq_amr.scratch import is_scratch, scratch_beside, set_aside
from fairseq_amr.suffixes import FOLDER, check_suffix

STANDARD_STREAM = "-"
MAX_LINE_CHARACTERS = 1_000_000

_OPENERS: dict[str, Callable[..., TextIO]] = {".gz": gzip.open, ".xz": lzma.open}
_DEVICE_FOLDERS = Path("/dev"), Path("/dev/fd")
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_PROBE_BYTES = 1 << 20


def display_name(path: str | Path) -> str:
    return "<stdin>" if str(path) == STANDARD_STREAM else str(path)


def expanded(path: str | Path) -> Path:
    """Expand a leading tilde. ``Path.expanduser`` would raise for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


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
    """List the files and links in ``folder``, at any depth."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def check_replaceable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file; name a folder to write", folder)
    if folder.resolve() == Path.cwd():
        raise InputError("the current folder cannot be replaced; name a folder inside it", folder)
    check_suffix(folder, FOLDER)


def check_holds_only(folder: Path, ours: Container[str]) -> None:
    if others := [name for name in listing(folder) if name not in ours]:
        raise InputError(f"writing here would delete {others[0]}; name a new or empty folder", folder)


def check_not_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError("this is a folder; name a file to write", path)


def is_stream(path: Path) -> bool:
    """Return whether the path is a pipe, a device or /dev/stdout, which must not be replaced."""
    return path.exists() and not path.is_dir() and (not path.is_file() or path.parent in _DEVICE_FOLDERS)


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


@contextmanager
def staged(destination: Path, others: Callable[[Path], list[str]] = lambda _: []) -> Iterator[Path]:
    """Yield a path to fill with a file or folder, which replaces ``destination`` if the block succeeds.

    What is replaced hands on its permissions. ``others`` lists the files of a folder that must outlive it.
    """
    target = Path(os.path.realpath(destination))
    with _naming_failed_writes(destination), scratch_beside(target) as scratch:
        draft = scratch / "new"
        try:
            yield draft
        except (OSError, RuntimeError):
            # numpy and torch report a full disk without an errno, so one more write is tried to get it.
            (scratch / "probe").write_bytes(os.urandom(_PROBE_BYTES))
            raise
        for path in [*draft.rglob("*"), draft] if draft.is_dir() else [draft]:
            _copy_permissions(target / path.relative_to(draft), path)
        if draft.is_dir() and target.is_dir():
            _replace_folder(target, draft, others)
        else:
            draft.replace(target)


@contextmanager
def open_output(path: str | Path | None) -> Iterator[TextIO]:
    """Open standard output, or a file that appears under its name only once it is complete."""
    if path is None or str(path) == STANDARD_STREAM:
        with _naming_failed_writes("<stdout>"):
            yield sys.stdout
            sys.stdout.flush()
        return
    path = Path(path)
    check_not_folder(path)
    if is_stream(path):
        with _naming_failed_writes(path), path.open("a", encoding="utf-8") as stream:
            yield stream
        return
    opener = _OPENERS.get(path.suffix.lower(), open)
    with staged(path) as draft, opener(draft, "wt", encoding="utf-8", newline="\n") as stream:
        yield stream


def write_binary(path: Path, content: bytes) -> None:
    """Write a file that appears under its name only once it is complete."""
    check_not_folder(path)
    if is_stream(path):
        with _naming_failed_writes(path), path.open("ab") as stream:
            stream.write(content)
        return
    with staged(path) as draft:
        draft.write_bytes(content)


@contextmanager
def _naming_failed_writes(output: str | Path) -> Iterator[None]:
    """Report a failed write under the output's name, since the system names a draft or no file."""
    try:
        yield
    except OSError as error:
        # A file in a draft folder is left for the folder to report.
        if is_scratch(output) or not (error.errno in _NO_ROOM or is_scratch(error.filename)):
            raise
        raise InputError(f"cannot be written: {error.strerror}", output) from error


def _copy_permissions(earlier: Path, draft: Path) -> None:
    if not earlier.exists() or earlier.is_dir() != draft.is_dir():
        return
    wanted, found = earlier.stat(), draft.stat()
    # Only root may give a file away, and only a member may give it to a group.
    if wanted.st_gid != found.st_gid:
        with suppress(OSError):
            os.chown(draft, -1, wanted.st_gid)
    if wanted.st_mode != found.st_mode:
        draft.chmod(stat.S_IMODE(wanted.st_mode))
    if wanted.st_uid != found.st_uid:
        with suppress(OSError):
            os.chown(draft, wanted.st_uid, -1)


def _replace_folder(folder: Path, draft: Path, others: Callable[[Path], list[str]]) -> None:
    # The files are listed after the folder has moved, when nothing more can be saved into it.
    with set_aside(folder, draft.parent) as earlier:
        kept = others(earlier)
        for name in kept:
            if (draft / name).exists() or any((draft / above).is_file() for above in Path(name).parents):
                raise InputError(f"writing here would delete {name}, which was saved meanwhile", folder)
        draft.rename(folder)
        for name in kept:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (earlier / name).rename(folder / name)
