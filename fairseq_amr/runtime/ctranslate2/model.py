"""Write a fairseq Transformer's weights as the bytes of CTranslate2's ``model.bin``.

CTranslate2's converters and its ``specs`` both import torch, which takes longer than parsing a page. Its
releases read the files of all earlier ones, so this writes one fixed version of the format.
"""

import struct
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from fairseq_amr.errors import InputError
from fairseq_amr.runtime.weights import shape_error
from fairseq_amr.text.subwords import PAD

_BINARY_VERSION, _SPEC_REVISION = 6, 7
_TYPES = ("float32", "int8", "int16")
_ACTIVATIONS = {"relu": 0, "gelu_accurate": 1, "gelu_fast": 1, "gelu": 3}
_INEXPRESSIBLE = ("bert_as", "cross_self_attention", "no_cross_attention", "no_token_positional_embeddings")
_MAX_POSITIONS = 100_000

_Variables = Iterator[tuple[str, Any]]


def unsupported_feature(architecture: Mapping[str, Any]) -> str | None:
    """Name a feature of this model that CTranslate2 cannot express, or return None."""
    for name in _INEXPRESSIBLE:
        if architecture.get(name):
            return f"--{name.replace('_', '-')}"
    if str(architecture.get("activation_fn")) not in _ACTIVATIONS:
        return "this --activation-fn"
    names = ("encoder_embed", "decoder_embed", "decoder_input", "decoder_output")
    first, *others = (architecture.get(f"{name}_dim") for name in names)
    return "layers of several widths" if any(width != first for width in others) else None


def model_file(
    architecture: Mapping[str, Any],
    weights: Mapping[str, np.ndarray],
    vocabulary_size: int,
    int8: bool,
    where: object,
) -> bytes:
    exact = _variables(architecture, weights, vocabulary_size, where)
    variables = list(_rounded(exact) if int8 else exact)
    parts: list[bytes | memoryview] = [struct.pack("I", _BINARY_VERSION), _string("TransformerSpec")]
    parts.append(struct.pack("II", _SPEC_REVISION, len(variables)))
    for name, array in variables:
        shape, type = struct.pack(f"{array.ndim}I", *array.shape), _TYPES.index(array.dtype.name)
        parts += _string(name), bytes([array.ndim]), shape, struct.pack("=BI", type, array.nbytes)
        parts.append(np.ascontiguousarray(array).data)
    return b"".join([*parts, struct.pack("I", 0)])


def check_layout(
    architecture: Mapping[str, Any], weights: Mapping[str, np.ndarray], vocabulary_size: int, where: object
) -> None:
    """Refuse weights that are not exactly those of the architecture."""
    for _ in _variables(architecture, weights, vocabulary_size, where):
        pass


def _variables(
    architecture: Mapping[str, Any], weights: Mapping[str, np.ndarray], vocabulary_size: int, where: object
) -> _Variables:
    try:
        yield from _Layout(architecture, weights, vocabulary_size, where).variables()
    except (KeyError, TypeError, ValueError, ArithmeticError) as error:
        raise InputError(f"its architecture cannot be built: {error}", where) from error


def _rounded(variables: _Variables) -> _Variables:
    """Round the matrices to int8, scaled so that two neighbouring weights also sum to at most 128.

    A CPU without VNNI adds such a pair, times activations of up to 255, in 16 bits. CTranslate2's own
    rounding overflows there and changes graphs. Embeddings are only looked up, so they are left to it.
    """
    for name, array in variables:
        if name.endswith("/weight") and "/embeddings" not in name:
            scale = 127 / np.maximum(_largest(array), _largest(array[:, 1:] + array[:, :-1]))
            yield name, np.rint(array * scale[:, None]).astype(np.int8)
            yield f"{name}_scale", scale
        else:
            yield name, array


def _largest(matrix: np.ndarray) -> np.ndarray:
    """Find the largest magnitude in each row, without copying the matrix."""
    least = np.finfo(np.float32).eps
    return np.maximum(matrix.max(1, initial=least), -matrix.min(1, initial=least))


def _string(text: str) -> bytes:
    return struct.pack("H", len(text) + 1) + text.encode() + b"\0"


