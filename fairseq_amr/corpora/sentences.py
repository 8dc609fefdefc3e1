"""The input of ``parse``: one sentence per line, or the sentences of a file of graphs."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fairseq_amr.amr.formats.umr import SENTENCE_START
from fairseq_amr.amr.penman_io import BadGraph, Entry, error_listing, scan_graphs, scan_mrp
from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.ucca.formats.storage import is_amr_mrp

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
        return _from_graphs(scan_graphs(lines))
    if input_format == "mrp":
        return _from_graphs(scan_mrp(lines, any_framework=True), is_mrp=True)
    if input_format == "tokens":
        return (Sentence(text.strip(), where, tokens=tuple(text.split())) for where, text in lines)
    return (Sentence(text.strip(), where) for where, text in lines)


def format_and_lines(
    path: str | Path, input_format: str | None, remedy: str = _AS_TEXT
) -> tuple[str, Iterator[tuple[str, str]]]:
    """Return the format and the lines. By default, an opening graph shows PENMAN, UMR or AMR in MRP."""
    lines = read_lines(path)
    opening = []
    for where, text in itertools.islice(lines, _MAX_HEADER_LINES):
        opening.append((where, text))
        if text.strip() and not text.lstrip().startswith("#"):
            break
    everything = itertools.chain(opening, lines)
    if input_format:
        return input_format, everything
    if any(SENTENCE_START.match(text) for _, text in opening):
        return "penman", everything
    if opening and _STRUCTURE.match(opening[-1][1]):
        if is_amr_mrp(opening[-1:]):
            return "mrp", everything
        fault = (
            "this looks like XML, MRP, trees or CoNLL-U; if the model reads it, say which with --input-format"
        )
        raise InputError(f"{fault}. Otherwise {remedy}", opening[-1][0])
    if _opens_with_graph(opening, remedy):
        return "penman", everything
    return "text", _without_graphs(everything, remedy)


def _without_graphs(lines: Iterator[tuple[str, str]], remedy: str) -> Iterator[tuple[str, str]]:
    for where, text in lines:
        if (is_penman := _OWN_SENTENCE_LINE.match(text)) or SENTENCE_START.match(text):
            name = "PENMAN" if is_penman else "UMR"
            fault = f"this is {name} below plain text; start each line above the first graph with #"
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


def _from_graphs(graphs: Iterator[Entry | BadGraph], is_mrp: bool = False) -> Iterator[Sentence]:
    """Yield each graph's sentence. Text in a graph's place is an error, as it may be a lost sentence."""
    faults: list[object] = []
    for graph in graphs:
        if isinstance(graph, BadGraph) and graph.is_text:
            faults.append(graph)
        elif graph.sentence is None and is_mrp:
            faults.append(f"{graph.where}: the line is not a whole JSON object with an `input` to parse")
        elif graph.sentence is None:
            faults.append(f"{graph.where}: the graph has no `# ::snt` line to parse")
        elif not faults:
            metadata = graph.metadata if isinstance(graph, BadGraph) else graph.tree.metadata
            yield Sentence(
                graph.sentence, graph.where, graph.id, tokens=tuple(metadata.get("tok", "").split())
            )
    if faults:
        raise error_listing(faults)
