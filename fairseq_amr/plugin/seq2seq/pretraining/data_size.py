"""Training on part of a task's pairs (Xu et al. 2020, section 5.2)."""

import math

import numpy as np

from fairseq_amr.errors import InputError


def fractions_named(text: str) -> dict[str, float]:
    """``mt=0.2,silver=0.5`` as a table."""
    fractions = {}
    for item in filter(str.strip, text.split(",")):
        name, _, number = item.partition("=")
        try:
            fraction = float(number)
        except ValueError:
            fraction = math.nan
        if not 0 < fraction <= 1:
            raise InputError(f"--fractions takes TASK=F, with F above 0 and at most 1, not {item.strip()!r}")
        fractions[name.strip().lower()] = fraction
    return fractions


def chosen_rows(size: int, most: int, fraction: float) -> np.ndarray:
    """A random choice that is the same for every seed. A larger one holds each smaller one."""
    count = max(1, round(min(size, most or size) * fraction))
    return np.arange(size) if count == size else np.sort(np.random.default_rng(0).permutation(size)[:count])
