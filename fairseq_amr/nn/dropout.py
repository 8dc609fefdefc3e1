"""Dropout that draws 16 random bits for each value. torch's own takes a sixth of a training step on a CPU."""

import torch
from torch import Tensor, nn

_LANES = 4
_LEVELS = 1 << 16


def dropout(input: Tensor, chance: float) -> Tensor:
    if not input.is_cpu or not 0 < chance < 1:
        return nn.functional.dropout(input, chance)
    words = torch.empty(input.numel() // _LANES + 1, dtype=torch.int64).random_(-(1 << 63), None)
    draws = words.view(torch.int16)[: input.numel()].view(input.shape)
    dropped = int(chance * _LEVELS)
    kept = (draws >= dropped - _LEVELS // 2).to(input.dtype)
    return input * kept.mul_(_LEVELS / (_LEVELS - dropped))


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropout(input, self.p) if self.training else input
