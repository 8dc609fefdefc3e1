"""A Transformer over BERT's subwords, with four ways to use BERT's states (Xu et al. 2020, section 5.1)."""

from argparse import ArgumentParser, Namespace
from typing import Any

import torch
from fairseq.models import register_model, register_model_architecture
from fairseq.models.transformer import TransformerEncoderBase, TransformerModel
from torch import Tensor, nn

from fairseq_amr.plugin.seq2seq.architectures import amr_transformer_base, amr_transformer_small
from fairseq_amr.plugin.seq2seq.bert.states import BertStates
from fairseq_amr.plugin.seq2seq.bert.two_contexts import TwoContextDecoder
from fairseq_amr.plugin.seq2seq.dictionary import BertDictionary
from fairseq_amr.text.subwords import UNK

_NAME = "amr_bert"
_USES = ("none", "embedding", "encoder", "extra-feature", "extra-encoder")


@register_model(_NAME)
class BertTransformer(TransformerModel):
    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        parser.add_argument(
            "--bert-as", choices=_USES, help="how to use BERT's states (default: extra-feature)"
        )

    @classmethod
    def build_encoder(cls, cfg: Any, dictionary: BertDictionary, embed_tokens: nn.Embedding) -> "_Encoder":
        return _Encoder(cfg, dictionary, embed_tokens)

    @classmethod
    def build_decoder(cls, cfg: Any, dictionary: Any, embed_tokens: nn.Embedding) -> Any:
        build = TwoContextDecoder if cfg.bert_as == "extra-encoder" else super().build_decoder
        return build(cfg, dictionary, embed_tokens)


class _Encoder(TransformerEncoderBase):
    def __init__(self, cfg: Any, dictionary: BertDictionary, embed_tokens: nn.Embedding) -> None:
        super().__init__(cfg, dictionary, embed_tokens)
        self._use = cfg.bert_as
        if self._use not in _USES:
            raise ValueError(f"--bert-as is not one of {', '.join(_USES)}")
        if self._use == "none":
            return
        self._bert, width = BertStates(dictionary.subwords), embed_tokens.embedding_dim
        self.from_bert = nn.Linear(self._bert.width + width * (self._use == "extra-feature"), width, False)
        if self._use in ("embedding", "encoder"):
            # Distributed training waits for the gradient of every parameter that asks for one.
            for unused in filter(None, (self.embed_tokens, self.embed_positions, self.layernorm_embedding)):
                unused.requires_grad_(False)
        if self._use == "encoder":
            self.layers, self.num_layers, self.layer_norm = nn.ModuleList(), 0, None

    def forward_embedding(self, src_tokens: Tensor, token_embedding: None = None) -> tuple[Tensor, Tensor]:
        if self._use in ("embedding", "encoder"):
            return (inputs := self._projected(self._states(src_tokens))), inputs
        known = src_tokens.masked_fill(src_tokens >= self.embed_tokens.num_embeddings, UNK)
        inputs, embedded = super().forward_embedding(known)
        if self._use == "extra-feature":
            inputs = self.from_bert(torch.cat([self.dropout_module(self._states(src_tokens)), inputs], -1))
            inputs = inputs.relu()
        return inputs, embedded

    def forward(self, src_tokens: Tensor, *args: Any, **kwargs: Any) -> dict[str, list[Tensor]]:
        output = super().forward(src_tokens, *args, **kwargs)
        if self._use == "extra-encoder":
            extra = self._projected(self._states(src_tokens)).transpose(0, 1)
            output["encoder_out"] = [torch.cat([*output["encoder_out"], extra], dim=-1)]
        return output

    def _states(self, src_tokens: Tensor) -> Tensor:
        return self._bert(src_tokens, remember=self.training).to(self.from_bert.weight.dtype)

    def _projected(self, states: Tensor) -> Tensor:
        return self.dropout_module(self.from_bert(states).relu())


@register_model_architecture(_NAME, "amr_bert_base")
def amr_bert_base(args: Namespace) -> None:
    amr_transformer_base(_with_own_source(args))


@register_model_architecture(_NAME, "amr_bert_small")
def amr_bert_small(args: Namespace) -> None:
    amr_transformer_small(_with_own_source(args))


def _with_own_source(args: Namespace) -> Namespace:
    args.bert_as = getattr(args, "bert_as", "extra-feature")
    args.share_all_embeddings, args.share_decoder_input_output_embed = False, True
    return args
