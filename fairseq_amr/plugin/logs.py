"""The statistics that fairseq sums over batches and workers."""

from dataclasses import asdict, fields
from typing import Any

from fairseq.logging import metrics

from fairseq_amr.scoring.counts import Counts

Log = dict[str, Any]
Sample = dict[str, Any]


def total(logs: list[Log], key: str) -> float:
    return float(sum(log.get(key, 0) for log in logs))


def counts_log(metric: str, counts: Counts) -> Log:
    """Return the counts as log entries. Their leading underscore stops fairseq from printing them."""
    return {f"_{metric}_{name}": count for name, count in asdict(counts).items()}


def log_f1(metric: str, logs: list[Log]) -> None:
    """Report the F1 of a whole split, in percent, from what ``counts_log`` gave for its batches."""
    keys = [f"_{metric}_{field.name}" for field in fields(Counts)]
    if any(keys[0] in log for log in logs):
        for key in keys:
            metrics.log_scalar(key, total(logs, key))
        metrics.log_derived(
            metric, lambda meters: round(100 * Counts(*(round(meters[k].sum) for k in keys)).f1, 2)
        )
