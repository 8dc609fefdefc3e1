"""A hidden layer over span differences."""

import torch
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout


class SpanLayer(nn.Module):
    """A span is the difference of two positions, so each position is projected once, not each span."""

    def __init__(self, input_dim: int, dim: int, dropout: float, leak: float = 0.0) -> None:
        super().__init__()
        self.activation = nn.LeakyReLU(leak)
        self.project = nn.Linear(input_dim, dim, bias=False)
        self.bias = nn.Parameter(torch.zeros(dim))
        self.dropout = Dropout(dropout)

    def forward(self, projected: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """``starts`` and ``ends`` are rows of ``projected``, in tensors of any one shape."""
        difference = nn.functional.embedding(ends, projected) - nn.functional.embedding(starts, projected)
        return self.dropout(self.activation(difference + self.bias))
