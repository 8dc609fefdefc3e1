"""Reading UCCA's standard XML: one sentence or passage to a file."""

from contextlib import suppress
from functools import lru_cache
from typing import BinaryIO
from xml.parsers import expat

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.checks import check
from fairseq_amr.ucca.formats.bad_graphs import BadGraph, Entry
from fairseq_amr.ucca.graph import Edge, Graph, Token, Unit, category_named

MAX_BYTES = 50_000_000

_MAX_NESTING = 20
_LONGEST_ID = 11
_TOKEN_TYPES = ("word", "punctuation")
_UNIT_TYPES = ("fn", "pnct", "lkg")


class _Element:
    """A node or an edge, with what its child elements say of it."""

    __slots__ = "attributes", "categories", "edges", "extra", "fields", "file", "line"

    def __init__(self, fields: dict[str, str], file: str, line: int) -> None:
        self.fields, self.file, self.line = fields, file, line
        self.attributes: dict[str, str] = {}
        self.extra: dict[str, str] = {}
        self.categories: list[str] = []
        self.edges: list[_Element] = []

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def type(self) -> str:
        return self.fields.get("type", "").strip().lower()

    def flag(self, name: str) -> bool:
        if name not in self.attributes:
            return False
        value = self.attributes[name].strip().lower()
        if value not in ("true", "false"):
            raise InputError(f"{name} is {value[:20]!r}, not True or False", self.where)
        return value == "true"

    def place(self, name: str) -> tuple[int, int]:
        text = self.fields.get(name, "").strip()
        if not (place := _place(text[: _LONGEST_ID + 1])):
            raise InputError(f"{name} is {text[:20]!r}, not an id such as 0.3 or 1.12", self.where)
        return place


@lru_cache(4096)
def _place(id: str) -> tuple[int, int] | None:
    """Parse an id such as ``1.12`` into layer and number. It is cached, as all files share ids."""
    layer, _, number = id.partition(".")
    is_id = layer in ("0", "1") and number.isdecimal() and len(id) <= _LONGEST_ID
    return (int(layer), int(number)) if is_id else None


def read_xml(stream: BinaryIO, name: str, default_id: str) -> Entry:
    document, sentence = _Document(name), None
    try:
        document.read(stream)
    except InputError as error:
        return BadGraph(str(error), document.passage_id or None)
    try:
        return _graph(document, document.nodes, default_id)
    except InputError as error:
        with suppress(InputError):
            tokens = [node for node in document.nodes if node.type not in _UNIT_TYPES]
            sentence = _graph(document, tokens, default_id)
        return BadGraph(str(error), document.passage_id or default_id, sentence)


def _graph(document: "_Document", elements: list[_Element], default_id: str) -> Graph:
    layers: tuple[dict[int, _Element], dict[int, _Element]] = {}, {}
    for node in elements:
        layer, number = node.place("ID")
        if number in layers[layer]:
            raise InputError(f"node {layer}.{number} is defined twice", node.where)
        if node.type not in (allowed := _UNIT_TYPES if layer else _TOKEN_TYPES):
            raise InputError(f"the node's type is {node.type[:20]!r}, not one of {allowed}", node.where)
        layers[layer][number] = node
    terminals, nodes = layers
    positions = {number: position for position, number in enumerate(sorted(terminals))}
    tokens = [_token(terminals[number]) for number in positions]
    units = {number: _unit(nodes[number], positions, nodes) for number in sorted(nodes)}
    if units and 1 not in units:
        raise InputError("there is no node 1.1, which is the root of a UCCA graph", document.name)
    # A file with tokens alone is how the shared task gave out its test sentences.
    graph = Graph(document.passage_id or default_id, tokens, units or {1: Unit()}, 1, where=document.name)
    graph.failed = document.failed
    return check(graph, lambda number: (f"1.{number}", nodes[number].where))


def _token(node: _Element) -> Token:
    text, paragraph = node.attributes.get("text", ""), node.attributes.get("paragraph", "1").strip()
    if not text or node.edges:
        raise InputError("a token needs a text, and cannot have edges", node.where)
    if not paragraph.isdecimal() or len(paragraph) > 9:
        raise InputError(f"the paragraph is {paragraph[:20]!r}, not a number", node.where)
    return Token(text, node.type == "punctuation", int(paragraph), node.extra)


def _unit(node: _Element, positions: dict[int, int], nodes: dict[int, _Element]) -> Unit:
    kind = node.type
    unit = Unit([], [], node.flag("implicit"), kind == "pnct", kind == "lkg")
    for edge in node.edges:
        layer, number = edge.place("toID")
        if number not in (nodes if layer else positions):
            raise InputError(f"dangling edge: there is no node {layer}.{number}", edge.where)
        if not layer:
            if edge.flag("remote"):
                raise InputError("a remote edge must lead to a unit, not to a token", edge.where)
            unit.tokens.append(positions[number])
            continue
        categories = tuple(map(category_named, edge.categories or [edge.fields.get("type", "")]))
        if not all(categories):
            raise InputError("the edge has no category", edge.where)
        unit.edges.append(Edge(number, categories, edge.flag("remote")))
    unit.tokens.sort()
    unit.edges.sort(key=lambda edge: edge.child)
    return unit


class _Document:
    """An XML reader on expat, because ElementTree gives no line numbers and expands entities."""

    def __init__(self, name: str) -> None:
        self.passage_id = ""
        self.failed = False
        self.nodes: list[_Element] = []
        self.name = name
        self._open: list[_Element | None] = []
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = lambda tag: self._open.pop()
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype

    def read(self, stream: BinaryIO) -> None:
        content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"is larger than {MAX_BYTES:,} bytes; split the passage", self.name)
        try:
            self._parser.Parse(content, True)
        except expat.ExpatError as error:
            where = f"{self.name}:{error.lineno}"
            raise InputError(f"malformed XML: {expat.ErrorString(error.code)}", where) from error
        except (LookupError, ValueError) as error:
            raise InputError(f"malformed XML: {error}", self.name) from error

    @property
    def _where(self) -> str:
        return f"{self.name}:{self._parser.CurrentLineNumber}"

    def _refuse_doctype(self, *_: object) -> None:
        raise InputError("has a DOCTYPE, which is refused because it allows entity expansion", self._where)

    def _start(self, tag: str, fields: dict[str, str]) -> None:
        element, owner = None, self._open[-1] if self._open else None
        if not self._open:
            self._start_root(tag, fields)
        elif len(self._open) > _MAX_NESTING:
            raise InputError(f"the XML is nested more than {_MAX_NESTING} deep", self._where)
        elif tag == "attributes":
            if owner and fields:
                owner.attributes.update(fields)
        elif tag == "node":
            self.nodes.append(element := _Element(fields, self.name, self._parser.CurrentLineNumber))
        elif tag == "edge":
            if owner is None or "ID" not in owner.fields:
                raise InputError("the edge is not inside a node", self._where)
            owner.edges.append(element := _Element(fields, self.name, self._parser.CurrentLineNumber))
        elif owner and tag == "category":
            owner.categories.append(fields.get("tag", ""))
        elif owner and tag == "extra":
            owner.extra.update(fields)
        self._open.append(element)

    def _start_root(self, tag: str, fields: dict[str, str]) -> None:
        if tag != "root" or "schemeVersion" in fields:
            fault = (
                f"this is not UCCA's standard XML, which opens with <root passageID=...>; found <{tag[:20]}>"
            )
            raise InputError(fault, self._where)
        self.passage_id = fields.get("passageID", "").strip()
        self.failed = fields.get("status") == "failed"
