"""Re-entrancies, from pointers or from repeated concepts."""

import re

from fairseq_amr.amr.draft import Draft, Pointer, Reference, Target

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


def merge_repeats(root: Draft) -> None:
    """Turn a childless node that repeats an earlier concept into a reference to the first."""
    nodes = list(root.walk())
    first: dict[str, Draft] = {}
    for node in nodes:
        first.setdefault(node.concept, node)
    for node in nodes:
        for index, (role, child) in enumerate(node.edges):
            if not isinstance(child, Draft) or child.edges or child.pointer or _NEVER_SHARED.fullmatch(role):
                continue
            antecedent = first[child.concept]
            if antecedent is not child and antecedent is not node:
                node.edges[index] = role, Reference(antecedent)
