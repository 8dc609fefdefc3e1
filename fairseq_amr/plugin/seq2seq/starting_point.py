"""Starting from a model folder, or from only some parts of a model (Xu et al. 2020, section 5.3)."""

from argparse import Namespace
from collections.abc import Set
from pathlib import Path
from typing import Any

import torch

from fairseq_amr.errors import InputError
from fairseq_amr.files import staged
from fairseq_amr.plugin.checkpoints import Provenance
from fairseq_amr.plugin.compat import keep_own_weights
from fairseq_amr.plugin.seq2seq.network import build_network
from fairseq_amr.runtime.model_folder import CHECKPOINT_FILE, AmrModel, is_bart_folder
from fairseq_amr.runtime.weights import read_weights


def checkpoint_of(folder: Path, save_dir: Path) -> Path:
    """Return an imported BART's checkpoint, or write one for a model folder in ``save_dir``."""
    if is_bart_folder(folder):
        return folder / CHECKPOINT_FILE
    model, path = AmrModel.load(folder), save_dir / "starting_point.pt"
    network = build_network(model.architecture, read_weights(folder), model.vocabulary, folder)
    provenance = Provenance(model.vocabulary.digest, model.scheme, model.tasks, model.sentences)
    with staged(path) as draft:
        save_checkpoint(network, model.architecture, provenance, folder, draft)
    return path


def save_checkpoint(
    network: torch.nn.Module, architecture: dict[str, Any], provenance: Provenance, origin: Path, path: Path
) -> None:
    """Write a checkpoint with an empty training history, which fairseq requires and then discards."""
    # conda-forge's fairseq leaves this buffer uninitialised, and the MTL cache goes by the file's checksum.
    for name, buffer in network.named_buffers():
        if name.endswith("._float_tensor"):
            buffer.zero_()
    state = {
        "model": network.state_dict(),
        "cfg": {"model": Namespace(**architecture), "task": {"data": str(origin)}},
        "task_state": provenance.to_state(),
        "optimizer_history": [
            {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}
        ],
        "extra_state": {"train_iterator": {"epoch": 1}},
    }
    torch.save(state, path)


PARTS = ("embedding", "encoder", "decoder")


def parts_named(names: str) -> set[str]:
    parts = {name.strip().lower() for name in names.split(",")} - {""}
    if not parts or not parts.issubset(PARTS):
        raise InputError(f"--initialize takes some of {', '.join(PARTS)}, with commas between")
    return parts


def load_only(parts: Set[str], model: torch.nn.Module) -> None:
    """Have the model keep its random weights outside ``parts`` when fairseq loads the checkpoint into it."""
    keep_own_weights(model, lambda name: _part(name) not in parts)


def freeze_embeddings(model: torch.nn.Module) -> None:
    for name, parameter in model.named_parameters():
        if _part(name) == "embedding":
            parameter.requires_grad = False


def _part(name: str) -> str:
    side, module, *_ = name.split(".")
    return "embedding" if module in ("embed_tokens", "output_projection") else side
