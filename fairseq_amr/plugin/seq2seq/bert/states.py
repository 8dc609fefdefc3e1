"""BERT's last layer for a batch of source ids. BERT is frozen, and no part of a checkpoint."""

import torch
from torch import Tensor

from fairseq_amr.nn.bert import Bert
from fairseq_amr.plugin.compat import exit_on_bad_input
from fairseq_amr.text.bert_subwords import BertSubwords
from fairseq_amr.text.hub import check_weights

# 1.5 GB for BERT-base, which holds the training sentences of AMR 2.0.
_REMEMBERED_SUBWORDS = 1_000_000


class BertStates:
    def __init__(self, subwords: BertSubwords) -> None:
        check_weights(subwords.name, subwords.bert_digest, "the model")
        self._subwords = subwords
        self._bert = Bert(subwords.name, torch.device("cpu"))
        self._remembered: dict[tuple[int, ...], Tensor] = {}
        self._room = _REMEMBERED_SUBWORDS
        self.width = self._bert.width

    @exit_on_bad_input()
    def __call__(self, sources: Tensor, remember: bool) -> Tensor:
        """Return sentences x positions x width, with zeros from the end of each sentence on."""
        rows = [tuple(self._subwords.bert_ids(source)) for source in sources.tolist()]
        missing = [row for row in rows if row not in self._remembered]
        self._bert.device = sources.device
        computed = zip(missing, self._bert.subword_states(missing), strict=True)
        fresh = {row: layers[:, -1].clone() for row, layers in computed}
        states = torch.zeros(*sources.shape, self.width, dtype=torch.half)
        for own, row in zip(states, rows, strict=True):
            own[: len(row)] = fresh[row] if row in fresh else self._remembered[row]
        if remember and self._room > 0:
            self._remembered |= fresh
            self._room -= sum(map(len, fresh))
        return states.to(sources.device)
