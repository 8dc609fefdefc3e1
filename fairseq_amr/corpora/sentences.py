"""The input of ``parse``: one sentence per line, or the sentences of a PENMAN file."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fairseq_amr.amr.penman_io import parse_graphs
from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines

_GRAPH_START = re.compile(r"\s*\(\s*[^\s()/]+\s*/")
_SENTENCE_FIELD = re.compile(r"\s*#.*::(snt|tok)\b", re.IGNORECASE)
_MAX_HEADER_LINES = 1000


@dataclass(frozen=True)
class Sentence:
    text: str
    where: str
    id: str | None = None


def read_sentences(path: str | Path, input_format: str | None = None) -> Iterator[Sentence]:
    """Unless ``input_format`` says which, a file is PENMAN if it opens with a graph under its sentence."""
    lines = read_lines(path)
    opening = []
    for where, text in itertools.islice(lines, _MAX_HEADER_LINES):
        opening.append((where, text))
        if text.strip() and not text.lstrip().startswith("#"):
            break
    if input_format is None:
        input_format = "penman" if _opens_with_graph(opening) else "text"
    everything = itertools.chain(opening, lines)
    if input_format == "text":
        return (Sentence(text.strip(), where) for where, text in everything)
    return _from_graphs(everything)


def _opens_with_graph(opening: list[tuple[str, str]]) -> bool:
    if not opening or not _GRAPH_START.match(opening[-1][1]):
        return False
    if not any(_SENTENCE_FIELD.match(text) for _, text in opening):
        raise InputError(
            "this looks like a graph, but no `# ::snt` line gives its sentence; "
            "to parse the line as it stands, add --input-format text",
            opening[-1][0],
        )
    return True


def _from_graphs(lines: Iterator[tuple[str, str]]) -> Iterator[Sentence]:
    for entry in parse_graphs(lines):
        if entry.sentence is None:
            raise InputError("the graph has no `# ::snt` line to parse", entry.where)
        yield Sentence(entry.sentence, entry.where, entry.id)
