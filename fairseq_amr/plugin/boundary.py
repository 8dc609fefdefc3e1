"""Where fairseq calls the plugin."""

from collections.abc import Iterator
from contextlib import contextmanager

from fairseq_amr.errors import InputError


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """fairseq's commands catch nothing, so only an exit spares the user a traceback."""
    try:
        yield
    except InputError as error:
        raise SystemExit(f"fairseq-amr: error: {error}") from None
