"""Draw a recipe's rows as curves."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from table import NOT_RUN

from fairseq_amr.files import open_output

_MARKERS = "os^D"


def write_plot(layout: dict[str, Any], rows: list[dict[str, Any]], path: Path) -> None:
    """Each row that was run is a point on its ``curve``, with its interval as a band."""
    curves = defaultdict(list)
    for row in rows:
        if row["measured"] != NOT_RUN:
            score = row["measured"]["test"][layout["metric"]]
            curves[row["curve"]].append((row["x"], *(100 * y for y in (score["f1"], *score["interval"]))))
    figure = Figure((6, 4), layout="constrained")
    axes = figure.add_subplot(**layout["axes"], xticks=sorted({row["x"] for row in rows}))
    for number, (name, points) in enumerate(curves.items()):
        x, y, low, high = zip(*points, strict=True)
        (line,) = axes.plot(x, y, marker=_MARKERS[number % len(_MARKERS)], label=name)
        axes.fill_between(x, low, high, color=line.get_color(), alpha=0.1, linewidth=0)
    axes.legend()
    # Without a fixed salt and date, equal figures would give different files.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), open_output(path) as output:
        figure.savefig(output, format="svg", metadata={"Date": None, "Creator": None})