class _Layout:
    """Give fairseq's weights CTranslate2's names, and check every shape, because CTranslate2 does not."""

    def __init__(
        self, settings: Mapping[str, Any], weights: Mapping[str, np.ndarray], tokens: int, where: object
    ) -> None:
        self._settings, self._weights, self._tokens, self._where = settings, weights, tokens, where
        self._width: int = settings["encoder_embed_dim"]
        self._unused = {name for name in weights if not name.endswith((".version", "._float_tensor"))}

    def variables(self) -> _Variables:
        settings = self._settings
        source = target = output = self._take("encoder.embed_tokens.weight", self._tokens, self._width)
        if not settings["share_all_embeddings"]:
            target = output = self._take("decoder.embed_tokens.weight", *source.shape)
            if not settings["share_decoder_input_output_embed"]:
                output = self._take("decoder.output_projection.weight", *source.shape)
        yield "encoder/embeddings_0/weight", source
        yield "decoder/embeddings/weight", target
        yield "decoder/projection/weight", output
        yield from self._side("encoder", settings["max_source_positions"])
        yield from self._side("decoder", settings["max_target_positions"])
        # A checkpoint repeats the shared embeddings under these names.
        if extra := self._unused - {"decoder.embed_tokens.weight", "decoder.output_projection.weight"}:
            raise shape_error(min(extra), self._where)

    def _side(self, side: str, positions: int) -> _Variables:
        settings = self._settings
        heads, normalizes_first = settings[f"{side}_attention_heads"], settings[f"{side}_normalize_before"]
        if (
            heads not in range(1, self._width + 1)
            or self._width % heads
            or not 1 < positions <= _MAX_POSITIONS
        ):
            raise ValueError(f"the {side} cannot have {heads} heads and {positions} positions")
        yield f"{side}/num_heads", np.int16(heads)
        yield f"{side}/pre_norm", np.int8(normalizes_first)
        yield f"{side}/activation", np.int8(_ACTIVATIONS[settings["activation_fn"]])
        yield f"{side}/scale_embeddings", np.int8(not settings["no_scale_embedding"])
        yield f"{side}/position_encodings/encodings", self._positions(side, positions)
        if settings["layernorm_embedding"]:
            yield from self._norm(f"{side}/layernorm_embedding", f"{side}.layernorm_embedding")
        if normalizes_first and not settings.get(f"no_{side}_final_norm"):
            yield from self._norm(f"{side}/layer_norm", f"{side}.layer_norm")
        for number in range(settings[f"{side}_layers"]):
            yield from self._layer(side, f"{side}/layer_{number}", f"{side}.layers.{number}")

    def _layer(self, side: str, theirs: str, ours: str) -> _Variables:
        width, inner = self._width, self._settings[f"{side}_ffn_embed_dim"]
        blocks = [("self_attention", "self_attn", ["q k v", "out"])]
        if side == "decoder":
            blocks.append(("attention", "encoder_attn", ["q", "k v", "out"]))
        for block, module, groups in blocks:
            yield from self._norm(f"{theirs}/{block}/layer_norm", f"{ours}.{module}_layer_norm")
            for number, group in enumerate(groups):
                fused = [f"{ours}.{module}.{name}_proj" for name in group.split()]
                yield from self._linear(f"{theirs}/{block}/linear_{number}", fused, width, width)
        yield from self._norm(f"{theirs}/ffn/layer_norm", f"{ours}.final_layer_norm")
        yield from self._linear(f"{theirs}/ffn/linear_0", [f"{ours}.fc1"], inner, width)
        yield from self._linear(f"{theirs}/ffn/linear_1", [f"{ours}.fc2"], width, inner)

    def _linear(self, theirs: str, fused: list[str], rows: int, columns: int) -> _Variables:
        yield f"{theirs}/weight", np.concatenate([self._take(f"{n}.weight", rows, columns) for n in fused])
        yield f"{theirs}/bias", np.concatenate([self._take(f"{name}.bias", rows) for name in fused])

    def _norm(self, theirs: str, ours: str) -> _Variables:
        yield f"{theirs}/gamma", self._take(f"{ours}.weight", self._width)
        yield f"{theirs}/beta", self._take(f"{ours}.bias", self._width)

    def _positions(self, side: str, count: int) -> np.ndarray:
        """Return the position embeddings. fairseq numbers the first position one above the padding id."""
        first, half = PAD + 1, self._width // 2
        if self._settings[f"{side}_learned_pos"]:
            return self._take(f"{side}.embed_positions.weight", first + count, self._width)[first:]
        angles = np.outer(np.arange(first, first + count), 10_000 ** (-np.arange(half) / (half - 1)))
        return np.hstack(
            [np.sin(angles), np.cos(angles), np.zeros((count, self._width % 2))], dtype=np.float32
        )

    def _take(self, name: str, *shape: int) -> np.ndarray:
        if (weight := self._weights.get(name)) is None or weight.shape != shape:
            raise shape_error(name, self._where)
        self._unused.discard(name)
        return weight.astype(np.float32, copy=False)
