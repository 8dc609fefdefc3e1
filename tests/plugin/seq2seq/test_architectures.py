from argparse import Namespace
from types import SimpleNamespace

from fairseq.data import Dictionary
from fairseq.models import ARCH_CONFIG_REGISTRY
from fairseq.models.transformer import TransformerModel

import fairseq_amr.plugin  # noqa: F401


def build(architecture):
    args, dictionary = Namespace(), Dictionary()
    ARCH_CONFIG_REGISTRY[architecture](args)
    return TransformerModel.build_model(
        args, SimpleNamespace(source_dictionary=dictionary, target_dictionary=dictionary)
    )


def shape(model):
    layer = model.decoder.layers[0]
    return (
        len(model.encoder.layers),
        len(model.decoder.layers),
        *layer.fc2.weight.shape,
        layer.self_attn.num_heads,
    )


def test_two_sizes_in_one_process_keep_their_own_settings_and_share_embeddings():
    small, base = build("amr_transformer_small"), build("amr_transformer_base")
    assert shape(base) == (6, 6, 512, 2048, 8)
    assert shape(small) == shape(build("amr_transformer_small")) == (3, 3, 192, 512, 4)
    assert (small.cfg.encoder.layers, base.cfg.encoder.layers) == (3, 6)
    for model in small, base:
        assert model.encoder.embed_tokens.weight is model.decoder.output_projection.weight
