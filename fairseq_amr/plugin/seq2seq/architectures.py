"""Named sizes of fairseq's own Transformer."""

from argparse import Namespace

from fairseq.models import register_model_architecture
from fairseq.models.transformer import base_architecture

PRETRAINED = "amr_pretrained"


@register_model_architecture("transformer", "amr_transformer_base")
def amr_transformer_base(args: Namespace) -> None:
    """Xu et al.'s Transformer-base: 6 + 6 layers, 512 wide, 8 heads."""
    _complete(args)


@register_model_architecture("transformer", "amr_transformer_small")
def amr_transformer_small(args: Namespace) -> None:
    """A small Transformer for CPUs. Pre-norm allows a high learning rate and a short warm-up."""
    _complete(
        args,
        encoder_embed_dim=192,
        encoder_ffn_embed_dim=512,
        encoder_layers=3,
        decoder_layers=3,
        encoder_attention_heads=4,
        decoder_attention_heads=4,
        encoder_normalize_before=True,
        decoder_normalize_before=True,
    )


@register_model_architecture("transformer", PRETRAINED)
def amr_pretrained(args: Namespace) -> None:
    """The task fills in the settings of the checkpoint that training starts from."""


def _complete(args: Namespace, **defaults: object) -> None:
    for name, value in {"share_all_embeddings": True, **defaults}.items():
        setattr(args, name, getattr(args, name, value))
    base_architecture(args)
