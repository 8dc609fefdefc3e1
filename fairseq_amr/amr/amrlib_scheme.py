"""The sequences of amrlib's ``parse_xfm``, in which a concept is also its node's name.

    ( see-01 :ARG0 ( person_0 ) :ARG1 ( person_1 :poss person_0 ) )

A faulty sequence is read as amrlib reads it, so that an imported parser gives the graphs that it gave there.
"""

import re
from collections import Counter

import penman
from penman.models import noop

from fairseq_amr.amr.draft import Draft, Pointer, Target
from fairseq_amr.amr.notation import Kind, lex, requoted
from fairseq_amr.amr.repair import cap_depth

_NUMBERING = re.compile(r"(?<=.)_[0-9]+$")
_CONSTANT = re.compile(r'".*"|[+-]|[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?')
_MODES = "interrogative", "imperative", "expressive"
_OPENED = re.compile(r'\( ([^\s"()]+)')
_BARE_VALUE = re.compile(r' :[\w-]+ ([^\s"()]+)')


def write_amrlib(tree: penman.Tree) -> str:
    """Write each node where it is first mentioned, and number the concepts that several nodes have."""
    # As in amrlib, penman moves an inverse re-entrancy, such as `:part-of i`, to the node that it names.
    graph = penman.interpret(penman.Tree(tree.node), noop.model)
    counts = Counter(concept for _, _, concept in graph.instances())
    numbers: Counter[str] = Counter()
    names: dict[str, str] = {}
    edges: dict[str, list[str]] = {variable: [] for variable in graph.variables()}
    for source, role, target in graph.triples:
        if role == ":instance":
            names[source] = f"{target}_{numbers[target]}" if counts[target] > 1 else target
            numbers[target] += 1
        else:
            edges[source] += role, target
    # Early mentions can nest deeper than the tree does, so this does not recurse.
    tokens, pending = [], [graph.top]
    while pending:
        token = pending.pop()
        if token in edges:
            tokens.append("(")
            pending += ")", *reversed(edges.pop(token))
        tokens.append(names.get(token, token))
    return " ".join(tokens)


def read_amrlib(sequence: str, repairs: set[str]) -> Draft | None:
    """Return the tree in a sequence that is in our notation, or None if it has no concept."""
    reader, previous = _Reader(repairs), None
    for kind, text in lex(sequence, repairs):
        if previous is Kind.OPEN and kind in (Kind.OPEN, Kind.CLOSE, Kind.ROLE):
            repairs.add("missing-concept")
        if kind is Kind.CLOSE:
            reader.close()
        elif kind is Kind.ROLE:
            reader.take_role(text)
        elif kind is not Kind.OPEN:
            reader.take_label(text, is_opened=previous is Kind.OPEN)
        previous = kind
    if previous is Kind.OPEN:
        repairs.add("brackets")
    return reader.finish()


def amrlib_evidence(sequence: str) -> int:
    """Return 1 if only amrlib would write this, -1 if only the paper's scheme would, and otherwise 0."""
    concepts = Counter(_OPENED.findall(sequence))
    values = (value for value in _BARE_VALUE.findall(sequence) if value not in _MODES)
    if ' " ' in sequence:
        return -1
    if any(map(_NUMBERING.search, concepts)) or any(value in concepts for value in values):
        return 1
    return -any(count > 1 for count in concepts.values())


class _Reader:
    """A new name opens a node, with or without a bracket. The root stays open to the end."""

    def __init__(self, repairs: set[str]) -> None:
        self._repairs = repairs
        self._names: set[str] = set()
        self._open: list[Draft] = []
        self._edge: tuple[Draft, str] | None = None
        self._is_closed = False

    def close(self) -> None:
        if self._edge:
            self._repairs.add("missing-value")
        if self._is_closed or not self._open:
            self._repairs.add("brackets")
        if len(self._open) > 1:
            self._open.pop()
        else:
            self._is_closed = bool(self._open)

    def take_role(self, role: str) -> None:
        if self._is_closed:
            self._repairs.add("brackets")
        if self._edge or not self._open:
            self._repairs.add("missing-value" if self._edge else "missing-concept")
        else:
            self._edge = self._open[-1], role

    def take_label(self, label: str, is_opened: bool) -> None:
        if self._edge:
            (source, role), self._edge = self._edge, None
            source.edges.append((role, self._target(role, label, is_opened)))
        elif self._open or _CONSTANT.fullmatch(label):
            self._repairs.add("missing-role")
        else:
            self._node(label, is_opened)

    def finish(self) -> Draft | None:
        if self._edge:
            self._repairs.add("missing-value")
        if not self._is_closed:
            self._repairs.add("brackets")
        if not self._open:
            return None
        cap_depth(self._open[0], self._repairs)
        return self._open[0]

    def _target(self, role: str, label: str, is_opened: bool) -> Target:
        if _CONSTANT.fullmatch(label) or (label in _MODES and (role == ":mode" or not is_opened)):
            if is_opened:
                self._repairs.add("brackets")
            return label
        if label in self._names:
            if is_opened:
                self._repairs.add("reused-pointer")
            return Pointer(label)
        if label[0].isdigit() and not is_opened:
            self._repairs.add("bad-label")
            return requoted(label)
        return self._node(label, is_opened)

    def _node(self, name: str, is_opened: bool) -> Draft:
        if not is_opened:
            self._repairs.add("brackets")
        self._names.add(name)
        self._open.append(Draft(_NUMBERING.sub("", name), name))
        return self._open[-1]
