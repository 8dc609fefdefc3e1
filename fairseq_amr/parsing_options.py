"""The options, defaults and limits that the commands, the plugin and the Python interface share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError

DEFAULT_MODEL = "amr-en"
DEFAULT_BEAM = 5
MAX_BEAM = 100
CHECKS = "negation", "number", "name", "concept"
ENGINES = ("ctranslate2", "fairseq")
_OWN_OPTIONS = {
    "AMR": ("engine", "align", "well_formed", "ensemble", "candidates"),
    "UCCA": ("features", "language", "int8_products"),
}


@dataclass(frozen=True)
class Decoding:
    """The decoding options of a seq2seq model. The default ``engine`` is CTranslate2 where it works."""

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


@dataclass(frozen=True, kw_only=True)
class ParserOptions:
    """The options of ``parse``, ``label`` and ``Parser``, under the names of ``Parser``'s arguments."""

    beam: int = DEFAULT_BEAM
    engine: str | None = None
    align: bool = False
    copying: bool = True
    language: str | None = None
    cpu: bool = False
    well_formed: bool = False
    ensemble: Sequence[str | Path] = ()
    candidates: int | None = None
    checks: bool = True
    features: str | None = None
    int8_products: bool = False

    def decoding(self) -> Decoding:
        # Two models with one graph each would always tie, so by default each of two offers several.
        default = min(self.beam, DEFAULT_BEAM) if len(self.ensemble) == 1 else 1
        candidates = default if self.candidates is None else self.candidates
        return Decoding(self.engine, self.beam, self.cpu, candidates, self.well_formed)

    def refuse(self, model: str, owner: str, spell: Callable[[str], str]) -> None:
        """Refuse the options that only ``owner``'s parsers take. ``spell`` names one as the user gave it."""
        given = vars(self) | {"candidates": self.candidates not in (None, 1)}
        for name in _OWN_OPTIONS[owner]:
            if given[name]:
                raise InputError(f"this is {model}; {spell(name)} is for {owner}")


def option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})
