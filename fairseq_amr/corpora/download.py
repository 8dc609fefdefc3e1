"""Get pinned files into the cache, from the network or from a mirror folder."""

import hashlib
import logging
import lzma
import os
import re
import shutil
import sys
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fairseq_amr.errors import InputError
from fairseq_amr.files import expanded, listing, sha256, staged

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30
RETRY_WAITS_SECONDS = 1, 4
_USE_A_MIRROR = "read a local copy with --mirror DIR"
_PASSING_STATUSES = 408, 429, 500, 502, 503, 504
_ARCHIVE_ERRORS = (EOFError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


class _TransferError(InputError):
    """The transfer failed in a way that another attempt may not."""


@dataclass(frozen=True)
class PinnedFile:
    """This pins a file at a URL, or the ``zip_member`` of a zip there. A mirror may hold ``name.xz``."""

    name: str
    url: str
    sha256: str
    zip_member: str | None = None

    def digest(self, copy: Path) -> str | None:
        return sha256(copy) if copy.is_file() else None

    def mirror_names(self) -> tuple[str, ...]:
        return self.name, f"{self.name}.xz"

    def copy_from_mirror(self, original: Path, draft: Path) -> None:
        opener = lzma.open if original.suffix == ".xz" else open
        with opener(original, "rb") as source, draft.open("wb") as copy:
            shutil.copyfileobj(source, copy)

    def unpack_download(self, download: Path, draft: Path) -> None:
        if self.zip_member is None:
            download.rename(draft)
            return
        with zipfile.ZipFile(download) as archive:
            if self.zip_member not in archive.namelist():
                raise InputError(f"the archive has no {self.zip_member}", self.url)
            with archive.open(self.zip_member) as source, draft.open("wb") as copy:
                shutil.copyfileobj(source, copy)


@dataclass(frozen=True)
class PinnedFolder:
    """This pins the files in ``upstream_folder`` of a repository's tar archive whose names match ``pattern``.

    Archives of the same files differ byte for byte, so ``sha256`` is that of the files' `sha256sum` listing.
    """

    name: str
    url: str
    sha256: str
    upstream_folder: str
    pattern: str

    def digest(self, copy: Path) -> str | None:
        """Hidden files, such as .DS_Store, are never read, so they do not count."""
        names = sorted(file.name for file in copy.glob("[!.]*"))
        if not copy.is_dir() or not all((copy / name).is_file() for name in names):
            return None
        lines = "".join(f"{sha256(copy / name)}  {name}\n" for name in names)
        return hashlib.sha256(os.fsencode(lines)).hexdigest()

    def mirror_names(self) -> tuple[str, ...]:
        return self.name, f"{self.name}.tar.xz", f"{self.name}.tar"

    def copy_from_mirror(self, original: Path, draft: Path) -> None:
        if not original.is_dir():
            self._extract(original, "", draft)
            return
        draft.mkdir()
        for file in original.rglob("*"):
            if file.is_file() and self.takes(
                file.parent.relative_to(original).as_posix().strip("."), "", file.name
            ):
                shutil.copyfile(file, draft / file.name)

    def takes(self, found_in: str, folder: str, name: str) -> bool:
        return found_in == folder and bool(re.fullmatch(self.pattern, name))

    def unpack_download(self, download: Path, draft: Path) -> None:
        self._extract(download, self.upstream_folder, draft)

    def _extract(self, archive_path: Path, folder: str, draft: Path) -> None:
        draft.mkdir()
        with tarfile.open(archive_path, "r|*") as archive:
            for member in archive:
                # Only the last part of a name is used, so that no member lands outside the draft.
                parent, _, name = member.name.rpartition("/")
                wanted = self.takes(parent.partition("/")[2], folder, name)
                if wanted and member.isfile() and (source := archive.extractfile(member)):
                    with (draft / name).open("wb") as copy:
                        shutil.copyfileobj(source, copy)


@dataclass(frozen=True)
class PinnedSentences(PinnedFolder):
    """This pins files named by a sentence id in ``ids``, at any depth, as mirrors keep splits in folders."""

    ids: tuple[range, ...]

    def takes(self, found_in: str, folder: str, name: str) -> bool:
        match = re.fullmatch(self.pattern, name)
        is_listed = match is not None and any(int(match[1]) in ids for ids in self.ids)
        return is_listed and found_in.startswith(folder)


Pin = PinnedFile | PinnedFolder


def cache_folder() -> Path:
    if chosen := os.environ.get("FAIRSEQ_AMR_CACHE"):
        return expanded(chosen)
    return expanded(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "fairseq-amr"


def mirror_folder(given: Path | None) -> Path | None:
    chosen = given or os.environ.get("FAIRSEQ_AMR_MIRROR")
    return expanded(chosen) if chosen else None


def fetch_pins(pins: Iterable[Pin], folder: Path, mirror: Path | None) -> int:
    """Give ``folder`` a good copy of each pin, and count those it lacked. A mirror replaces the network."""
    fetched = 0
    for pin in pins:
        destination = folder / pin.name
        if pin.digest(destination) == pin.sha256:
            continue
        if isinstance(pin, PinnedFolder):
            _check_no_other_files(destination, partial(pin.takes, "", ""))
        if destination.exists():
            logger.warning("%s is damaged: its checksum is wrong. Fetching it again.", destination)
        if mirror:
            _fetch(pin, destination, _find(pin, mirror))
        else:
            _fetch_with_retries(pin, destination)
        fetched += 1
    return fetched


def _find(pin: Pin, mirror: Path) -> Path:
    for name in pin.mirror_names():
        if (mirror / name).exists():
            return mirror / name
    raise InputError(
        f"the mirror has no {' or '.join(pin.mirror_names())}; "
        "to download it instead, leave out --mirror and unset FAIRSEQ_AMR_MIRROR",
        mirror,
    )


def _fetch_with_retries(pin: Pin, destination: Path) -> None:
    for wait in *RETRY_WAITS_SECONDS, None:
        try:
            _fetch(pin, destination, None)
            return
        except _TransferError as error:
            if wait is None:
                raise InputError(f"{error}; try again later, or {_USE_A_MIRROR}") from error
            logger.warning("warning: %s; trying again in %g s", error, wait)
            time.sleep(wait)


def _fetch(pin: Pin, destination: Path, original: Path | None) -> None:
    origin = original or pin.url
    with staged(destination, _hidden_files) as draft:
        try:
            if original:
                pin.copy_from_mirror(original, draft)
            else:
                download = draft.with_name("download")
                _download(pin.url, download)
                pin.unpack_download(download, draft)
        except _ARCHIVE_ERRORS as error:
            # Where the server states no length, only this shows that the archive was cut short.
            raise _TransferError(f"cannot be unpacked: {error}", origin) from error
        if (found := pin.digest(draft)) != pin.sha256:
            raise InputError(
                f"wrong checksum for {pin.name}, which was not kept: expected {pin.sha256}, found {found}",
                origin,
            )
        # Only now is it known which of the names that fit the pattern are the corpus's own.
        _check_no_other_files(destination, lambda name: (draft / name).exists())


def _check_no_other_files(folder: Path, is_pinned: Callable[[str], bool]) -> None:
    """Refuse a user's own file, which can be neither deleted nor left to be read as part of the corpus."""
    for name in listing(folder):
        if not name.startswith(".") and not is_pinned(name):
            raise InputError("is not a file of this corpus; move it out of the folder", folder / name)


def _hidden_files(folder: Path) -> list[str]:
    return [name for name in listing(folder) if name.startswith(".")]


def _download(url: str, path: Path) -> None:
    # These are slow to import, and most commands download nothing.
    import pooch  # type: ignore[import-untyped]
    import requests

    try:
        pooch.HTTPDownloader(sys.stderr.isatty(), 1 << 16, timeout=TIMEOUT_SECONDS)(url, path, None)
    except requests.RequestException as error:
        fault = f"the download failed ({error})"
        if error.response is not None and error.response.status_code not in _PASSING_STATUSES:
            raise InputError(f"{fault}; {_USE_A_MIRROR}", url) from error
        raise _TransferError(fault, url) from error
