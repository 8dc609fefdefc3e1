"""An encoder whose top layers are fine-tuned. Those below stay frozen, so their output can be cached."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fairseq_amr.errors import InputError
from fairseq_amr.nn.bert import Bert

# Their layers need nothing but states and a mask, as positions enter with the embeddings.
_KINDS = "bert", "roberta", "xlm-roberta"
# A batch is padded to its longest row, so one long address must not set the size of all.
_MAX_WORD_SUBWORDS = 16
# functional_call swaps a layer's weights in place, so two threads at once would restore each other's.
_SWAPPING = threading.Lock()


class SplitBert(Bert):
    """Gives the states below the top ``tuned`` layers, for each subword and the two special tokens."""

    layers = 1
    _word_subwords = slice(_MAX_WORD_SUBWORDS)

    def __init__(self, name: str, device: torch.device, tuned: int) -> None:
        super().__init__(name, device)
        if self.config.model_type not in _KINDS:
            raise InputError(f"--tuned-layers needs one of these types: {', '.join(_KINDS)}", name)
        if tuned > self.config.num_hidden_layers:
            raise InputError(f"has only {self.config.num_hidden_layers} layers to tune", name)
        self._tuned = tuned
        self.identity = f"{name} below {tuned}, {_MAX_WORD_SUBWORDS} subwords a word"

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        return self.framed_states([self._subwords(words)[0] for words in sentences])

    def row_count(self, words: Sequence[str]) -> int:
        return len(self._subwords(words)[0]) + 2

    def batch(self, sentences: Sequence[Sequence[str]], states: Sequence[Tensor] | None) -> dict[str, Tensor]:
        """``states`` takes those that were computed earlier."""
        subwords = [self._subwords(words) for words in sentences]
        states = states or self.framed_states([ids for ids, _ in subwords])
        firsts = [torch.tensor(own, dtype=torch.long) + 1 for _, own in subwords]
        return {
            "bert": pad_sequence([own[:, 0] for own in states], True),
            "bert_lengths": torch.tensor([len(own) for own in states]),
            "bert_firsts": pad_sequence(firsts, True),
        }

    @property
    def top(self) -> nn.ModuleList:
        return self._halves[1]

    def _states(self, ids: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self._halves[0].to(self.device)(ids, mask).last_hidden_state
        return states[:, :, None]

    @cached_property
    def _halves(self) -> tuple[Any, nn.ModuleList]:
        model = self._model.requires_grad_(False)
        model.encoder.layer, top = model.encoder.layer[: -self._tuned], model.encoder.layer[-self._tuned :]
        return model, top


class TunedLayers(nn.Module):
    """Learns an offset for each weight, which counts ``rate`` times.

    Adam's steps have one size whatever the gradient's, so the layers learn at ``rate`` times the rate of the
    rest. Weight decay pulls them to their pre-trained weights, and a checkpoint need not hold those.
    """

    def __init__(self, bert: SplitBert, rate: float) -> None:
        super().__init__()
        self._bert, self._rate, self.width = bert, rate, bert.width
        self.offsets = nn.ModuleList(
            nn.ParameterDict({_key(name): torch.zeros(own.shape) for name, own in layer.named_parameters()})
            for layer in bert.top
        )

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        dtype = next(self.parameters()).dtype
        states = batch["bert"].to(dtype)
        padding = torch.arange(states.size(1), device=states.device) >= batch["bert_lengths"][:, None]
        mask = padding[:, None, None].to(dtype) * torch.finfo(dtype).min
        with _SWAPPING:
            states = self._encode(states, mask)
        return states.take_along_dim(batch["bert_firsts"][:, :, None], dim=1)

    def _encode(self, states: Tensor, mask: Tensor) -> Tensor:
        top = self._bert.top.to(states.device).train(self.training)
        for layer, offsets in zip(top, self.offsets, strict=True):
            weights = {
                name: own.to(states.dtype).add(offsets.get_parameter(_key(name)), alpha=self._rate)
                for name, own in layer.named_parameters()
            }
            output = torch.func.functional_call(layer, weights, (states, mask))
            states = output[0] if isinstance(output, tuple) else output  # A tuple before transformers 5.
        return states


def _key(name: str) -> str:
    return name.replace(".", "_")
