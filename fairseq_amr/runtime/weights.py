"""A model folder's weights, as float32, as int8, or rounded more coarsely and compressed."""

import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
import safetensors.numpy

from fairseq_amr.errors import InputError

WEIGHTS_FILE = "weights.safetensors"

Precision = Literal["float32", "int8", "compressed"]

_STEP = ".step"
# A step of a fifth of a row's standard deviation leaves about 4.4 bits to a weight.
_STEPS_PER_DEVIATION = 5


def write_weights(weights: Mapping[str, Any], folder: Path, precision: Precision) -> None:
    """Write the weights. Except in float32, each row of a matrix is quantised with its own step."""
    stored = {name: np.ascontiguousarray(weight) for name, weight in weights.items()}
    for name in [name for name, array in stored.items() if precision != "float32" and array.ndim > 1]:
        is_compressed = precision == "compressed" and stored[name].ndim == 2
        step = np.abs(stored[name]).max(-1, keepdims=True) / 127
        if is_compressed:
            step = np.maximum(step, stored[name].std(-1, keepdims=True) / _STEPS_PER_DEVIATION)
        multiples = np.rint(stored[name] / np.where(step, step, 1)).astype(np.int8)
        stored[name], stored[name + _STEP] = _deflated(multiples) if is_compressed else multiples, step
    (folder / WEIGHTS_FILE).write_bytes(safetensors.numpy.save(stored, {"crc32": _checksum(stored)}))


def read_weights(folder: Path) -> Mapping[str, np.ndarray]:
    path = folder / WEIGHTS_FILE
    try:
        with safetensors.safe_open(path, "numpy") as file:
            stored = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            written = (file.metadata() or {}).get("crc32")
        if written and written != _checksum(stored):
            raise InputError("is damaged: its weights do not match their checksum", path)
        if not all(np.isfinite(array).all() for array in stored.values() if array.dtype.kind == "f"):
            raise InputError("is damaged: some weights are not finite numbers", path)
        return _Weights(stored)
    except (OSError, safetensors.SafetensorError, zlib.error, KeyError, TypeError, ValueError) as error:
        raise InputError("is missing or damaged", path) from error


class _Weights(Mapping[str, np.ndarray]):
    """Weights that are dequantised only when they are read, which saves memory in loading."""

    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        rounded = [name for name, array in stored.items() if array.dtype in (np.int8, np.uint8)]
        self._steps = {name: stored.pop(name + _STEP) for name in rounded}
        self._stored = stored
        for name, step in self._steps.items():
            if stored[name].dtype == np.uint8:
                stored[name] = _inflated(stored[name]).reshape(step.size, -1)
            if step.shape != (*stored[name].shape[:-1], 1):
                raise ValueError(f"{name} lacks a step for each row")

    def __getitem__(self, name: str) -> np.ndarray:
        return self._stored[name] * self._steps[name] if name in self._steps else self._stored[name]

    def __contains__(self, name: object) -> bool:
        return name in self._stored

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)


def _deflated(multiples: np.ndarray) -> np.ndarray:
    """Compress by Huffman coding alone, since weights have no repeats for zlib to find."""
    compressor = zlib.compressobj(memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    return np.frombuffer(compressor.compress(multiples.data) + compressor.flush(), np.uint8)


def _inflated(deflated: np.ndarray) -> np.ndarray:
    """Decompress to at most 8 times the size, which is all that Huffman coding can give."""
    decompressor = zlib.decompressobj()
    multiples = decompressor.decompress(deflated.data, 8 * deflated.size + 1)
    if not decompressor.eof:
        raise ValueError("a matrix is cut off")
    return np.frombuffer(multiples, np.int8)


def _checksum(weights: Mapping[str, np.ndarray]) -> str:
    checksum = 0
    for name in sorted(weights):
        checksum = zlib.crc32(weights[name].data, checksum)
    return f"{checksum:08x}"


def shape_error(name: str, where: object) -> InputError:
    fault = f"its weights do not fit the architecture, at {name}; use the one it was trained with"
    return InputError(fault, where)


def check_shapes(weights: Mapping[str, Any], model: Any, where: object) -> None:
    """Refuse weights that do not fit the model. A shared parameter needs only one of its names."""
    mismatched = sorted(weights.keys() - model.state_dict().keys())
    mismatched += [n for n, p in model.named_parameters() if n not in weights or weights[n].shape != p.shape]
    if mismatched:
        raise shape_error(mismatched[0], where)
