"""Two optimisers: Muon (Jordan et al. 2024), which gets more from a short run than Adam, and a fused Adam.

torch's own Muon needs release 2.9, takes matrices only, and always computes in bfloat16, which most CPUs
emulate. fairseq's own Adam is fused only on a GPU with apex.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from fairseq.optim.adam import Adam
from omegaconf import II

from fairseq_amr.errors import InputError
from fairseq_amr.plugin.compat import exit_on_bad_input

MUON = "amr_muon"
_EMBEDDINGS = "embeddings"
_OUTPUT_LAYERS = "output_projection", "_output"
_MOMENTUM = 0.95
_ADAM_BETAS = 0.9, 0.98
_NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315
_NEWTON_SCHULZ_STEPS = 5
# Updates are scaled to the root mean square that Adam's have, so one learning rate suits both.
_ADAM_RMS = 0.2


@dataclass
class MuonConfig(FairseqDataclass):
    weight_decay: float = field(default=0.0, metadata={"help": "decoupled weight decay"})
    muon_bf16: bool = field(default=False, metadata={"help": "orthogonalise updates in bfloat16"})
    lr: Any = II("optimization.lr")


@register_optimizer(MUON, dataclass=MuonConfig)
class FairseqMuon(FairseqOptimizer):
    def __init__(self, cfg: MuonConfig, params: Iterable[torch.nn.Parameter]) -> None:
        super().__init__(cfg)
        params = list(params)
        with exit_on_bad_input():
            if any(weight.dtype != torch.float32 for weight in params):
                raise InputError("amr_muon needs float32 weights; use --fp16, not --memory-efficient-fp16")
        dtype = torch.bfloat16 if cfg.muon_bf16 else torch.float32
        self._optimizer = _Muon(params, dtype, **self.optimizer_config)

    @property
    def optimizer_config(self) -> dict[str, float]:
        return {"lr": self.cfg.lr[0], "weight_decay": self.cfg.weight_decay}


def mark_embeddings(model: torch.nn.Module) -> None:
    """Tag embeddings and output layers with a ``param_group``, since fairseq gives an optimiser no names."""
    for name, module in model.named_modules():
        if "embed_" in name or name.endswith(_OUTPUT_LAYERS) or isinstance(module, torch.nn.Embedding):
            for parameter in module.parameters():
                parameter.param_group = _EMBEDDINGS


class _Muon(torch.optim.AdamW):
    """Orthogonalised momentum for the layers' matrices, and AdamW for embeddings and vectors."""

    def __init__(self, params: list[torch.nn.Parameter], dtype: torch.dtype, **settings: Any) -> None:
        super().__init__(params, betas=_ADAM_BETAS, **settings)
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for weight in group["params"]:
            is_matrix = weight.ndim == 2 and getattr(weight, "param_group", "") != _EMBEDDINGS
            if is_matrix and weight.grad is not None:
                by_shape[weight.shape].append(weight)
        for shape, weights in by_shape.items():
            updates = _orthogonalised(torch.stack([self._nesterov(weight) for weight in weights]))
            for weight, update in zip(weights, updates, strict=True):
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.add_(update.to(weight.dtype), alpha=-group["lr"] * _ADAM_RMS * math.sqrt(max(shape)))
                weight.grad = None  # AdamW passes over a parameter without a gradient.
        super().step()

    def _nesterov(self, weight: torch.Tensor) -> torch.Tensor:
        """Update the weight's momentum, and return its Nesterov direction."""
        state, gradient = self.state[weight], weight.grad
        assert gradient is not None
        if not state:
            # AdamW expects a step count in every state that it loads.
            state.update(step=torch.tensor(0.0), momentum=torch.zeros_like(weight))
        state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
        return gradient.lerp(state["momentum"], _MOMENTUM).to(self._dtype)


def _orthogonalised(matrices: torch.Tensor) -> torch.Tensor:
    """Orthogonalise each matrix approximately, by Newton-Schulz iteration."""
    if matrices.size(1) > matrices.size(2):
        return _orthogonalised(matrices.mT.contiguous()).mT
    a, b, c = _NEWTON_SCHULZ
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(matrices, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices


@dataclass
class FusedAdamConfig(FairseqDataclass):
    weight_decay: float = field(default=0.0, metadata={"help": "decoupled weight decay"})
    lr: Any = II("optimization.lr")


@register_optimizer("amr_fused_adam", dataclass=FusedAdamConfig)
class FusedAdam(FairseqOptimizer):
    def __init__(self, cfg: FusedAdamConfig, params: Iterable[torch.nn.Parameter]) -> None:
        super().__init__(cfg)
        params = list(params)
        if all(weight.dtype == torch.float32 for weight in params):
            self._optimizer = torch.optim.AdamW(params, fused=True, **self.optimizer_config)
        else:
            # This is --memory-efficient-fp16, where the fused kernel's fp16 moments would underflow.
            self._optimizer = Adam(params, **self.optimizer_config)

    @property
    def optimizer_config(self) -> dict[str, Any]:
        return {"lr": self.cfg.lr[0], "weight_decay": self.cfg.weight_decay}

    @property
    def supports_flat_params(self) -> bool:
        """Tell fairseq's --fp16 that it may flatten the parameters."""
        return True
