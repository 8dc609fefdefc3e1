"""The options, defaults and limits that the commands, the plugin and the Python interface share."""

from dataclasses import dataclass, field
from typing import Any

from fairseq_amr.errors import InputError

DEFAULT_MODEL = "amr-en"
DEFAULT_BEAM = 5
MAX_BEAM = 100
ENGINES = ("ctranslate2", "fairseq")


@dataclass(frozen=True)
class Decoding:
    """How a seq2seq model is run. Without an ``engine``, it is CTranslate2 if that can express the model."""

    engine: str | None = None
    beam: int = DEFAULT_BEAM
    cpu: bool = False
    candidates: int = 1
    well_formed: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.beam <= MAX_BEAM:
            raise InputError(f"beam must be from 1 to {MAX_BEAM}")
        if self.engine not in (None, *ENGINES):
            raise InputError(f"engine must be {' or '.join(ENGINES)}")
        if not 1 <= self.candidates <= self.beam:
            raise InputError(f"candidates must be from 1 to the beam, which is {self.beam}")


def candidates_for(asked: int | None, models: int, beam: int) -> int:
    """Two models with one graph each would always tie, so by default each of two offers several."""
    if asked is not None:
        return asked
    return min(beam, DEFAULT_BEAM) if models == 2 else 1


def option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})
