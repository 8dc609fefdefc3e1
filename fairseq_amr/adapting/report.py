"""Say in plain words whether adapting helped."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any


def report(comparisons: Mapping[str, Mapping[str, Any]], model: str, output: Path, is_averaged: bool) -> str:
    """``comparisons`` has the JSON of ``compare`` for dev, and then for test if it was scored."""
    lines = ["", *(_line(split, comparison) for split, comparison in comparisons.items()), ""]
    split, last = list(comparisons.items())[-1]
    low, high = last["interval"]
    if comparisons["dev"]["difference"] <= 0:
        verdict = (
            f"The original is as good: adapting gained nothing on dev, so {output} is a copy of {model}."
        )
    elif low > 0:
        verdict = f"The adapted model is better than {model}. It is in {output}."
    elif high < 0:
        verdict = f"The adapted model, in {output}, is better on dev but worse on test. Keep using {model}."
    else:
        verdict = (
            f"The original is as good, as far as the {split} graphs can show: the interval includes 0. "
            f"The adapted model is in {output}; more graphs, given with --test, could tell them apart."
        )
    if is_averaged:
        lines.append(f"The tuned weights are averaged with those of {model}, so that less is forgotten.")
    return "\n".join([*lines, verdict])


def _line(split: str, comparison: Mapping[str, Any]) -> str:
    before, after = (100 * comparison[side]["f1"] for side in "ab")
    low, high = (100 * end for end in comparison["interval"])
    return (
        f"Smatch on {split}: {before:.1f} before and {after:.1f} after, a change of {after - before:+.1f} "
        f"(95% interval {low:.1f} to {high:.1f}, p = {comparison['p_value']:.3f})"
    )
