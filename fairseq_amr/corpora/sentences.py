"""The input of ``parse``: one sentence per line, or the sentences of a PENMAN file."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fairseq_amr.amr.penman_io import BadGraph, error_listing, scan_graphs
from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines

_GRAPH_START = re.compile(r"\s*\(\s*[^\s()/]+\s*/")
_SENTENCE_FIELD = re.compile(r"\s*#.*::(snt|tok)\b", re.IGNORECASE)
_OWN_SENTENCE_LINE = re.compile(r"\s*#\s*::snt\s", re.IGNORECASE)
_STRUCTURE = re.compile(r'\s*(?:<\?xml|<root |\{\s*"|\(ROOT\b|1(?:-[0-9]+)?(?:\t[^\t]*){9})')
_MAX_HEADER_LINES = 1000
_AS_TEXT = "add --input-format text to parse the lines as they stand"


@dataclass(frozen=True)
class Sentence:
    """One input sentence. ``tokens`` is empty unless the input was tokenised."""

    text: str
    where: str
    id: str | None = None
    start: int = 0
    tokens: tuple[str, ...] = ()


def read_sentences(
    path: str | Path, input_format: str | None = None, remedy: str = _AS_TEXT
) -> Iterator[Sentence]:
    input_format, lines = format_and_lines(path, input_format, remedy)
    if input_format == "penman":
        return _from_graphs(lines)
    if input_format == "tokens":
        return (Sentence(text.strip(), where, tokens=tuple(text.split())) for where, text in lines)
    return (Sentence(text.strip(), where) for where, text in lines)


def format_and_lines(
    path: str | Path, input_format: str | None, remedy: str = _AS_TEXT
) -> tuple[str, Iterator[tuple[str, str]]]:
    """Return the format and the lines. By default, a file that opens with a graph is PENMAN."""
    lines = read_lines(path)
    opening = []
    for where, text in itertools.islice(lines, _MAX_HEADER_LINES):
        opening.append((where, text))
        if text.strip() and not text.lstrip().startswith("#"):
            break
    everything = itertools.chain(opening, lines)
    if input_format:
        return input_format, everything
    if opening and _STRUCTURE.match(opening[-1][1]):
        fault = "this looks like XML, MRP, trees or CoNLL-U; for a UCCA model, say which with --input-format"
        raise InputError(f"{fault}. Otherwise {remedy}", opening[-1][0])
    if _opens_with_graph(opening, remedy):
        return "penman", everything
    return "text", _without_graphs(everything, remedy)


def _without_graphs(lines: Iterator[tuple[str, str]], remedy: str) -> Iterator[tuple[str, str]]:
    for where, text in lines:
        if _OWN_SENTENCE_LINE.match(text):
            fault = "this is PENMAN below plain text; start each line above the first graph with #"
            raise InputError(f"{fault}, or {remedy}", where)
        yield where, text


def _opens_with_graph(opening: list[tuple[str, str]], remedy: str) -> bool:
    if not opening:
        return False
    where, first = opening[-1]
    described_at = next((where for where, text in opening if _SENTENCE_FIELD.match(text)), None)
    if described_at and not first.lstrip().startswith("("):
        fault = "no graph follows this sentence; give one bare sentence on each line"
        raise InputError(f"{fault}, or {remedy}", described_at)
    if not described_at and _GRAPH_START.match(first):
        fault = "this looks like a graph, but no `# ::snt` line gives its sentence"
        raise InputError(f"{fault}; add one, or {remedy}", where)
    return bool(described_at)


def _from_graphs(lines: Iterator[tuple[str, str]]) -> Iterator[Sentence]:
    """Yield each graph's sentence. Text in a graph's place is an error, as it may be a lost sentence."""
    faults: list[object] = []
    for graph in scan_graphs(lines):
        if isinstance(graph, BadGraph) and graph.is_text:
            faults.append(graph)
        elif graph.sentence is None:
            faults.append(f"{graph.where}: the graph has no `# ::snt` line to parse")
        elif not faults:
            metadata = graph.metadata if isinstance(graph, BadGraph) else graph.tree.metadata
            yield Sentence(
                graph.sentence, graph.where, graph.id, tokens=tuple(metadata.get("tok", "").split())
            )
    if faults:
        raise error_listing(faults)
