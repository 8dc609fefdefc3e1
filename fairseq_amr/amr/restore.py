"""Restore a graph from a sequence. Every string gives one valid, connected graph."""

import penman

from fairseq_amr.amr.coreference import drop_repeated_edges, merge_repeats, resolve_pointers
from fairseq_amr.amr.draft import Draft, with_variables
from fairseq_amr.amr.repair import prune, read_sequence


def restore(sequence: str, scheme: str) -> penman.Tree:
    """Return the graph, with ``status`` and ``repairs`` in its metadata if it needed repair."""
    repairs: set[str] = set()
    root = read_sequence(sequence, repairs)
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


def failed() -> penman.Tree:
    return penman.Tree(with_variables(Draft("amr-empty")).node, {"status": "failed"})


def with_metadata(graph: penman.Tree, id: str | None, sentence: str) -> penman.Tree:
    return penman.Tree(graph.node, ({"id": id} if id else {}) | {"snt": sentence} | graph.metadata)
