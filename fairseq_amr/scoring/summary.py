"""Scores and comparisons as JSON and as tables for reading."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from fairseq_amr.scoring.bootstrap import Comparison, Estimate
from fairseq_amr.scoring.counts import Counts

# Shown for a metric that has no items in either file, where 0 would read as a bad score.
_NOTHING = "-"


def scores_json(scores: Mapping[str, Estimate], signature: str) -> str:
    return _json({metric: {**_fields(score), "signature": signature} for metric, score in scores.items()})


def comparisons_json(comparisons: Mapping[str, Comparison], signature: str) -> str:
    return _json(
        {
            metric: {
                "a": _fields(comparison.a),
                "b": _fields(comparison.b),
                "difference": comparison.difference,
                "interval": comparison.interval,
                "p_value": comparison.p_value,
                "signature": signature,
            }
            for metric, comparison in comparisons.items()
        }
    )


def scores_table(scores: Mapping[str, Estimate], signature: str) -> str:
    rows = [["metric", "precision", "recall", "F1", "95% interval", "matched", "predicted", "gold"]]
    for metric, score in scores.items():
        counts = score.counts
        figures = [*map(_percent, (counts.precision, counts.recall, counts.f1)), _range(score.interval)]
        if _is_empty(score):
            figures = [_NOTHING] * len(figures)
        rows.append([metric, *figures, *map(str, (counts.matched, counts.predicted, counts.gold))])
    return _table(rows, signature)


def comparisons_table(comparisons: Mapping[str, Comparison], signature: str) -> str:
    rows = [["metric", "F1 of A", "F1 of B", "B - A", "95% interval", "p"]]
    for metric, comparison in comparisons.items():
        figures = [
            _percent(comparison.a.counts.f1),
            _percent(comparison.b.counts.f1),
            f"{100 * comparison.difference:+.2f}",
            _range(comparison.interval),
            f"{comparison.p_value:.4f}",
        ]
        if _is_empty(comparison.a) and _is_empty(comparison.b):
            figures = [_NOTHING] * len(figures)
        rows.append([metric, *figures])
    return _table(rows, signature)


def count_fields(counts: Counts) -> dict[str, object]:
    return {**asdict(counts), "precision": counts.precision, "recall": counts.recall, "f1": counts.f1}


def _fields(score: Estimate) -> dict[str, object]:
    return {**count_fields(score.counts), "interval": score.interval}


def _json(results: Mapping[str, object]) -> str:
    return json.dumps(results, indent=2) + "\n"


def _is_empty(score: Estimate) -> bool:
    return not score.counts.predicted and not score.counts.gold


def _percent(ratio: float) -> str:
    return f"{100 * ratio:.2f}"


def _range(interval: tuple[float, float]) -> str:
    return " to ".join(map(_percent, interval))


def _table(rows: Sequence[Sequence[str]], signature: str) -> str:
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(name_width), *map(str.rjust, cells, widths)]) for name, *cells in rows]
    return "\n".join([*lines, "", f"signature: {signature}", ""])
