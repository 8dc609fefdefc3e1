"""A trained Transformer rebuilt from plain settings and weights."""

from argparse import Namespace
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import torch
from fairseq.models.transformer import TransformerModel

from fairseq_amr.errors import InputError
from fairseq_amr.plugin.seq2seq.bert.transformer import BertTransformer
from fairseq_amr.plugin.seq2seq.dictionary import dictionaries_of
from fairseq_amr.runtime.weights import check_shapes
from fairseq_amr.text.vocabulary import Vocabulary

_PER_SIDE = ("embed_dim", "ffn_embed_dim", "layers", "attention_heads", "normalize_before", "learned_pos")
# These settings decide a trained model's output. Others are ignored, as some name files to open.
_ARCHITECTURE = (
    *(f"{side}_{setting}" for side in ("encoder", "decoder") for setting in _PER_SIDE),
    "activation_fn",
    "bert_as",
    "cross_self_attention",
    "decoder_input_dim",
    "decoder_output_dim",
    "layernorm_embedding",
    "max_source_positions",
    "max_target_positions",
    "no_cross_attention",
    "no_decoder_final_norm",
    "no_scale_embedding",
    "no_token_positional_embeddings",
    "share_all_embeddings",
    "share_decoder_input_output_embed",
)


def architecture_of(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in _ARCHITECTURE if settings.get(name) is not None}


def build_network(
    settings: Mapping[str, Any], weights: Mapping[str, Any], vocabulary: Vocabulary, where: object
) -> TransformerModel:
    source, target = dictionaries_of(vocabulary)
    dictionaries = SimpleNamespace(source_dictionary=source, target_dictionary=target)
    kind = BertTransformer if vocabulary.bert else TransformerModel
    try:
        model = kind.build_model(Namespace(**architecture_of(settings)), dictionaries)
    except (RuntimeError, TypeError, ValueError, AssertionError, ArithmeticError, AttributeError) as error:
        raise InputError(f"its architecture cannot be built: {error}", where) from error
    check_shapes(weights, model, where)
    for name, parameter in model.named_parameters():
        parameter.data.copy_(torch.as_tensor(weights[name]))
    return model.eval()


def check_settings(trained: Mapping[str, Any], asked: Mapping[str, Any], advice: str, where: object) -> None:
    """Refuse settings that differ from the checkpoint's even where shapes fit, such as the heads."""
    for name, value in architecture_of(trained).items():
        if not name.startswith("max_") and asked.get(name) not in (None, value):
            fault = f"was trained with --{name.replace('_', '-')} {value}, not {asked[name]}"
            raise InputError(f"{fault}; {advice}", where)
