"""A model folder's weights, and whether weights fit a network."""

from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
import torch

from fairseq_amr.errors import InputError
from fairseq_amr.runtime.model_folder import WEIGHTS_FILE


def read_weights(folder: Path) -> dict[str, torch.Tensor]:
    try:
        return safetensors.torch.load_file(folder / WEIGHTS_FILE)
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError("is missing or damaged", folder / WEIGHTS_FILE) from error


def check_shapes(weights: Mapping[str, torch.Tensor], model: torch.nn.Module, where: object) -> None:
    """A checkpoint repeats a shared parameter under each of its names, and a model folder does not."""
    misfits = sorted(weights.keys() - model.state_dict().keys())
    misfits += [n for n, p in model.named_parameters() if n not in weights or weights[n].shape != p.shape]
    if misfits:
        fault = f"its weights do not fit the architecture, at {misfits[0]}; use the one it was trained with"
        raise InputError(fault, where)
