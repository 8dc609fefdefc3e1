"""Export checkpoints to a model folder."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from fairseq_amr.errors import InputError
from fairseq_amr.plugin.checkpoints import Checkpoint, Provenance, read_checkpoint
from fairseq_amr.plugin.seq2seq.network import architecture_of, build_network, check_settings
from fairseq_amr.plugin.task import split_names
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.prepare.ucca_data_folder import UccaDataFolder
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.ucca_model import UccaModel
from fairseq_amr.runtime.weights import Precision, check_shapes, read_weights
from fairseq_amr.text.hub import absolute_model_name, check_weights
from fairseq_amr.ucca.model.architecture import Architecture
from fairseq_amr.ucca.model.inputs import Inputs
from fairseq_amr.ucca.vocabulary import language_named

logger = logging.getLogger(__name__)

_LANGUAGE_EMBEDDING = "embedder.parts.languages.weight"


def export(
    paths: Sequence[Path],
    data: Path | None,
    output: Path,
    precision: Precision,
    language: str = "",
    skipped_checks: Sequence[str] = (),
    original: Path | None = None,
) -> None:
    """Write a model folder, averaging the checkpoints, and then their mean with the ``original`` model."""
    checkpoint = _averaged(paths)
    if data is None and not checkpoint.data_path.is_dir():
        raise InputError(
            f"its data folder, {checkpoint.data_path}, is not there; name it with --data", paths[0]
        )
    if checkpoint.is_ucca and (skipped_checks or original):
        flag = "--average-with" if original else "--skip-check"
        raise InputError(f"this is a UCCA model; {flag} is for AMR", paths[0])
    if checkpoint.is_ucca:
        _export_ucca(checkpoint, data or checkpoint.data_path, output, precision, language)
    elif language:
        raise InputError("this is an AMR model; --language is for UCCA", paths[0])
    else:
        model, network = _amr_model(checkpoint, data or checkpoint.data_path)
        if original:
            model = _averaged_with(original, model, network)
        # Shared embeddings are one parameter under three names, and are stored once.
        weights = {name: parameter.data for name, parameter in network.named_parameters()}
        replace(model, skipped_checks=frozenset(skipped_checks)).save(output, weights, precision)


def _amr_model(checkpoint: Checkpoint, data: Path) -> tuple[AmrModel, torch.nn.Module]:
    tasks, where = list(checkpoint.provenance.tasks), checkpoint.path
    if not any(task.makes_graphs or task.reads_graphs for task in tasks):
        raise InputError("was not trained on graphs, so it cannot parse; fine-tune it first", where)
    folder = DataFolder(data)
    checkpoint.provenance.check_fits(folder, where)
    architecture = architecture_of(checkpoint.model_settings)
    network = build_network(architecture, checkpoint.weights, folder.vocabulary, where)
    wiki = folder.wiki(folder.task(task.name) for task in tasks if task.makes_graphs)
    provenance, vocabulary = checkpoint.provenance, folder.vocabulary
    if vocabulary.bert:
        vocabulary = replace(vocabulary, bert=vocabulary.bert.with_digest(provenance.bert_digest))
    model = AmrModel(
        provenance.scheme, vocabulary, tasks, architecture, wiki, provenance.sentences, folder.frames
    )
    return model, network


def _averaged_with(folder: Path, model: AmrModel, network: torch.nn.Module) -> AmrModel:
    """Move the weights halfway back to the folder's (Wortsman et al. 2022). The tasks stay those tuned."""
    original, advice = AmrModel.load(folder), "name the model that the checkpoint was tuned from"
    if (original.vocabulary.digest, original.scheme) != (model.vocabulary.digest, model.scheme):
        raise InputError(f"differs from the checkpoint in scheme or vocabulary; {advice}", folder)
    check_settings(original.architecture, model.architecture, advice, folder)
    theirs = read_weights(folder)
    check_shapes(theirs, network, folder)
    for name, parameter in network.named_parameters():
        parameter.data.lerp_(torch.as_tensor(theirs[name]), 0.5)
    return replace(model, sentences=model.sentences | original.sentences)


def _export_ucca(
    checkpoint: Checkpoint, data: Path, output: Path, precision: Precision, language: str
) -> None:
    folder = UccaDataFolder(data)
    checkpoint.ucca_provenance.check_fits(folder, checkpoint.path)
    architecture = Architecture.of(checkpoint.model_settings)
    architecture = replace(architecture, bert=absolute_model_name(architecture.bert))
    check_weights(architecture.bert, checkpoint.ucca_provenance.bert_digest, checkpoint.path)
    weights = {name.removeprefix("network."): tensor for name, tensor in checkpoint.weights.items()}
    vocabulary = folder.vocabulary
    if kept := sorted({language_named(name, vocabulary.languages) for name in split_names(language)}):
        if architecture.language_embedding:
            rows = list(map(vocabulary.languages.index, kept))
            weights[_LANGUAGE_EMBEDDING] = weights[_LANGUAGE_EMBEDDING][rows]
        vocabulary.languages = kept
    inputs = Inputs(
        architecture, vocabulary, folder.vectors, torch.device("cpu"), folder.subword_embeddings()
    )
    UccaModel(inputs, weights, checkpoint.path).save(output, precision)


def _averaged(paths: Sequence[Path]) -> Checkpoint:
    first = read_checkpoint(paths[0])
    sums = {name: tensor.to(torch.float64, copy=True) for name, tensor in first.weights.items()}
    for path in paths[1:]:
        other = read_checkpoint(path)
        if _identity(other) != _identity(first):
            raise InputError(
                f"differs from {paths[0]} in size, scheme or vocabulary, so they cannot be averaged", path
            )
        if other.run != first.run:
            message = "%s is from another run than %s; unless both began as one model, the average is useless"
            logger.warning(message, path, paths[0])
        if not first.is_ucca:
            first = replace(first, task_state=_joined(first.provenance, other.provenance).to_state())
        for name, tensor in other.weights.items():
            sums[name] += tensor
    return replace(first, weights={name: (total / len(paths)).float() for name, total in sums.items()})


def _joined(first: Provenance, other: Provenance) -> Provenance:
    """Merge the sentences and tasks of both, keeping each task's larger length limit."""
    tasks = {task.name: task for task in first.tasks}
    for task in other.tasks:
        tasks[task.name] = max(tasks.get(task.name, task), task, key=lambda own: own.length_ratio)
    return replace(first, tasks=list(tasks.values()), sentences=first.sentences | other.sentences)


def _identity(checkpoint: Checkpoint) -> object:
    if checkpoint.is_ucca:
        return Architecture.of(checkpoint.model_settings), checkpoint.ucca_provenance
    return (
        architecture_of(checkpoint.model_settings),
        checkpoint.provenance.vocabulary,
        checkpoint.provenance.scheme,
        set(checkpoint.weights),
    )
