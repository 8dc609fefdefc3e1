"""One encoder, shared by the span parser and the remote classifier."""

import torch
from torch import Tensor, nn

from fairseq_amr.ucca.model.embedder import Embedder
from fairseq_amr.ucca.model.inputs import Batch, Inputs
from fairseq_amr.ucca.model.layers import BiLstm
from fairseq_amr.ucca.model.remote_classifier import RemoteClassifier
from fairseq_amr.ucca.model.span_parser import SpanParser


class UccaNetwork(nn.Module):
    def __init__(self, inputs: Inputs) -> None:
        super().__init__()
        own, vocabulary = inputs.architecture, inputs.vocabulary
        width = 2 * own.lstm_dim
        self.embedder = Embedder(inputs)
        self.encoder = BiLstm(self.embedder.width, own.lstm_dim, own.lstm_layers, own.lstm_dropout)
        self.spans = SpanParser(width, own.span_dim, len(vocabulary.labels), own.span_dropout)
        self._cross_entropy = own.cross_entropy
        self.remotes = RemoteClassifier(width, own.remote_dim, len(vocabulary.remotes), own.span_dropout)

    def positions(self, batch: Batch) -> Tensor:
        """Encode each fencepost. Row j minus row i is the paper's (f_j - f_i, b_i - b_j)."""
        ahead, back = self.encoder(self.embedder(batch), batch["lengths"] + 2)
        return torch.cat([ahead[:, :-1], -back[:, 1:]], dim=-1).flatten(0, 1)

    def forward(self, batch: Batch, targets: Batch) -> tuple[Tensor, Tensor]:
        """Return the parsing loss and the remote loss, each summed over sentences."""
        positions = self.positions(batch)
        return (
            self.spans.loss(positions, targets["steps"], self._cross_entropy),
            self.remotes.loss(positions, targets["children"], targets["parents"], targets["classes"]),
        )
