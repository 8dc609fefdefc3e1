"""Sequences from a plain file, or from what fairseq-generate and fairseq-interactive print."""

import logging
import re
from pathlib import Path

from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, read_lines

logger = logging.getLogger(__name__)

_RESULT = re.compile(r"([STWHDP])-([0-9]{1,12})(?:\t|$)")
_LOG_LINE = re.compile(r"[0-9: -]{19} \| [A-Z]+ \| fairseq|INFO:fairseq")
_MISTAKES = {
    re.compile(r"▁\("): "holds subwords; give the whole output of fairseq-generate, or its D- lines",
    re.compile(r"-?[0-9]+\.[0-9]+\t"): "starts with a score; give the whole output of fairseq-generate",
    re.compile(r"#\s*::|\(\s*\w+\s+/\s"): "is PENMAN already; restore takes one sequence on each line",
}


def read_sequences(path: str | Path) -> list[str]:
    """One sequence for each input, in input order. Of an n-best list, only the best is kept."""
    lines = list(read_lines(path))
    if not any(_RESULT.match(text) or _LOG_LINE.match(text) for _, text in lines):
        _warn_of_other_formats(lines)
        return [text for _, text in lines]
    sources: set[int] = set()
    best: dict[int, str] = {}
    for where, text in lines:
        if result := _RESULT.match(text):
            kind, number = result[1], int(result[2])
            if kind == "S" and number in sources:
                raise InputError(f"sentence {number} occurs twice; is this the output of two runs?", where)
            if kind == "S":
                sources.add(number)
            elif kind == "D":
                best.setdefault(number, text[result.end() :].partition("\t")[2])
    for number in range(max({0, *sources, *best}) + 1):
        if number not in best:
            fault = f"has no line D-{number}; the run was cut short or used --quiet, or the line was removed"
            raise InputError(fault, display_name(path))
    return [best[number] for number in range(len(best))]


def _warn_of_other_formats(lines: list[tuple[str, str]]) -> None:
    """Only a warning, because a model may write anything and every line must give a graph."""
    for pattern, fault in _MISTAKES.items():
        if where := next((where for where, text in lines if pattern.match(text)), None):
            logger.warning("%s: this line %s", where, fault)
