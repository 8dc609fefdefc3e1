"""Loading from a Hugging Face repository or folder, without running code from it."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.files import sha256


def from_pretrained(loader: str, name: str, extra: str = "bert", **options: bool) -> Any:
    try:
        import transformers
    except ImportError as error:
        raise InputError(f"{extra.upper()} needs transformers; install the extra `{extra}`") from error
    try:
        return getattr(transformers, loader).from_pretrained(name, trust_remote_code=False, **options)
    except Exception as error:  # A damaged file can raise anything, down to a bare Exception.
        raise InputError(f"cannot be loaded as a Hugging Face model: {error}", name) from error


def absolute_model_name(name: str) -> str:
    """Make a local model's path absolute, and leave a repository's name unchanged."""
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name


def weights_digest(name: str) -> str:
    """Return the digest of the weights in the local folder ``name``, or "" for any other name."""
    files = sorted(filter(Path.is_file, Path(name).glob("model*.safetensors"))) if name else []
    sums = [_checksum(file.resolve(), file.stat().st_size, file.stat().st_ctime_ns) for file in files]
    return hashlib.sha256(" ".join(sums).encode()).hexdigest() if sums else ""


def check_weights(name: str, digest: str, user: object) -> None:
    """Refuse a folder whose weights are not those of ``digest``. An empty digest suits any."""
    if digest and weights_digest(name) not in ("", digest):
        fault = f"holds other weights than those that {user} was trained with"
        raise InputError(f"{fault}; put those back, or train a new model", name)


@cache
def _checksum(file: Path, size: int, changed: int) -> str:
    """Hash a file once. The size and time are part of the cache key, so that a change is noticed."""
    return sha256(file)
