"""Whether weights fit a network."""

from collections.abc import Mapping
from typing import Any

import torch

from fairseq_amr.runtime.weights import misfit


def check_shapes(weights: Mapping[str, Any], model: torch.nn.Module, where: object) -> None:
    """A checkpoint repeats a shared parameter under each of its names, and a model folder does not."""
    misfits = sorted(weights.keys() - model.state_dict().keys())
    misfits += [n for n, p in model.named_parameters() if n not in weights or weights[n].shape != p.shape]
    if misfits:
        raise misfit(misfits[0], where)
