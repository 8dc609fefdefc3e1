"""A model folder as a checkpoint for ``--finetune-from-model``."""

from argparse import Namespace
from pathlib import Path

import torch

from fairseq_amr.files import staged
from fairseq_amr.plugin.checkpoints import Provenance
from fairseq_amr.plugin.models.network import build_network
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.weights import read_weights


def write_checkpoint(folder: Path, path: Path) -> None:
    """fairseq wants a training history, though fine-tuning discards it."""
    model = AmrModel.load(folder)
    network = build_network(model.architecture, read_weights(folder), model.vocabulary, folder)
    # conda-forge's fairseq leaves this buffer uninitialised, and the MTL cache goes by the file's checksum.
    for name, buffer in network.named_buffers():
        if name.endswith("._float_tensor"):
            buffer.zero_()
    state = {
        "model": network.state_dict(),
        "cfg": {"model": Namespace(**model.architecture), "task": {"data": str(folder)}},
        "task_state": Provenance(model.vocabulary.digest, model.scheme, model.tasks).to_state(),
        "optimizer_history": [
            {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}
        ],
        "extra_state": {"train_iterator": {"epoch": 1}},
    }
    with staged(path) as draft:
        torch.save(state, draft)
