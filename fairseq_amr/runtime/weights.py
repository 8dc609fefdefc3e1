"""A model folder's weights, as float32 or int8."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from fairseq_amr.errors import InputError

WEIGHTS_FILE = "weights.safetensors"

_STEP = ".step"


def write_weights(weights: Mapping[str, Any], folder: Path, int8: bool) -> None:
    """With ``int8``, each row of a matrix is stored as whole multiples of its own step."""
    stored = {name: np.ascontiguousarray(weight) for name, weight in weights.items()}
    for name in [name for name, array in stored.items() if int8 and array.ndim > 1]:
        step = np.abs(stored[name]).max(-1, keepdims=True) / 127
        stored[name] = np.rint(stored[name] / np.where(step, step, 1)).astype(np.int8)
        stored[name + _STEP] = step
    (folder / WEIGHTS_FILE).write_bytes(safetensors.numpy.save(stored, {"crc32": _checksum(stored)}))


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    try:
        with safetensors.safe_open(folder / WEIGHTS_FILE, "numpy") as file:
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            written = (file.metadata() or {}).get("crc32")
        if written and written != _checksum(weights):
            raise InputError("is damaged: its weights do not match their checksum", folder / WEIGHTS_FILE)
        for name in [name for name, array in weights.items() if array.dtype == np.int8]:
            weights[name] = weights[name] * weights.pop(name + _STEP)
    except (OSError, safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError("is missing or damaged", folder / WEIGHTS_FILE) from error
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise InputError("is damaged: some weights are not finite numbers", folder / WEIGHTS_FILE)
    return weights


def _checksum(weights: Mapping[str, np.ndarray]) -> str:
    checksum = 0
    for name in sorted(weights):
        checksum = zlib.crc32(weights[name].data, checksum)
    return f"{checksum:08x}"


def misfit(name: str, where: object) -> InputError:
    fault = f"its weights do not fit the architecture, at {name}; use the one it was trained with"
    return InputError(fault, where)
