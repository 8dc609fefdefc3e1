"""Loading from a Hugging Face repository or folder, without running code from it."""

from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError


def from_pretrained(loader: str, name: str, extra: str = "bert", **options: bool) -> Any:
    try:
        import transformers
    except ImportError as error:
        raise InputError(f"{extra.upper()} needs transformers; install the extra `{extra}`") from error
    try:
        return getattr(transformers, loader).from_pretrained(name, trust_remote_code=False, **options)
    except Exception as error:  # A damaged file can raise anything, down to a bare Exception.
        raise InputError(f"cannot be loaded as a Hugging Face model: {error}", name) from error


def lasting_name(name: str) -> str:
    """A name that means the same from any working folder."""
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name
