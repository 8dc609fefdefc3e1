"""Adam through torch's fused kernel. fairseq's own is fused only on a GPU with apex."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from fairseq.optim.adam import Adam
from omegaconf import II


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
            # --memory-efficient-fp16. The kernel would keep the moments in half precision, which underflows.
            self._optimizer = Adam(params, **self.optimizer_config)

    @property
    def optimizer_config(self) -> dict[str, Any]:
        return {"lr": self.cfg.lr[0], "weight_decay": self.cfg.weight_decay}

    @property
    def supports_flat_params(self) -> bool:
        """fairseq's --fp16 asks this."""
        return True
