"""Recover re-entrancies from pointers or from repeated concepts."""

import re
from typing import TypeVar

from penman.models import amr

from fairseq_amr.amr.draft import Draft, Pointer, Reference, Target

_Node = TypeVar("_Node")

# Under these roles a repeated concept is nearly always a node of its own: "very ... very", two red cups.
_NEVER_SHARED = re.compile(
    r":(mod|degree|quant|unit|polarity|frequency|snt[0-9]+|ARG[0-9]+-of)", re.IGNORECASE
)


def resolve_pointers(root: Draft, repairs: set[str]) -> None:
    defined: dict[str, Draft] = {}
    for node in root.walk():
        if node.pointer and defined.setdefault(node.pointer, node) is not node:
            repairs.add("reused-pointer")
    for node in root.walk():
        edges: list[tuple[str, Target]] = []
        for role, target in node.edges:
            if not isinstance(target, Pointer):
                edges.append((role, target))
            elif target.name in defined:
                edges.append((role, Reference(defined[target.name])))
            else:
                repairs.add("undefined-pointer")
        node.edges = edges


def drop_repeated_edges(root: Draft, repairs: set[str]) -> None:
    """Drop each re-entrancy that repeats another edge, in either direction."""
    nodes = list(root.walk())
    stated = _stated(nodes)
    for node in nodes:
        edges = []
        for role, target in node.edges:
            if isinstance(target, Reference):
                if (triple := deinverted_triple(node, role, target.node)) in stated:
                    repairs.add("repeated-branch")
                    continue
                stated.add(triple)
            edges.append((role, target))
        node.edges = edges


def _stated(nodes: list[Draft]) -> set[tuple[Draft, str, Draft]]:
    return {
        deinverted_triple(node, role, to)
        for node in nodes
        for role, to in node.edges
        if isinstance(to, Draft)
    }


def deinverted_triple(source: _Node, role: str, target: _Node) -> tuple[_Node, str, _Node]:
    """Return the edge as a triple, de-inverted if its role is an inverse one."""
    if amr.model.is_role_inverted(role):
        return target, amr.model.invert_role(role), source
    return source, role, target


def merge_repeats(root: Draft) -> None:
    """Turn a childless node that repeats an earlier concept into a reference to the first."""
    nodes = list(root.walk())
    first: dict[str, Draft] = {}
    for node in nodes:
        first.setdefault(node.concept, node)
    stated = _stated(nodes)
    for node in nodes:
        for index, (role, child) in enumerate(node.edges):
            if not isinstance(child, Draft) or child.edges or child.pointer or _NEVER_SHARED.fullmatch(role):
                continue
            antecedent = first[child.concept]
            triple = deinverted_triple(node, role, antecedent)
            if antecedent is not child and antecedent is not node and triple not in stated:
                stated.add(triple)
                node.edges[index] = role, Reference(antecedent)
