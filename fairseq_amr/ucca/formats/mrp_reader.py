"""Reading MRP, one graph as JSON on each line. Its node n is unit n + 1 here, and 1.(n + 1) in XML."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from fairseq_amr.errors import InputError
from fairseq_amr.mrp import (
    HALF_A_CHARACTER,
    WRONG_SHAPE,
    Record,
    check_not_events,
    is_record,
    opening_id,
    record_of,
    shape_fault,
)
from fairseq_amr.ucca.checks import check, check_size
from fairseq_amr.ucca.formats.bad_graphs import BadGraph, Entry, good_graphs
from fairseq_amr.ucca.graph import LINKAGE_CATEGORIES, PUNCTUATION, Edge, Graph, Token, Unit, category_named

Span = tuple[int, int]

_WORD = re.compile(r"\S+")


def parse_mrp(lines: Iterable[tuple[str, str]]) -> Iterator[Graph]:
    return good_graphs(mrp_entries(lines))


def mrp_entries(lines: Iterable[tuple[str, str]]) -> Iterator[Entry]:
    return (_entry(line, where) for where, line in lines if is_record(line))


def _entry(line: str, where: str) -> Entry:
    check_not_events(line, where)
    try:
        record = record_of(line)
    except ValueError as error:
        return BadGraph(f"{where}: {error}", opening_id(line))
    if (framework := str(record.get("framework", "ucca")).lower()) != "ucca":
        fault = "UCCA is expected here" if framework == "amr" else "only amr and ucca are read from MRP"
        raise InputError(f"the framework is {framework[:20]}; {fault}", where)
    try:
        return graph_of(record, where)
    except InputError as error:
        return BadGraph(str(error), str(record["id"]) if "id" in record else None, _sentence(record, where))


def _sentence(record: Record, where: str) -> Graph | None:
    """Recover a bad graph's text, with the tokens of its anchors if those are valid."""
    if not record.get("input"):
        return None
    bare: Record = {key: record[key] for key in ("id", "input", "language") if key in record}
    with suppress(InputError, *WRONG_SHAPE):
        anchors = [anchor for node in record["nodes"] for anchor in node.get("anchors") or []]
        return graph_of(bare | {"nodes": [{"id": 0, "anchors": anchors}] if anchors else []}, where)
    with suppress(InputError):
        return graph_of(bare, where)
    return None


def graph_of(record: Record, where: str) -> Graph:
    try:
        return _graph(record, where)
    except WRONG_SHAPE as error:
        raise InputError(f"this is not an MRP graph: {shape_fault(error)}", where) from error


def _graph(record: Record, where: str) -> Graph:
    nodes, language = record.get("nodes") or [], record.get("language")
    # mtool leaves the input out of an empty graph.
    text = record["input"] if nodes or "framework" not in record else record.get("input", "")
    edges = [*(record.get("edges") or []), *record.get("linkages", [])]
    strings = [text, language or "", str(record["id"]), *(edge["label"] for edge in edges)]
    if HALF_A_CHARACTER.search("".join(strings)):
        raise InputError("the text holds half of a surrogate pair", where)
    check_size(0, len(nodes), len(edges), where)
    units: dict[int, Unit] = {}
    for node in nodes:
        if (id := _unit_id(node["id"])) in units:
            raise InputError(f"node {id - 1} is defined twice", where)
        units[id] = Unit()
    for edge in record.get("linkages", []):
        units.setdefault(_unit_id(edge["source"]), Unit(is_linkage=True))
    _add_edges(units, edges, where)
    tokens = _add_tokens(units, record, text, where)
    for node in nodes:
        unit = units[node["id"] + 1]
        unit.implicit = _flag(node, "implicit", default=not (unit.tokens or unit.edges))
    units = dict(sorted(units.items())) or {1: Unit()}
    graph = Graph(str(record["id"]), tokens, units, _root(record, units, where), text, where)
    graph.failed = record.get("status") == "failed"
    graph.language = language
    graph.is_tokenized = bool(nodes or record.get("tokens"))
    return check(graph, lambda id: (str(id - 1), where))


