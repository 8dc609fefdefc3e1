"""Hidden scratch folders in which outputs are drafted, and the removal of those left by killed runs.

A run holds a lock in its scratch folder, which the system releases however the run ends.
"""

import logging
import platform
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

logger = logging.getLogger(__name__)

_SUFFIX = ".fairseq-amr"
_HOST_FILE, _LOCK_FILE, _SET_ASIDE = "host", "lock", "old"
_NAME_CHARACTERS = 40
# Some shared file systems do not share locks, so another machine's folder must also be this idle.
_IDLE_SECONDS = 24 * 60 * 60
# What filelock raises if a lock is held, or if the file system has none.
_NO_LOCK = OSError, NotImplementedError


@contextmanager
def scratch_beside(destination: Path) -> Iterator[Path]:
    """Yield a private folder next to ``destination``, which is removed afterwards."""
    from filelock import FileLock

    destination.parent.mkdir(parents=True, exist_ok=True)
    clear_abandoned(destination.parent)
    scratch = Path(tempfile.mkdtemp(_SUFFIX, f".{destination.name[:_NAME_CHARACTERS]}.", destination.parent))
    with ExitStack() as stack:
        stack.callback(_remove, scratch)
        with suppress(*_NO_LOCK):
            stack.enter_context(FileLock(scratch / _LOCK_FILE, timeout=0))
            # This comes second, so that a folder that is not locked yet is never taken for abandoned.
            (scratch / _HOST_FILE).write_text(platform.node(), "utf-8")
        yield scratch


@contextmanager
def set_aside(folder: Path, scratch: Path) -> Iterator[Path]:
    """Move ``folder`` into ``scratch`` and yield it. It is discarded only if the block succeeds."""
    (scratch / _SET_ASIDE).mkdir()
    yield folder.rename(scratch / _SET_ASIDE / folder.name)
    (scratch / _SET_ASIDE).rename(scratch / "replaced")


def is_scratch(path: object) -> bool:
    """Return whether ``path`` names a scratch folder or something inside one."""
    return any(part.startswith(".") and part.endswith(_SUFFIX) for part in Path(str(path)).parts)


def clear_abandoned(folder: Path) -> None:
    """Remove the scratch folders in ``folder`` whose runs have ended."""
    from filelock import FileLock

    for scratch in list(folder.glob(f".*{_SUFFIX}")):
        with suppress(*_NO_LOCK):
            if scratch.is_dir() and not scratch.is_symlink() and (_is_local(scratch) or _is_idle(scratch)):
                with FileLock(scratch / _LOCK_FILE, timeout=0):
                    pass
                _remove(scratch)


def _is_local(scratch: Path) -> bool:
    host = scratch / _HOST_FILE
    return host.is_file() and host.read_text("utf-8", "replace") == platform.node()


def _is_idle(scratch: Path) -> bool:
    changed = max(path.lstat().st_mtime for path in [scratch, *scratch.rglob("*")])
    return time.time() - changed > _IDLE_SECONDS


def _remove(scratch: Path) -> None:
    """Remove a scratch folder, first putting back any folder that was set aside and not replaced."""
    for earlier in list(scratch.glob(f"{_SET_ASIDE}/*")):
        if (destination := scratch.parent / earlier.name).exists():
            logger.warning("%s is what %s held before; delete it unless you need it", earlier, destination)
            return
        earlier.rename(destination)
    # Another run may be removing it too.
    shutil.rmtree(scratch, ignore_errors=True)
