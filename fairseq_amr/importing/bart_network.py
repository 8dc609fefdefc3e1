"""A Hugging Face BART's settings and weights, as those of fairseq's Transformer."""

import pickle
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_amr.errors import InputError

EMBEDDINGS = "encoder.embed_tokens.weight"

_ACTIVATIONS = {"relu": "relu", "gelu": "gelu", "gelu_new": "gelu_accurate", "gelu_fast": "gelu_accurate"}
_TIED = "shared.weight", EMBEDDINGS, "decoder.embed_tokens.weight", "lm_head.weight"


def bart_architecture(config: Mapping[str, Any], where: str) -> dict[str, Any]:
    if config["model_type"] != "bart":
        raise InputError(f"is a model of the type {config['model_type']}, not bart", where)
    if config["activation_function"] not in _ACTIVATIONS:
        raise InputError(f"fairseq lacks its activation function, {config['activation_function']}", where)
    settings = {
        "activation_fn": _ACTIVATIONS[config["activation_function"]],
        "decoder_input_dim": config["d_model"],
        "decoder_output_dim": config["d_model"],
        "layernorm_embedding": True,
        "max_source_positions": config["max_position_embeddings"],
        "max_target_positions": config["max_position_embeddings"],
        "no_scale_embedding": not config.get("scale_embedding"),
        "share_all_embeddings": True,
    }
    for side in "encoder", "decoder":
        settings |= {
            f"{side}_embed_dim": config["d_model"],
            f"{side}_ffn_embed_dim": config[f"{side}_ffn_dim"],
            f"{side}_layers": config[f"{side}_layers"],
            f"{side}_attention_heads": config[f"{side}_attention_heads"],
            f"{side}_normalize_before": False,
            f"{side}_learned_pos": True,
        }
    return settings


def read_tensors(files: Iterable[Path], where: str) -> dict[str, Any]:
    import safetensors.torch
    import torch

    tensors: dict[str, Any] = {}
    for file in files:
        try:
            if file.suffix == ".safetensors":
                stored = safetensors.torch.load_file(file)
            else:
                stored = torch.load(file, map_location="cpu", weights_only=True)
            tensors |= {str(name): tensor.detach() for name, tensor in stored.items()}
        except pickle.UnpicklingError as error:
            raise InputError(f"its {file.name} is not plain weights, and no code is run", where) from error
        except Exception as error:  # A damaged file can raise anything.
            raise InputError(f"its {file.name} is damaged or cut short", where) from error
    return tensors


def fairseq_weights(tensors: Mapping[str, Any], where: str) -> dict[str, np.ndarray]:
    """Convert a state dict, which still has fairseq's names because BART was written in fairseq."""
    weights = {name.removeprefix("model."): tensor.float().numpy() for name, tensor in tensors.items()}
    if not all(np.isfinite(weight).all() for weight in weights.values()):
        raise InputError("some of its weights are not finite numbers", where)
    if np.any(weights.pop("final_logits_bias", 0)):
        raise InputError("its output layer has a bias, which fairseq's Transformer lacks", where)
    # A file has tied weights under any or all of their names.
    tables = [weights.pop(name) for name in _TIED if name in weights]
    if not tables or tables[0].ndim != 2:
        raise InputError("lacks the weights shared.weight", where)
    if not all(np.array_equal(table, tables[0]) for table in tables[1:]):
        raise InputError("its output layer is not its embedding table, as BART's own is", where)
    return {name: w for name, w in weights.items() if not name.endswith(".version")} | {EMBEDDINGS: tables[0]}
