"""PENMAN files, read with an error for every fault that ``penman`` would only log or skip."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import penman
from penman.types import Node

from fairseq_amr.errors import InputError
from fairseq_amr.files import open_output, read_lines

logger = logging.getLogger(__name__)

MAX_DEPTH = 200
MAX_GRAPH_CHARACTERS = 1_000_000

_LEXEME = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|#.*|[()"]|[^ \t\v\f"()]+')
_ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?[0-9]+(?:,[0-9]+)*$")
_FIELD = re.compile(r"(?:^|(?<=[\s#]))::([^\s:]+)")
# These hold users' text, in which "::" starts no new field.
_FIELDS_TO_END_OF_LINE = ("snt", "tok")

# Each fault that penman logs while parsing becomes an InputError here.
logging.getLogger("penman").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Entry:
    """A graph as it was laid out in a file, without alignment marks, and where it starts.

    ``marked`` is the graph with those marks.
    """

    tree: penman.Tree
    where: str
    marked: penman.Tree

    @property
    def id(self) -> str | None:
        return self.tree.metadata.get("id") or None

    @property
    def sentence(self) -> str | None:
        return self.tree.metadata.get("snt", self.tree.metadata.get("tok"))


def read_graphs(path: str | Path) -> Iterator[Entry]:
    return parse_graphs(read_lines(path))


def parse_graphs(lines: Iterable[tuple[str, str]]) -> Iterator[Entry]:
    """Yield the graphs in ``(where, text)`` lines. Anything but comments between them is an error."""
    block = _Block()
    for where, line in lines:
        if not block.depth:
            line = line.strip()
        for lexeme in (match[0] for match in _LEXEME.finditer(line)):
            if lexeme.startswith("#"):
                block.add_comment(lexeme, where)
            elif block.add(lexeme, where):
                yield block.entry()
                block = _Block()
    if block.depth:
        raise block.unclosed()
    if block.described_at:
        raise InputError("no graph follows this id or sentence", block.described_at)


def metadata_of(text: str) -> dict[str, str]:
    """The fields of one graph as ``format_graph`` wrote it."""
    return dict(field for line in text.split("\n") if line.startswith("#") for field in _fields(line))


def format_graph(tree: penman.Tree) -> str:
    """The graph under its metadata, with the blank line that ends it."""
    fields = list(tree.metadata.items())
    # Other readers take "::id" in a sentence for a field and keep the last value, so ours come after it.
    fields.sort(key=lambda field: "::" not in field[1])
    # penman.loads would end the comment at U+0085 or U+2028.
    comments = [f"# ::{key} {' '.join(value.splitlines())}".rstrip() for key, value in fields]
    return "\n".join([*comments, penman.format(penman.Tree(tree.node), indent=4), "", ""])


def write_graphs(graphs: Iterable[penman.Tree], path: str | Path | None) -> None:
    """Write to a file or standard output, and warn of graphs that are marked as repaired or failed."""
    statuses: Counter[str | None] = Counter()
    with open_output(path) as output:
        for graph in graphs:
            statuses[graph.metadata.get("status")] += 1
            output.write(format_graph(graph))
    if statuses["repaired"] or statuses["failed"]:
        counts = statuses.total(), statuses["repaired"], statuses["failed"]
        logger.warning("of %d graphs, %d were repaired and %d failed; see ::status", *counts)


class _Block:
    """The comments and lexemes of one graph."""

    def __init__(self) -> None:
        self.depth = 0
        self.described_at = ""
        self._metadata: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}
        self._characters = 0

    def add_comment(self, comment: str, where: str) -> None:
        for key, value in _fields(comment):
            if key in ("id", "snt"):
                if self.depth:
                    raise self.unclosed()
                if key in self._metadata:
                    raise InputError("no graph follows this id or sentence", self.described_at)
                self.described_at = self.described_at or where
            self._metadata[key] = value

    def add(self, lexeme: str, where: str) -> bool:
        """Take one lexeme, and say whether it completes the graph."""
        if lexeme == '"':
            raise InputError("a string is not closed on its line", where)
        if not self.depth and lexeme != "(":
            found = "a closing bracket too many" if lexeme == ")" else f"{lexeme[:40]!r} outside a graph"
            raise InputError(f"found {found}; a PENMAN graph starts with '(' and a comment with '#'", where)
        self._lines.setdefault(where, []).append(lexeme)
        self._characters += len(lexeme)
        self.depth += (lexeme == "(") - (lexeme == ")")
        if self.depth > MAX_DEPTH:
            raise InputError(f"the graph is nested more than {MAX_DEPTH} deep", where)
        if self._characters > MAX_GRAPH_CHARACTERS:
            raise InputError(f"the graph is longer than {MAX_GRAPH_CHARACTERS:,} characters", self._start)
        return not self.depth

    def unclosed(self) -> InputError:
        return InputError("the graph that starts here is not closed", self._start)

    def entry(self) -> Entry:
        try:
            tree = next(penman.iterparse([" ".join(lexemes) for lexemes in self._lines.values()]))
        except penman.DecodeError as error:
            where = list(self._lines)[max(error.lineno or 1, 1) - 1]
            near = (error.text or "")[error.offset :][:30]
            raise InputError(f"malformed graph near {near!r}: {error.message}", where) from error
        plain = penman.Tree(self._checked(tree.node, set()), self._metadata)
        return Entry(plain, self._start, penman.Tree(tree.node, self._metadata))

    @property
    def _start(self) -> str:
        return next(iter(self._lines))

    def _checked(self, node: Node, defined: set[str]) -> Node:
        variable, branches = node
        if not branches or branches[0][0] != "/" or branches[0][1] is None:
            raise InputError(f"node {variable or '()'} has no concept", self._start)
        if variable in defined:
            raise InputError(f"variable {variable} is defined twice", self._start)
        defined.add(variable)
        checked = []
        for role, target in branches:
            if target is None:
                raise InputError(f"role {role} of {variable} has no value", self._start)
            if role.lower() in (":", ":instance"):
                raise InputError(f"{role!r} on {variable} is not a role", self._start)
            target = self._checked(target, defined) if isinstance(target, tuple) else unaligned(target)
            checked.append((unaligned(role), target))
        return variable, checked


def unaligned(label: str) -> str:
    return _ALIGNMENT.sub("", label)


def _fields(comment: str) -> Iterator[tuple[str, str]]:
    """The ``::key value`` pairs of a comment that starts with one."""
    comment = comment.lstrip("#").strip()
    field = _FIELD.match(comment)
    while field:
        key = field[1].lower()
        following = None if key in _FIELDS_TO_END_OF_LINE else _FIELD.search(comment, field.end())
        yield key, comment[field.end() : following.start() if following else None].strip()
        field = following
