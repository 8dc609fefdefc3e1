"""Confidence intervals and significance for any micro-averaged F1, by resampling sentences (Koehn 2004)."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from fairseq_amr.scoring.counts import Counts

RESAMPLES = 10_000
SEED = 1
SIGNATURE = f"resamples:{RESAMPLES}|seed:{SEED}"

_DRAWS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Estimate:
    """Pooled counts, and the 95% interval of their F1."""

    counts: Counts
    interval: tuple[float, float]


@dataclass(frozen=True)
class Comparison:
    """Two systems on the same sentences. ``interval`` is the 95% interval of ``difference``."""

    a: Estimate
    b: Estimate
    interval: tuple[float, float]
    p_value: float

    @property
    def difference(self) -> float:
        return self.b.counts.f1 - self.a.counts.f1


def estimate(sentences: Sequence[Counts]) -> Estimate:
    return Estimate(sum(sentences, Counts()), _interval(_resampled_f1(sentences)))


def compare(a: Sequence[Counts], b: Sequence[Counts]) -> Comparison:
    """Run the two-sided paired bootstrap test.

    The p-value is the share of resamples whose difference lies at least as far from the observed one
    as that lies from 0.
    """
    if len(a) != len(b):
        raise ValueError(f"a paired test needs the same sentences, not {len(a)} and {len(b)}")
    f1_a, f1_b = _resampled_f1(a), _resampled_f1(b)
    estimate_a = Estimate(sum(a, Counts()), _interval(f1_a))
    estimate_b = Estimate(sum(b, Counts()), _interval(f1_b))
    observed = estimate_b.counts.f1 - estimate_a.counts.f1
    differences = (np.nan_to_num(f1_b) - np.nan_to_num(f1_a))[~(np.isnan(f1_a) & np.isnan(f1_b))]
    # The margin keeps rounding from deciding a tie.
    extreme = int(np.count_nonzero(np.abs(differences - observed) >= abs(observed) - 1e-12))
    p_value = (extreme + 1) / (len(differences) + 1)
    return Comparison(estimate_a, estimate_b, _interval(differences), p_value)


def _resampled_f1(sentences: Sequence[Counts]) -> NDArray[np.float64]:
    """Return the F1 of each resample, or NaN where it holds no items.

    The draws depend only on the number of sentences, which pairs two systems.
    """
    if not sentences:
        raise ValueError("there are no sentences to resample")
    matched, predicted, gold = np.array([astuple(counts) for counts in sentences]).T
    items = predicted + gold
    # Unlike Generator, RandomState promises the same numbers in every NumPy release.
    random = np.random.RandomState(SEED)
    step = max(_DRAWS_AT_ONCE // len(sentences), 1)
    scores = []
    for done in range(0, RESAMPLES, step):
        drawn = random.randint(len(sentences), size=(min(step, RESAMPLES - done), len(sentences)))
        with np.errstate(invalid="ignore"):
            scores.append(2 * matched[drawn].sum(axis=1) / items[drawn].sum(axis=1))
    return np.concatenate(scores)


def _interval(samples: NDArray[np.float64]) -> tuple[float, float]:
    defined = samples[~np.isnan(samples)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (0, 0)
    return float(low), float(high)
