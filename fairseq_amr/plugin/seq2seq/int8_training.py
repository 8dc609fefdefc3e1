"""The int8 linear layers of ``fairseq_amr.nn``, inside fairseq's own Transformer."""

from typing import Any

from fairseq.modules import MultiheadAttention
from torch import nn

from fairseq_amr.nn.int8_linear import Int8Linear


def use_int8_products(model: Any) -> None:
    for module in model.modules():
        if type(module) is nn.Linear:
            module.__class__ = Int8Linear
        elif isinstance(module, MultiheadAttention):
            # Otherwise fairseq hands the projections' weights to torch, and never calls the layers.
            module.skip_embed_dim_check = True
    model.decoder.output_projection.is_output = True
