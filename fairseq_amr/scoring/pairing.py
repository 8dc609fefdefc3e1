"""Reading gold and predicted files, and making sure that their graphs belong together."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from fairseq_amr.amr.penman_io import Entry, read_graphs
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name
from fairseq_amr.text.words import sentence_key

logger = logging.getLogger(__name__)


def read_paired(gold_path: str | Path, *predicted_paths: str | Path) -> list[list[Entry]]:
    """The graphs of each file, gold first. The nth graph of every file is for the same sentence."""
    paths = [gold_path, *predicted_paths]
    files = [_read(path) for path in paths]
    check_paired(files, paths)
    return files


def check_paired(files: Sequence[Sequence[Entry]], paths: Sequence[str | Path]) -> None:
    gold_path, *predicted_paths = paths
    # Ids first: they show where a graph went missing, which the counts cannot.
    for entries in zip(*files, strict=False):
        _check_ids(entries)
    for path, predicted in zip(predicted_paths, files[1:], strict=True):
        _check_counts(files[0], predicted, gold_path, path)
    for path, predicted in zip(predicted_paths, files[1:], strict=True):
        _warn_of_status(predicted, path)
        _warn_of_sentences(files[0], predicted)


def _read(path: str | Path) -> list[Entry]:
    entries = list(read_graphs(path))
    if not entries:
        raise InputError("there are no graphs in this file", display_name(path))
    return entries


def _check_ids(entries: Sequence[Entry]) -> None:
    named = [entry for entry in entries if entry.id]
    for entry in named[1:]:
        if entry.id != named[0].id:
            raise InputError(
                f"this graph has id {entry.id!r}, but the one at {named[0].where} has id {named[0].id!r}; "
                "the files must hold the same sentences in the same order",
                entry.where,
            )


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


def _warn_of_sentences(gold: Sequence[Entry], predicted: Sequence[Entry]) -> None:
    """Without ids, only the sentences can show that the order is wrong. They may differ for good reasons."""
    differing = [
        theirs
        for ours, theirs in zip(gold, predicted, strict=True)
        if not (ours.id and theirs.id)
        and ours.sentence
        and theirs.sentence
        and sentence_key(ours.sentence) != sentence_key(theirs.sentence)
    ]
    if differing:
        logger.warning(
            "warning: %s: the sentence is not that of the gold graph (%d of %d differ); check the order",
            differing[0].where,
            len(differing),
            len(predicted),
        )
