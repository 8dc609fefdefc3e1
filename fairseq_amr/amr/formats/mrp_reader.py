"""Read AMR from MRP, which lists nodes and edges, and has neither variables nor quotes."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress

import penman
from penman.models.amr import model as amr_model

from fairseq_amr.amr.draft import Draft, Reference, with_variables
from fairseq_amr.amr.isi_notation import tokens_in, with_mark
from fairseq_amr.amr.notation import quoted
from fairseq_amr.mrp import HALF_A_CHARACTER, Record
from fairseq_amr.text.tokens import spans_of
from fairseq_amr.text.words import pretokenize

# The keys of a record that are PENMAN's fields. Other fields are kept under the key "metadata".
FIELD_OF_KEY = {"id": "id", "input": "snt", "language": "language", "status": "status"}

_SYMBOL = re.compile(r'(?!#)[^\s"()/:~]+')
_NUMBER_OR_SIGN = re.compile(r"[+-]|[+-]?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
# AMR's :mode and UMR's attributes take a keyword, such as imperative or 1st, and not a string.
_KEYWORD = re.compile(r":(?:mode|aspect|degree|polarity|modal-strength|modstr|ref\S+) [0-9]?[a-z]{2}[a-z-]*")

_Edge = tuple[int, str, int]
# Adds to a label the mark for a list of anchors.
_Marker = Callable[[str, list[Record] | None], str]


def fields_of(record: Record) -> dict[str, str]:
    """Return the record's id, sentence and other fields, as PENMAN's metadata."""
    own = {name: record[key] for key, name in FIELD_OF_KEY.items() if record.get(key) is not None}
    others = record.get("metadata")
    others = others.items() if isinstance(others, dict) else ()
    fields = own | {key: value for key, value in others if _SYMBOL.fullmatch(key) and key not in own}
    return {_text(key): _text(value) for key, value in fields.items() if key in own or isinstance(value, str)}


def token_spans(fields: dict[str, str]) -> list[tuple[int, int]]:
    """Return the offsets of ``tok`` in ``snt``, or none if the sentence does not have those tokens."""
    with suppress(ValueError):
        return list(spans_of(fields.get("tok", "").split(), fields.get("snt", "")))
    return []


def tree_of(record: Record, max_depth: int) -> penman.Tree:
    """Lay the graph out from its top, with anchors as ISI's marks. A fault raises one of ``WRONG_SHAPE``."""
    fields, nodes = fields_of(record), record.get("nodes") or []
    if not nodes:
        raise ValueError("it has no nodes")
    if "snt" in fields and any(node.get("anchors") or node.get("anchorings") for node in nodes):
        fields.setdefault("tok", pretokenize(fields["snt"]))
    marker = _marker(token_spans(fields))
    drafts: dict[int, Draft] = {}
    for node in nodes:
        if node["id"] in drafts:
            raise ValueError(f"node {node['id']} is defined twice")
        drafts[node["id"]] = _draft(node, marker)
    edges, anchors = [], []
    for edge in record.get("edges") or []:
        edges.append((edge["source"], _role(edge["label"]), edge["target"]))
        anchors.append(edge.get("anchors"))
    tops = record.get("tops") or list(drafts.keys() - {target for _, _, target in edges})
    for id in *tops, *(end for edge in edges for end in edge[::2]):
        if id not in drafts:
            raise ValueError(f"there is no node {id}")
    if len(tops) != 1:
        raise ValueError(f"it has {len(tops)} top nodes, and AMR needs one")
    below = defaultdict(list)
    for (source, role, target), own in zip(_leading_away(tops[0], edges), anchors, strict=True):
        below[source].append((marker(role, own), target))
    return penman.Tree(with_variables(_nested(tops[0], drafts, below, max_depth)).node, fields)


def _nested(
    top: int, drafts: dict[int, Draft], below: dict[int, list[tuple[str, int]]], max_depth: int
) -> Draft:
    """Put each node below the first edge that leads to it, and make the other edges references."""
    placed = set()

    def place(id: int, depth: int) -> Draft:
        if depth > max_depth:
            raise ValueError(f"it is nested more than {max_depth} deep")
        placed.add(id)
        for role, to in below[id]:
            drafts[id].edges.append((role, Reference(drafts[to]) if to in placed else place(to, depth + 1)))
        return drafts[id]

    root = place(top, 1)
    if apart := [id for id in drafts if id not in placed]:
        raise ValueError(f"node {apart[0]} is not connected to the top")
    return root


def _leading_away(top: int, edges: list[_Edge]) -> list[_Edge]:
    """Return the edges, inverting one only where no path from the top leads to its source."""
    edges, outgoing, incoming = edges.copy(), defaultdict(list), defaultdict(list)
    for index, (source, _, target) in enumerate(edges):
        outgoing[source].append(target)
        incoming[target].append(index)
    reached, pending, invertible = set(), [top], deque[int]()
    while pending or invertible:
        if not pending:
            source, role, target = edges[index := invertible.popleft()]
            if source not in reached:
                edges[index] = target, amr_model.canonicalize_role(amr_model.invert_role(role)), source
                pending.append(source)
        elif (id := pending.pop()) not in reached:
            reached.add(id)
            pending += outgoing[id]
            invertible += incoming[id]
    return edges


def _marker(spans: list[tuple[int, int]]) -> _Marker:
    starts, ends = [start for start, _ in spans], [end for _, end in spans]

    def marked(label: str, anchors: list[Record] | None) -> str:
        ranges = (range(bisect_right(ends, a["from"]), bisect_left(starts, a["to"])) for a in anchors or [])
        return with_mark(label, tokens_in(ranges))

    return marked


def _draft(node: Record, marker: _Marker) -> Draft:
    if node.get("label") is None:
        raise ValueError(f"node {node['id']} has no label")
    concept = _text(node["label"])
    draft = Draft(marker(concept if _SYMBOL.fullmatch(concept) else quoted(concept), node.get("anchors")))
    names, values = node.get("properties") or [], node.get("values") or []
    anchorings = node.get("anchorings") or [None] * len(names)
    if not all(isinstance(own, list) and len(own) == len(names) for own in (names, values, anchorings)):
        raise ValueError(f"node {node['id']} does not list one value for each property")
    for role, value, anchors in zip(map(_role, names), map(_text, values), anchorings, strict=True):
        is_bare = _NUMBER_OR_SIGN.fullmatch(value) or _KEYWORD.fullmatch(f"{role} {value}")
        is_name = (concept == "name" and role.startswith(":op")) or (role == ":wiki" and value != "-")
        draft.edges.append((role, marker(value if is_bare and not is_name else quoted(value), anchors)))
    return draft


def _role(label: object) -> str:
    name = _text(label).removeprefix(":")
    if not _SYMBOL.fullmatch(name) or name.lower() in ("instance", "instance-of"):
        raise ValueError(f"{name[:40]!r} is not a role")
    # mtool lower-cases the names of properties.
    return ":" + re.sub("^arg(?=[0-9])", "ARG", name)


def _text(value: object) -> str:
    """Return a string or number as one line of text, of the same length."""
    if not isinstance(value, str | int | float):
        raise ValueError("a label, value, id or input is neither text nor a number")
    text = value if isinstance(value, str) else json.dumps(value)
    if HALF_A_CHARACTER.search(text):
        raise ValueError("the text holds half of a surrogate pair")
    return re.sub("[\0\n\r]", " ", text)
