"""Reading gold and predicted files, and making sure that their graphs belong together."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import penman

from fairseq_amr.amr.penman_io import BadGraph, Entry, error_listing, scan_graphs
from fairseq_amr.amr.restore import failed
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, read_lines
from fairseq_amr.text.words import sentence_key

logger = logging.getLogger(__name__)


def read_paired(gold_path: str | Path, *predicted_paths: str | Path) -> list[list[Entry]]:
    """Read each file's graphs, gold first, and check that they pair up in order."""
    paths = [gold_path, *predicted_paths]
    return paired([_read(path) for path in paths], paths)


def paired(files: Sequence[Sequence[Entry | BadGraph]], paths: Sequence[str | Path]) -> list[list[Entry]]:
    """Check that the graphs belong together. A bad gold graph is an error; a bad predicted one has failed."""
    faults = [[graph for graph in file if isinstance(graph, BadGraph)] for file in files]
    every_fault = list(dict.fromkeys(map(str, chain(*faults))))
    # A file of several graphs, none of them readable, is in another format.
    if faults[0] or any(1 < len(bad) == len(file) for bad, file in zip(faults, files, strict=True)):
        raise error_listing(every_fault)
    for fault in every_fault:
        logger.warning("warning: %s; counted as failed", fault)
    entries = [list(map(failed_if_bad, file)) for file in files]
    entries[1:] = [_in_gold_order(entries[0], predicted) for predicted in entries[1:]]
    _check_paired(entries, paths)
    return entries


def failed_if_bad(graph: Entry | BadGraph) -> Entry:
    """Replace a bad graph by the one that ``parse`` writes for a failure."""
    if isinstance(graph, Entry):
        return graph
    empty = failed()
    tree = penman.Tree(empty.node, graph.metadata | empty.metadata)
    return Entry(tree, graph.where, tree)


def _in_gold_order(gold: list[Entry], predicted: list[Entry]) -> list[Entry]:
    """Pair by id if a file is MRP and both have the same ids, since MRP's tools keep no order."""
    if all(map(_same_sentence, gold, predicted)) and len({entry.sentence for entry in gold}) == len(gold):
        return predicted
    by_id = {entry.id: entry for entry in predicted if entry.id}
    same_ids = len(by_id) == len(predicted) == len(gold) and by_id.keys() == {entry.id for entry in gold}
    if not (same_ids and any(entry.in_mrp for entry in chain(gold, predicted))):
        return predicted
    reordered = [by_id[entry.id or ""] for entry in gold]
    # Our own MRP numbers the graphs that have no id, and the other file may mean others by those numbers.
    is_doubtful = _is_numbered(predicted) or (gold[0].in_mrp and _is_numbered(gold))
    return predicted if is_doubtful and not all(map(_same_sentence, gold, reordered)) else reordered


def _is_numbered(entries: Sequence[Entry]) -> bool:
    return all(entry.id == str(number) for number, entry in enumerate(entries, 1))


def _check_paired(files: Sequence[Sequence[Entry]], paths: Sequence[str | Path]) -> None:
    gold_path, *predicted_paths = paths
    # Ids first: they show where a graph went missing, which the counts cannot.
    for entries in zip(*files, strict=False):
        _check_ids(entries)
    for path, predicted in zip(predicted_paths, files[1:], strict=True):
        _check_counts(files[0], predicted, gold_path, path)
    for path, predicted in zip(predicted_paths, files[1:], strict=True):
        _check_sentences(files[0], predicted)
        _warn_of_status(predicted, path)


def _read(path: str | Path) -> list[Entry | BadGraph]:
    graphs = list(scan_graphs(read_lines(path)))
    if not graphs:
        raise InputError("there are no graphs in this file", display_name(path))
    return graphs


def _check_ids(entries: Sequence[Entry]) -> None:
    """Refuse different ids unless the sentences agree, as many parsers renumber their output."""
    named = [entry for entry in entries if entry.id]
    for entry in named[1:]:
        if entry.id != named[0].id and not _same_sentence(entry, named[0]):
            raise InputError(
                f"this graph has id {entry.id!r}, but the one at {named[0].where} has id {named[0].id!r}, "
                "and no `# ::snt` shows them to be for the same sentence; "
                "the files must hold the same sentences in the same order",
                entry.where,
            )


def _same_sentence(one: Entry, other: Entry) -> bool:
    if one.sentence is None or other.sentence is None:
        return False
    return sentence_key(one.sentence) == sentence_key(other.sentence)


def _check_counts(
    gold: Sequence[Entry], predicted: Sequence[Entry], gold_path: str | Path, predicted_path: str | Path
) -> None:
    if len(gold) != len(predicted):
        shorter, longer = sorted((gold, predicted), key=len)
        raise InputError(
            "this graph has no partner, because the files differ in their number of graphs: "
            f"{len(gold)} in {display_name(gold_path)}, {len(predicted)} in {display_name(predicted_path)}",
            longer[len(shorter)].where,
        )


def _warn_of_status(predicted: Sequence[Entry], path: str | Path) -> None:
    statuses = Counter(entry.tree.metadata.get("status") for entry in predicted)
    if statuses["repaired"] or statuses["failed"]:
        logger.warning(
            "warning: %s: of %d graphs, %d repaired and %d failed; all are scored",
            display_name(path),
            len(predicted),
            statuses["repaired"],
            statuses["failed"],
        )


def _check_sentences(gold: Sequence[Entry], predicted: Sequence[Entry]) -> None:
    """Detect a wrong order from the sentences, where ids are absent or mere numbers.

    A sentence that no gold graph has gets only a warning, as a parser may have read a translation.
    """
    differing = [
        (ours, theirs)
        for ours, theirs in zip(gold, predicted, strict=True)
        if (not (ours.id and theirs.id) or ours.id.isdecimal())
        and ours.sentence
        and theirs.sentence
        and not _same_sentence(ours, theirs)
    ]
    places = {sentence_key(ours.sentence or ""): ours.where for ours, _ in differing}
    for ours, theirs in differing:
        if place := places.get(sentence_key(theirs.sentence or "")):
            raise InputError(
                f"this graph has the sentence of the one at {place}, but stands opposite that at "
                f"{ours.where}; the files must hold the same sentences in the same order",
                theirs.where,
            )
    if differing:
        logger.warning(
            "warning: %s: the sentence is not that of the gold graph (%d of %d differ); check the files",
            differing[0][1].where,
            len(differing),
            len(predicted),
        )
