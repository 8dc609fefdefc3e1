"""A decoder that attends to two encoders in turn.

Their outputs come side by side in one tensor, so beam search reorders both as it would one.
"""

from collections.abc import Callable
from typing import Any

from fairseq.models.transformer import TransformerDecoderBase
from fairseq.modules.transformer_layer import TransformerDecoderLayerBase
from torch import Tensor, nn


class TwoContextDecoder(TransformerDecoderBase):
    def build_decoder_layer(self, cfg: Any, no_encoder_attn: bool = False) -> "_Layer":
        return _Layer(cfg)


class _Layer(TransformerDecoderLayerBase):
    def __init__(self, cfg: Any) -> None:
        super().__init__(cfg)
        self.extra_attn = self.build_encoder_attention(self.embed_dim, cfg)
        self.extra_attn_layer_norm = nn.LayerNorm(self.embed_dim)

    def forward(
        self,
        x: Tensor,
        contexts: Tensor,
        padding: Tensor | None,
        incremental_state: Any,
        self_attn_mask: Tensor | None = None,
        self_attn_padding_mask: Tensor | None = None,
        **_: bool,
    ) -> tuple[Tensor, None, None]:
        def to_itself(x: Tensor) -> Tensor:
            options = {"need_weights": False, "attn_mask": self_attn_mask}
            return self.self_attn(x, x, x, self_attn_padding_mask, incremental_state, **options)[0]

        def to_context(attention: nn.Module, context: Tensor) -> Callable[[Tensor], Tensor]:
            options = {"need_weights": False, "static_kv": True}
            return lambda x: attention(x, context, context, padding, incremental_state, **options)[0]

        def feed_forward(x: Tensor) -> Tensor:
            return self.fc2(self.activation_dropout_module(self.activation_fn(self.fc1(x))))

        own, extra = contexts.chunk(2, dim=-1)
        for block, norm in (
            (to_itself, self.self_attn_layer_norm),
            (to_context(self.encoder_attn, own), self.encoder_attn_layer_norm),
            (to_context(self.extra_attn, extra), self.extra_attn_layer_norm),
            (feed_forward, self.final_layer_norm),
        ):
            x = x + self.dropout_module(block(norm(x) if self.normalize_before else x))
            x = x if self.normalize_before else norm(x)
        return x, None, None
