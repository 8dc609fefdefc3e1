"""Print a command as a user would type it, and run it with this Python."""

import os
import re
import shlex
import subprocess
import sys
from collections import deque
from pathlib import Path

from fairseq_amr.errors import InputError

_MODULES = {"fairseq-amr": "fairseq_amr", "fairseq-train": "fairseq_cli.train"}
_PROGRESS = re.compile(r"\| (?:train_inner|fairseq_amr[\w.]*) \| ")
_LINES_OF_A_FAILURE = 10
_ENVIRONMENT = {
    # Otherwise a folder named fairseq in the current one would be imported.
    "PYTHONSAFEPATH": "1",
    # In bfloat16, large tensors on glibc's heap fragment it by gigabytes. Huge pages make mapping them cheap.
    "MALLOC_MMAP_THRESHOLD_": str(2 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
    "THP_MEM_ALLOC_ENABLE": "1",
    # Each batch has new shapes, so oneDNN would cache a thousand kernels that are never used again.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "96",
    "LRU_CACHE_CAPACITY": "96",
}


def run(program: str, *arguments: object, log: Path | None = None) -> None:
    """Run a command. With ``log``, its output goes there, and only its progress is shown."""
    words = [str(argument) for argument in arguments]
    print("$", shlex.join([program, *words]), flush=True)
    environment = os.environ | _ENVIRONMENT
    command = [sys.executable, "-m", _MODULES[program], *words]
    status = _run_logged(command, environment, log) if log else subprocess.call(command, env=environment)
    if status:
        cause = "was killed, perhaps for lack of memory" if status < 0 else "failed"
        raise InputError(f"{program} {cause}" + (f"; its log is {log}" if log else ""))


def _run_logged(command: list[str], environment: dict[str, str], log: Path) -> int:
    last: deque[str] = deque(maxlen=_LINES_OF_A_FAILURE)
    with (
        log.open("a", encoding="utf-8", buffering=1) as file,
        subprocess.Popen(
            command,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process,
    ):
        try:
            for line in process.stdout or ():
                file.write(line)
                last.append(line)
                if progress := _PROGRESS.search(line):
                    sys.stderr.write(line[progress.end() :])
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        sys.stderr.writelines(last)
    return process.returncode
