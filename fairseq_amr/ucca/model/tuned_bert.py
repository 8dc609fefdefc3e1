"""An encoder whose top layers are fine-tuned. Those below stay frozen, so their output can be cached."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from fairseq_amr.errors import InputError
from fairseq_amr.nn.bert import Bert
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.int8_linear import int8_linear

# Their layers need nothing but states and a mask, as positions enter with the embeddings.
_KINDS = "bert", "roberta", "xlm-roberta"
# A batch is padded to its longest row, so one long address must not set the size of all.
_MAX_WORD_SUBWORDS = 16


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
        self._linear: Callable[..., Tensor] = functional.linear
        self.identity += f" below {tuned}, {_MAX_WORD_SUBWORDS} subwords a word"

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        return self.framed_states([self._subwords(words)[0] for words in sentences])

    def row_count(self, words: Sequence[str]) -> int:
        return len(self._subwords(words)[0]) + 2

    def batch(self, sentences: Sequence[Sequence[str]], states: Sequence[Tensor] | None) -> dict[str, Tensor]:
        """Build the input of the tuned layers. ``states`` takes those that were computed earlier."""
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

    def use_int8_products(self) -> None:
        if self.device.type == "cpu":
            self._linear = int8_linear
            self.identity += ", int8"

    def run_layer(
        self, states: Tensor, present: Tensor, weight: Callable[[str], Tensor], dropout: nn.Module
    ) -> Tensor:
        """Run one layer on unpadded rows, since padding would take much of the time on a CPU."""

        def linear(module: str, inputs: Tensor) -> Tensor:
            return self._linear(inputs, weight(f"{module}.weight"), weight(f"{module}.bias"))

        def residual(module: str, inputs: Tensor, earlier: Tensor) -> Tensor:
            summed = earlier + dropout(linear(f"{module}.dense", inputs))
            norm = weight(f"{module}.LayerNorm.weight"), weight(f"{module}.LayerNorm.bias")
            return functional.layer_norm(summed, [self.width], *norm, self.config.layer_norm_eps)

        roles = (linear(f"attention.self.{role}", states) for role in ("query", "key", "value"))
        attended = _attend(roles, present, self.config.num_attention_heads)
        states = residual("attention.output", attended, states)
        activation: Any = self.top[0].get_submodule("intermediate").intermediate_act_fn
        return residual("output", activation(linear("intermediate.dense", states)), states)

    def _states(self, ids: Tensor, mask: Tensor) -> Tensor:
        model = self._halves[0].to(self.device)
        padded: Tensor = model.embeddings(ids)
        states = padded[mask]
        for layer in model.encoder.layer:
            states = self.run_layer(states, mask, layer.get_parameter, nn.Identity())
        return padded.index_put((mask,), states)[:, :, None]

    @cached_property
    def _halves(self) -> tuple[Any, nn.ModuleList]:
        model = self._model.requires_grad_(False)
        model.encoder.layer, top = model.encoder.layer[: -self._tuned], model.encoder.layer[-self._tuned :]
        return model, top


class TunedLayers(nn.Module):
    """BERT's top layers, fine-tuned as their pre-trained weights plus ``rate`` times an offset.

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
        self.dropout = Dropout(bert.config.hidden_dropout_prob)

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        padded, lengths = batch["bert"], batch["bert_lengths"]
        present = torch.arange(padded.size(1), device=padded.device) < lengths[:, None]
        states = padded[present].to(next(self.parameters()).dtype)
        for layer, offsets in zip(self._bert.top.to(states.device), self.offsets, strict=True):
            weight = partial(self._weight, layer, offsets)
            states = self._bert.run_layer(states, present, weight, self.dropout)
        starts = lengths.cumsum(0) - lengths
        return functional.embedding(starts[:, None] + batch["bert_firsts"], states)

    def _weight(self, layer: nn.Module, offsets: nn.Module, name: str) -> Tensor:
        offset = offsets.get_parameter(_key(name))
        return layer.get_parameter(name).to(offset.dtype).add(offset, alpha=self._rate)


def _attend(roles: Iterable[Tensor], present: Tensor, heads: int) -> Tensor:
    """Let each subword attend to those of its own sentence, which ``present`` marks."""
    rows = present.flatten().cumsum(0).view_as(present) - 1
    query, key, value = (
        functional.embedding(rows, role).unflatten(2, (heads, -1)).transpose(1, 2) for role in roles
    )
    attended = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
    return attended.transpose(1, 2).flatten(2)[present]


def _key(name: str) -> str:
    return name.replace(".", "_")
