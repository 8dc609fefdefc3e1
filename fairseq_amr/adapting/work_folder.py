"""The folder that holds a run's data and checkpoints, so that a killed run can resume."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from fairseq_amr.errors import InputError

_MARK, _LOCK, _DIGEST = "adapt.work", "adapt.lock", "digest"


@dataclass(frozen=True)
class WorkFolder:
    path: Path

    def __post_init__(self) -> None:
        path = self.path
        if path.exists() and not (path / _MARK).is_file() and (path.is_file() or any(path.iterdir())):
            raise InputError(
                "is not an empty folder, nor one that adapt made; name another with --work", path
            )

    @property
    def held_out(self) -> Path:
        return self.path / "held-out.amr"

    @property
    def data(self) -> Path:
        return self.path / "data"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def tuned(self) -> Path:
        return self.path / "tuned"

    @property
    def averaged(self) -> Path:
        return self.path / "averaged"

    @property
    def parses(self) -> Path:
        return self.path / "parses"

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / _MARK).touch()
        try:
            lock = FileLock(self.path / _LOCK).acquire(timeout=0)
        except Timeout:
            raise InputError("another adapt is working here; name another --work", self.path) from None
        with lock:
            yield

    def keep_only_checkpoints_of(self, digest: str) -> None:
        """Delete the checkpoints of another training run, from which fairseq would resume."""
        file = self.checkpoints / _DIGEST
        if not file.is_file() or file.read_bytes() != digest.encode():
            shutil.rmtree(self.checkpoints, ignore_errors=True)
            self.checkpoints.mkdir()
            file.write_bytes(digest.encode())

    def remove(self) -> None:
        """Remove what adapt wrote. A file that the user saved here stays."""
        for folder in self.data, self.checkpoints, self.tuned, self.averaged, self.parses:
            shutil.rmtree(folder, ignore_errors=True)
        for file in self.held_out, self.path / _LOCK, self.path / _MARK:
            file.unlink(missing_ok=True)
        with suppress(OSError):
            self.path.rmdir()
