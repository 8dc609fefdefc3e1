"""Take the files of one model out of a tar or zip archive.

No path from the archive is used for writing, and links are skipped, so nothing can land elsewhere.
"""

import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from fairseq_amr.errors import InputError

MAX_MEMBERS, MAX_GIGABYTES = 10_000, 20

# What follows the last member of a tar archive is padding, of a few kilobytes.
_MOST_PADDING = 1 << 24
_DAMAGE = tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError


class _Member(NamedTuple):
    name: str
    size: int
    is_file: bool
    open: Callable[[], IO[bytes] | None]


def unpack(archive: Path, patterns: list[str], scratch: Path) -> dict[PurePosixPath, Path]:
    """Unpack the files whose names match. Return where each of the archive's folders went."""
    folders: dict[PurePosixPath, Path] = {}
    total = 0
    try:
        for count, member in enumerate(_members(archive), 1):
            total += member.size
            if count > MAX_MEMBERS or total > MAX_GIGABYTES * 10**9:
                fault = f"holds more than {MAX_MEMBERS:,} files or {MAX_GIGABYTES} GB"
                raise InputError(f"{fault}; unpack it, and name the parser's folder", archive)
            path = PurePosixPath(member.name.replace("\\", "/"))
            is_wanted = member.is_file and any(fnmatchcase(path.name, pattern) for pattern in patterns)
            if is_wanted and (content := member.open()):
                folder = folders.setdefault(path.parent, scratch / str(len(folders)))
                folder.mkdir(parents=True, exist_ok=True)
                with content, (folder / path.name).open("wb") as copy:
                    shutil.copyfileobj(content, copy, 1 << 20)
    # A bad name raises ValueError, and an encrypted member or an unknown compression RuntimeError.
    except (*_DAMAGE, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"cannot be unpacked as a tar or zip archive: {cause}", archive) from error
    return folders


def _members(path: Path) -> Iterator[_Member]:
    # PyTorch's files are zips, so a plain tar that ends with one can pass for a zip too.
    if zipfile.is_zipfile(path) and not tarfile.is_tarfile(path):
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                is_file = not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16)
                yield _Member(entry.filename, entry.file_size, is_file, partial(zipped.open, entry))
        return
    with tarfile.open(path) as tar:
        for member in tar:
            yield _Member(member.name, member.size, member.isfile(), partial(tar.extractfile, member))
        # gzip checks its checksum only at the end of the stream.
        tar.fileobj.read(_MOST_PADDING)
