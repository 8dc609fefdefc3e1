"""Restore a graph from a sequence. Every string gives one valid, connected graph."""

from collections.abc import Sequence

import penman

from fairseq_amr.amr.amrlib_scheme import amrlib_evidence, read_amrlib
from fairseq_amr.amr.coreference import drop_repeated_edges, merge_repeats, resolve_pointers
from fairseq_amr.amr.draft import Draft, with_variables
from fairseq_amr.amr.imported_notation import in_own_notation
from fairseq_amr.amr.notation import OWN_SCHEMES
from fairseq_amr.amr.repair import prune, read_sequence


def restore(sequence: str, scheme: str) -> penman.Tree:
    """Return the graph, with ``status`` and ``repairs`` in its metadata if it needed repair."""
    repairs: set[str] = set()
    if scheme not in OWN_SCHEMES:
        sequence = in_own_notation(sequence, repairs)
    root = (read_amrlib if scheme == "amrlib" else read_sequence)(sequence, repairs)
    if root is None:
        return failed()
    prune(root, repairs)
    resolve_pointers(root, repairs)
    drop_repeated_edges(root, repairs)
    if scheme == "paper":
        merge_repeats(root)
    elif any(node.pointer is None for node in root.walk()):
        repairs.add("missing-pointer")
    tree = with_variables(root)
    if repairs:
        tree.metadata = {"status": "repaired", "repairs": " ".join(sorted(repairs))}
    return tree


def scheme_of(sequences: Sequence[str]) -> str:
    """Recognise the scheme. Sound sequences that show none give the same graphs in paper and amrlib."""
    for scheme, mark in ("pointer", "( <p1> "), ("amrbart", "<pointer:0>"):
        if any(mark in sequence for sequence in sequences):
            return scheme
    return "amrlib" if sum(map(amrlib_evidence, sequences)) > 0 else "paper"


def failed() -> penman.Tree:
    return penman.Tree(with_variables(Draft("amr-empty")).node, {"status": "failed"})


def with_metadata(graph: penman.Tree, id: str | None, sentence: str) -> penman.Tree:
    return penman.Tree(graph.node, ({"id": id} if id else {}) | {"snt": sentence} | graph.metadata)
