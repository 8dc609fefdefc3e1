"""The BiLSTM encoder, whose states do not depend on padding, and the hidden layer over its spans."""

import torch
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout


class BiLstm(nn.Module):
    """A BiLSTM that reverses each row by hand, as packed sequences miss torch's fast CPU kernel."""

    def __init__(self, input_dim: int, dim: int, layers: int = 1, dropout: float = 0.0) -> None:
        super().__init__()
        widths = [input_dim] + [2 * dim] * (layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(width, dim, batch_first=True) for width in widths)
        self.backwards = nn.ModuleList(nn.LSTM(width, dim, batch_first=True) for width in widths)
        self.dropout = Dropout(dropout)

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Return the top layer's forward and backward states, both in the order of the input."""
        rows, steps, _ = inputs.shape
        positions = torch.arange(steps, device=inputs.device)
        mirrored = torch.where(positions < lengths[:, None], lengths[:, None] - 1 - positions, positions)
        order = (mirrored + steps * torch.arange(rows, device=inputs.device)[:, None]).flatten()

        def flipped(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, order).unflatten(0, (rows, steps))

        states: tuple[Tensor, Tensor] | None = None
        for ahead, back in zip(self.forwards, self.backwards, strict=True):
            if states:
                inputs = self.dropout(torch.cat(states, dim=-1))
            states = ahead(inputs)[0], flipped(back(flipped(inputs))[0])
        assert states
        return states


class SpanLayer(nn.Module):
    """A hidden layer over spans. A span is a difference of positions, so only those are projected."""

    def __init__(self, input_dim: int, dim: int, dropout: float, leak: float = 0.0) -> None:
        super().__init__()
        self.activation = nn.LeakyReLU(leak)
        self.project = nn.Linear(input_dim, dim, bias=False)
        self.bias = nn.Parameter(torch.zeros(dim))
        self.dropout = Dropout(dropout)

    def forward(self, projected: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """Represent spans. ``starts`` and ``ends`` index ``projected``, and have any one shape."""
        difference = nn.functional.embedding(ends, projected) - nn.functional.embedding(starts, projected)
        return self.dropout(self.activation(difference + self.bias))