def _unit_id(number: object) -> int:
    if not isinstance(number, int) or not 0 <= number < 10**8:
        raise ValueError(f"{str(number)[:20]!r} is not a node id")
    return number + 1


def _flag(record: Record, name: str, default: bool = False) -> bool:
    """Read a boolean from ``attributes``, or from ``properties`` as in MRP 0.9."""
    names = [name.lower() for name in record.get("attributes") or record.get("properties") or []]
    values = dict(zip(names, record.get("values") or [], strict=True))
    return str(values.get(name, default)).lower() == "true"


def _add_edges(units: dict[int, Unit], edges: list[Record], where: str) -> None:
    """Add the edges, merging those that differ only in category. A repeated edge stays two."""
    merged: dict[tuple[int, int, bool, int], list[str]] = {}
    repeats: Counter[tuple[int, int, bool, str]] = Counter()
    for edge in edges:
        parent, child = _unit_id(edge["source"]), _unit_id(edge["target"])
        for end in parent, child:
            if end not in units:
                raise InputError(f"dangling edge: there is no node {end - 1}", where)
        if not (category := category_named(edge["label"])):
            raise InputError(f"the edge from {parent - 1} to {child - 1} has no label", where)
        ends = parent, child, _flag(edge, "remote")
        repeats[(*ends, category)] += 1
        merged.setdefault((*ends, repeats[(*ends, category)]), []).append(category)
    for (parent, child, remote, _), categories in sorted(merged.items(), key=lambda item: item[0][:2]):
        units[parent].edges.append(Edge(child, tuple(categories), remote))
    for (_, child, remote, _), categories in merged.items():
        if categories[0] == PUNCTUATION and not remote and not units[child].edges:
            units[child].is_punctuation = True


def _add_tokens(units: dict[int, Unit], record: Record, text: str, where: str) -> list[Token]:
    """Read the tokens from ``tokens``, or else split the text at white space and at anchors."""
    anchors = [
        (_span(anchor, text, where), units[node["id"] + 1])
        for node in record.get("nodes") or []
        for anchor in node.get("anchors") or []
    ]
    listed = [(_span(token, text, where), token) for token in record.get("tokens", [])]
    if listed:
        tokens = [
            Token(text[a:b], bool(t["punctuation"]), int(t["paragraph"]), span=(a, b)) for (a, b), t in listed
        ]
    else:
        cuts = sorted({0, len(text), *(end for span, _ in anchors for end in span)})
        words = (word for start, end in pairwise(cuts) for word in _WORD.finditer(text, start, end))
        tokens = [Token(word[0], span=word.span()) for word in words]
    check_size(len(tokens), 0, 0, where)
    starts = [token.span[0] for token in tokens if token.span]
    anchored = 0
    for (start, end), unit in anchors:
        positions = range(bisect_left(starts, start), bisect_left(starts, end))
        if (anchored := anchored + len(positions)) > len(tokens):
            raise InputError("anchors overlap, so a token is attached twice", where)
        unit.tokens += positions
    for unit in units.values():
        unit.tokens.sort()
        for position in unit.tokens if unit.is_punctuation and not listed else []:
            tokens[position] = replace(tokens[position], is_punctuation=True)
    return tokens


def _span(anchor: Record, text: str, where: str) -> Span:
    if not 0 <= anchor["from"] < anchor["to"] <= len(text):
        raise InputError(f"the anchor {anchor['from']} to {anchor['to']} is not a part of the input", where)
    return anchor["from"], anchor["to"]


def _root(record: Record, units: dict[int, Unit], where: str) -> int:
    children = {edge.child for unit in units.values() for edge in unit.edges}
    tops = [*map(_unit_id, record.get("tops") or [])] or [id for id in units if id not in children]
    if not set(tops) <= units.keys():
        raise InputError("tops names a node that is not there", where)
    # mtool writes linkage units as further tops.
    for top in tops:
        if any(edge.category in LINKAGE_CATEGORIES for edge in units[top].edges):
            units[top].is_linkage = True
    roots = [top for top in tops or list(units)[:1] if not units[top].is_linkage]
    if len(roots) != 1:
        raise InputError(f"the graph has {len(roots)} top nodes, and UCCA needs one", where)
    return roots[0]
