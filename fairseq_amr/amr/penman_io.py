"""Read and write files of AMR graphs, with an error for every fault that ``penman`` would only log or skip.

The readers also take MRP and UMR, which they recognise by the text.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import penman
from penman.types import Node

from fairseq_amr import mrp
from fairseq_amr.amr.formats.mrp_reader import fields_of, tree_of
from fairseq_amr.amr.formats.mrp_writer import MrpWriter
from fairseq_amr.amr.formats.recognition import check_not_chinese_amr, recognised
from fairseq_amr.amr.formats.umr import UmrSentence, umr_sentences
from fairseq_amr.amr.isi_notation import unaligned
from fairseq_amr.amr.metadata import metadata_lines, read_metadata
from fairseq_amr.amr.penman_blocks import Block, blocks
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, open_output, read_lines
from fairseq_amr.suffixes import suffix_of

logger = logging.getLogger(__name__)

MAX_DEPTH = 200

# A file with more stray texts is not PENMAN, and listing them all would hide that.
_MOST_STRAY_TEXTS = 10

# Each fault that penman logs while parsing becomes an InputError here.
logging.getLogger("penman").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Entry:
    """A graph as it was laid out in a file, without alignment marks, and where it starts.

    ``marked`` is the graph with those marks. ``in_mrp`` means that its id counts, and not its place.
    """

    tree: penman.Tree
    where: str
    marked: penman.Tree
    in_mrp: bool = False

    @property
    def id(self) -> str | None:
        return self.tree.metadata.get("id") or None

    @property
    def sentence(self) -> str | None:
        return _sentence(self.tree.metadata)


@dataclass(frozen=True)
class BadGraph:
    """A graph that is malformed, or missing below its id or sentence. ``str()`` gives its line and fault.

    ``is_text`` means that what stands there does not even open with a bracket.
    """

    fault: str
    where: str
    metadata: dict[str, str]
    is_text: bool = False

    def __str__(self) -> str:
        return f"{self.where}: {self.fault}"

    @property
    def id(self) -> str | None:
        return self.metadata.get("id") or None

    @property
    def sentence(self) -> str | None:
        return _sentence(self.metadata)


def read_graphs(path: str | Path) -> Iterator[Entry]:
    return parse_graphs(read_lines(path))


def read_nonempty(path: str | Path) -> Iterator[Entry]:
    """As ``read_graphs``, but a file without graphs, such as a failed run leaves, is an error."""
    graphs = read_graphs(path)
    if (first := next(graphs, None)) is None:
        raise InputError("there are no graphs in this file", display_name(path))
    return chain([first], graphs)


def parse_graphs(lines: Iterable[tuple[str, str]]) -> Iterator[Entry]:
    """Yield the graphs in ``(where, text)`` lines up to the first fault. One error then lists all faults."""
    bad: list[BadGraph] = []
    for graph in scan_graphs(lines):
        if isinstance(graph, BadGraph):
            bad.append(graph)
        elif not bad:
            yield graph
    if bad:
        raise error_listing(bad)


def scan_graphs(lines: Iterable[tuple[str, str]]) -> Iterator[Entry | BadGraph]:
    """Yield every graph in ``(where, text)`` lines, good or bad, for callers that go on past a bad one.

    Text that belongs to no graph, id or sentence is still an error, which lists the other faults too.
    """
    format, lines = recognised(lines)
    if format == "mrp":
        yield from scan_mrp(lines)
    elif format == "umr":
        yield from map(_umr_graph, umr_sentences(lines))
    else:
        yield from _scan_penman(lines)


def scan_mrp(lines: Iterable[tuple[str, str]], any_framework: bool = False) -> Iterator[Entry | BadGraph]:
    """Yield a graph for each line. With ``any_framework``, one that is not AMR is bad but has its fields."""
    for where, line in lines:
        if not mrp.is_record(line):
            continue
        if not line.lstrip().startswith("{"):
            raise InputError("this is not MRP, which has one whole JSON object on each line", where)
        mrp.check_not_events(line, where)
        framework = mrp.framework_of([line]) or "amr"
        if framework != "amr" and not any_framework:
            raise InputError(
                f"the framework of this MRP graph is {framework[:20]}, and AMR is expected", where
            )
        yield _mrp_graph(line, where)


def _scan_penman(lines: Iterable[tuple[str, str]]) -> Iterator[Entry | BadGraph]:
    faults: list[object] = []
    stray_texts = 0
    try:
        for block in blocks(lines):
            graph = _graph(block)
            if isinstance(graph, BadGraph):
                check_not_chinese_amr(chain(*block.lines.values()), block.start)
                faults.append(graph)
            stray_texts += block.is_text and not block.described_at
            if not stray_texts:
                yield graph
            elif stray_texts == _MOST_STRAY_TEXTS:
                faults.append(f"{block.start}: this does not look like PENMAN, so the rest was not read")
                break
    except InputError as error:
        raise error_listing([*faults, error]) from error
    if stray_texts:
        raise error_listing(faults)


def error_listing(faults: Sequence[object]) -> InputError:
    """One error with a line for each fault."""
    return InputError("\n".join(map(str, faults)))


def metadata_of(text: str) -> dict[str, str]:
    """Read the fields of one graph as ``format_graph`` wrote it."""
    return read_metadata(line for line in text.split("\n") if line.startswith("#"))


def format_graph(tree: penman.Tree) -> str:
    """Format the graph below its metadata, and end it with a blank line."""
    return "\n".join(
        [*metadata_lines(tree.metadata), penman.format(penman.Tree(tree.node), indent=4), "", ""]
    )


def write_graphs(graphs: Iterable[penman.Tree], path: str | Path | None, as_mrp: bool = False) -> None:
    """Write to a file or standard output, and warn of graphs that are repaired, failed or in doubt.

    The format is PENMAN, unless ``as_mrp`` is set or the name ends in .mrp.
    """
    writer = MrpWriter()
    spell = writer.format if as_mrp or suffix_of(path or "") == ".mrp" else format_graph
    statuses: Counter[str | None] = Counter()
    doubtful = 0
    with open_output(path) as output:
        for graph in graphs:
            statuses[graph.metadata.get("status")] += 1
            doubtful += bool(graph.metadata.get("warnings"))
            output.write(spell(graph))
    writer.report()
    if statuses["repaired"] or statuses["failed"]:
        counts = statuses.total(), statuses["repaired"], statuses["failed"]
        logger.warning("of %d graphs, %d were repaired and %d failed; see ::status", *counts)
    if doubtful:
        message = "of %d graphs, %d may not say what their sentence says; see ::warnings"
        logger.warning(message, statuses.total(), doubtful)


def _sentence(metadata: dict[str, str]) -> str | None:
    return metadata.get("snt", metadata.get("tok"))


def _mrp_graph(line: str, where: str) -> Entry | BadGraph:
    fields = {"id": name} if (name := mrp.opening_id(line)) else {}
    try:
        fields = fields_of(record := mrp.record_of(line))
        tree = tree_of(record, MAX_DEPTH)
    except mrp.WRONG_SHAPE as error:
        return BadGraph(f"the MRP graph cannot be read: {mrp.shape_fault(error)}", where, fields)
    return Entry(penman.Tree(_checked(tree.node, set(), []), tree.metadata), where, tree, in_mrp=True)


def _umr_graph(sentence: UmrSentence) -> Entry | BadGraph:
    fields, graphs = sentence.metadata, [_graph(block) for block in blocks(sentence.graph)]
    for graph in graphs:
        if isinstance(graph, BadGraph):
            return replace(graph, metadata=fields, is_text=False)
    match graphs:
        case [Entry(tree=tree, where=where)]:
            return Entry(
                penman.Tree(tree.node, fields), where, penman.Tree(sentence.marked(tree.node), fields)
            )
    fault = f"the sentence has {len(graphs)} graphs under `# sentence level graph:`, and needs one"
    return BadGraph(fault, sentence.where, fields)


def _graph(block: Block) -> Entry | BadGraph:
    metadata = read_metadata(block.comments)
    if block.deepest > MAX_DEPTH:
        return BadGraph(f"the graph is nested more than {MAX_DEPTH} deep", block.start, metadata)
    if block.fault:
        return BadGraph(*block.fault, metadata, block.is_text)
    spaced = {where: list(map(_with_plain_spaces, lexemes)) for where, lexemes in block.lines.items()}
    graph = _parsed(spaced, metadata)
    # A no-break space separates tokens, unless the graph needs it inside a label, as in 10 000.
    return _parsed(block.lines, metadata) if isinstance(graph, BadGraph) and spaced != block.lines else graph


def _with_plain_spaces(lexeme: str) -> str:
    return lexeme if lexeme[0] == '"' else " ".join(lexeme.split())


def _parsed(lines: dict[str, list[str]], metadata: dict[str, str]) -> Entry | BadGraph:
    start = next(iter(lines))
    try:
        tree = next(penman.iterparse([" ".join(lexemes) for lexemes in lines.values()]))
    except penman.DecodeError as error:
        where = list(lines)[max(error.lineno or 1, 1) - 1]
        near = (error.text or "")[error.offset :][:30]
        return BadGraph(f"malformed graph near {near!r}: {error.message}", where, metadata)
    faults: list[str] = []
    plain = _checked(tree.node, set(), faults)
    if faults:
        return BadGraph("; ".join(dict.fromkeys(faults)), start, metadata)
    return Entry(penman.Tree(plain, metadata), start, penman.Tree(tree.node, metadata))


def _checked(node: Node, defined: set[str], faults: list[str]) -> Node:
    """Return the node without alignment marks, and append what is wrong with it to ``faults``."""
    variable, branches = node
    if not branches or branches[0][0] != "/" or branches[0][1] is None:
        faults.append(f"node {variable or '()'} has no concept")
    elif variable in defined:
        faults.append(f"variable {variable} is defined twice")
    defined.add(variable)
    checked = []
    for role, target in branches:
        if role.lower() in (":", ":instance"):
            faults.append(f"{role!r} on {variable} is not a role")
        if isinstance(target, tuple):
            checked.append((unaligned(role), _checked(target, defined, faults)))
        elif target is not None:
            checked.append((unaligned(role), unaligned(target)))
        elif role != "/":
            faults.append(f"role {role} of {variable} has no value")
    return variable, checked
