"""Checkpoints to a model folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import safetensors.torch
import torch

from fairseq_amr.corpora.data_folder import DataFolder
from fairseq_amr.errors import InputError
from fairseq_amr.plugin.checkpoints import Checkpoint, read_checkpoint
from fairseq_amr.plugin.data.dictionary import dictionary_of
from fairseq_amr.plugin.models.network import architecture_of, build_network
from fairseq_amr.runtime.model_folder import AmrModel


def export(paths: Sequence[Path], data: Path | None, output: Path) -> None:
    """Several checkpoints of one model are averaged."""
    checkpoint = _averaged(paths)
    tasks = list(checkpoint.provenance.tasks)
    if not any(task.makes_graphs for task in tasks):
        raise InputError("was not trained on graphs, so it cannot parse; fine-tune it first", paths[0])
    if data is None and not checkpoint.data_path.is_dir():
        raise InputError(
            f"its data folder, {checkpoint.data_path}, is not there; name it with --data", paths[0]
        )
    folder = DataFolder(data or checkpoint.data_path)
    checkpoint.provenance.check_fits(folder, paths[0])
    architecture = architecture_of(checkpoint.model_settings)
    network = build_network(architecture, checkpoint.weights, dictionary_of(folder.vocabulary), paths[0])
    wiki = folder.wiki(folder.task(task.name) for task in tasks if task.makes_graphs)
    model = AmrModel(checkpoint.provenance.scheme, folder.vocabulary, tasks, architecture, wiki)
    # Shared embeddings are one parameter under three names, and are stored once.
    weights = {name: parameter.data for name, parameter in network.named_parameters()}
    model.save(output, lambda path: path.write_bytes(safetensors.torch.save(weights)))


def _averaged(paths: Sequence[Path]) -> Checkpoint:
    first = read_checkpoint(paths[0])
    sums = {name: tensor.to(torch.float64, copy=True) for name, tensor in first.weights.items()}
    for path in paths[1:]:
        other = read_checkpoint(path)
        if _identity(other) != _identity(first):
            raise InputError(
                f"differs from {paths[0]} in size or vocabulary, so they cannot be averaged", path
            )
        for name, tensor in other.weights.items():
            sums[name] += tensor
    return replace(first, weights={name: (total / len(paths)).float() for name, total in sums.items()})


def _identity(checkpoint: Checkpoint) -> object:
    return (
        architecture_of(checkpoint.model_settings),
        checkpoint.provenance.vocabulary,
        set(checkpoint.weights),
    )
