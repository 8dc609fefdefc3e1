"""Sequences from a plain file, or from what fairseq-generate and fairseq-interactive print."""

import logging
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, read_lines
from fairseq_amr.text.byte_subwords import ByteSubwords
from fairseq_amr.text.subwords import UNK, WORD_START, Subwords
from fairseq_amr.text.vocabulary import Vocabulary
from fairseq_amr.text.words import sentence_key

logger = logging.getLogger(__name__)

_RESULT = re.compile(r"([STWHDP])-([0-9]{1,12})(?:\t|$)")
_LOG_LINE = re.compile(r"[0-9: -]{19} \| [A-Z]+ \| fairseq|INFO:fairseq")
# fairseq truncates an over-long sentence, but hardly ever to fewer letters than this.
_SHORTEST_CUT = 64
_MISTAKES = {
    re.compile(r"▁\("): "holds subwords; give the whole output of fairseq-generate, or its D- lines",
    re.compile(r"-?[0-9]+\.[0-9]+\t"): "starts with a score; give the whole output of fairseq-generate",
    re.compile(r"#\s*::|\(\s*\w+\s+/\s"): "is PENMAN already; restore takes one sequence on each line",
}


class Generated(NamedTuple):
    """The generated sequences, and the place and text of each S- line by its sentence's number."""

    sequences: list[str]
    sources: dict[int, tuple[str, str]]


def read_generated(path: str | Path) -> Generated:
    """Read one sequence for each input, in input order, keeping the best of an n-best list."""
    lines = list(read_lines(path))
    if not any(_RESULT.match(text) or _LOG_LINE.match(text) for _, text in lines):
        _warn_of_other_formats(lines)
        return Generated([text for _, text in lines], {})
    sources: dict[int, tuple[str, str]] = {}
    best: dict[int, str] = {}
    for where, text in lines:
        if result := _RESULT.match(text):
            kind, number = result[1], int(result[2])
            if kind == "S" and number in sources:
                raise InputError(f"sentence {number} occurs twice; is this the output of two runs?", where)
            if kind == "S":
                sources[number] = where, text[result.end() :]
            elif kind == "D":
                best.setdefault(number, text[result.end() :].partition("\t")[2])
    for number in range(max({0, *sources, *best}) + 1):
        if number not in best:
            fault = f"has no line D-{number}; the run was cut short or used --quiet, or the line was removed"
            raise InputError(fault, display_name(path))
    return Generated([best[number] for number in range(len(best))], sources)


def matches_sentence(source: str, sentence: str, vocabulary: Vocabulary) -> bool:
    """Return whether the text of an S- line is this sentence, as a model with this vocabulary reads it."""
    texts = [source]
    if WORD_START in source:  # fairseq-interactive prints subwords.
        ids = (_ids(vocabulary.subwords).get(piece, UNK) for piece in source.split(" "))
        texts.append(vocabulary.subwords.decode(ids))
    encoded = vocabulary.encode_source(sentence)
    as_read = sentence_key((vocabulary.bert or vocabulary.subwords).decode(encoded))
    return any(
        key in (as_read, sentence_key(sentence)) or (len(key) >= _SHORTEST_CUT and as_read.startswith(key))
        for key in map(sentence_key, texts)
    )


@lru_cache(maxsize=1)
def _ids(subwords: Subwords | ByteSubwords) -> dict[str, int]:
    return {piece: id for id, piece in enumerate(subwords.pieces)}


def _warn_of_other_formats(lines: list[tuple[str, str]]) -> None:
    """Warn of lines in another format. This is no error, because a model may write anything."""
    for pattern, fault in _MISTAKES.items():
        if where := next((where for where, text in lines if pattern.match(text)), None):
            logger.warning("%s: this line %s", where, fault)
