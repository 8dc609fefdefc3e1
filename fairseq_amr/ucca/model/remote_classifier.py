"""The biaffine classifier of remote edges (Jiang et al. 2019, equation 1)."""

import torch
from torch import Tensor, nn

from fairseq_amr.ucca.model.layers import SpanLayer

NO_PAIR = -100

# With a plain ReLU, the rare true parents are driven to zero, where they score a tie and learn no more.
_LEAK = 0.1


class RemoteClassifier(nn.Module):
    """Class 0 is NOT-PARENT. ``children`` and ``parents`` index ``positions``: sentences x units x 2."""

    def __init__(self, input_dim: int, dim: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.child_layer = SpanLayer(input_dim, dim, dropout, _LEAK)
        self.parent_layer = SpanLayer(input_dim, dim, dropout, _LEAK)
        self.weight = nn.Parameter(torch.zeros(classes, dim + 1, dim))

    def forward(self, positions: Tensor, children: Tensor, parents: Tensor) -> Tensor:
        """Return scores, as sentences x classes x children x parents."""
        child = self.child_layer(self.child_layer.project(positions), *children.unbind(2))
        parent = self.parent_layer(self.parent_layer.project(positions), *parents.unbind(2))
        child = nn.functional.pad(child, (0, 1), value=1)
        return (torch.einsum("sci,lij->slcj", child, self.weight) @ parent.mT[:, None]).float()

    def loss(self, positions: Tensor, children: Tensor, parents: Tensor, classes: Tensor) -> Tensor:
        """Return cross-entropy, averaged over each sentence's pairs and summed over sentences."""
        scores = self(positions, children, parents)
        losses = nn.functional.cross_entropy(scores, classes, ignore_index=NO_PAIR, reduction="none")
        return (losses.sum((1, 2)) / (classes != NO_PAIR).sum((1, 2)).clamp(min=1)).sum()
