"""Dropout that draws 16 random bits for each value. torch's own takes a sixth of a training step on a CPU."""

import torch
from torch import Tensor, nn

_LANES = 4
_LEVELS = 1 << 16


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not self.p or not input.is_cpu:
            return super().forward(input)
        words = torch.empty(input.numel() // _LANES + 1, dtype=torch.int64).random_(-(1 << 63), None)
        draws = words.view(torch.int16)[: input.numel()].view(input.shape)
        dropped = int(self.p * _LEVELS)
        kept = (draws >= dropped - _LEVELS // 2).to(input.dtype)
        return input * kept.mul_(_LEVELS / (_LEVELS - dropped))
