"""Write a recipe's results beside the published ones, as JSON and as Markdown."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fairseq_amr.files import open_output
from fairseq_amr.manifest import read_json

NOT_RUN = "not run"
NOT_APPLICABLE = "n/a"

_SIDES = ("precision", "recall")


def read_layout(path: Path, names: Iterable[str]) -> dict[str, Any]:
    """A layout that ``repeats`` another has a row for each name ROW-N: the Nth seed of the other's ROW."""
    layout: dict[str, Any] = read_json(path)
    if "repeats" in layout:
        repeated = read_json(path.with_name(layout["repeats"]))["rows"]
        layout["rows"] = {}
        for name in names:
            row, number = name.split("-")
            layout["rows"][name] = {"label": f"{repeated[row]['label']}, run {number}"}
    return layout


def collect(
    layout: dict[str, Any],
    trained: Mapping[str, Path],
    scores: Mapping[tuple[str, str], Path],
    precision: str | None = None,
) -> list[dict[str, Any]]:
    """A row counts as run once all of its scores are there. A column with no file named does not apply."""
    rows = []
    for name, row in layout["rows"].items():
        paths = {column: scores[name, column] for column in layout["columns"] if (name, column) in scores}
        result = {"name": name, **row, "measured": NOT_RUN}
        if paths and all(path.is_file() for path in [*paths.values(), trained[name] / "done"]):
            result["measured"] = {
                column: read_json(paths[column]) if column in paths else NOT_APPLICABLE
                for column in layout["columns"]
            }
            result["commit"] = (trained[name] / "done").read_text(encoding="utf-8").split()[1]
            if precision:
                result["precision"] = precision
        rows.append(result)
    return rows


def settings(results: dict[str, Any]) -> dict[str, str]:
    """Return the settings that all rows of a table share, as the page words it."""
    return {"Scale": results["scale"], "Data": code_span(results["data"]), "Seed": str(results["seed"])}


def markdown(layout: dict[str, Any], results: dict[str, Any]) -> str:
    table = []
    signatures: list[tuple[str, str]] = []
    for row in results["rows"]:
        cells = dict.fromkeys(layout["columns"], NOT_RUN)
        for key, title in layout["columns"].items():
            own = row["measured"] != NOT_RUN and row["measured"].get(key)
            # A cell may hold words in place of a figure.
            if isinstance(own, str):
                cells[key] = own
            elif own:
                # A column that is named after a metric shows that one.
                score = own.get(key) or own.get("bleu") or own[row.get("metric", layout["metric"])]
                cells[key] = _cell(score, key)
                if key not in _SIDES:
                    signatures.append((title, code_span(score["signature"])))
        published = [str(row["published"])] if "published_column" in layout else []
        run = ", in ".join(row[key] for key in ("commit", "precision") if key in row)
        table.append([row["label"], *cells.values(), run, *published])
    lines = [f"# {layout['title']}", ""]
    if results["scale"] == "smoke":
        lines += ["A smoke run shows that the commands work. Its figures are not results.", ""]
    if "axes" in layout:
        lines += [f"![{layout['title']}]({layout['name']}.svg)", ""]
    published = [layout["published_column"]] if "published_column" in layout else []
    header = [layout.get("row_title", "Model"), *layout["columns"].values(), "Commit", *published]
    lines += markdown_table(header, table)
    measure = "F1" if "row_title" in layout else f"{layout['metric'].capitalize()} F1"
    lines += ["", f"{measure}, with its 95% bootstrap interval. {layout['note']}", ""]
    lines += [
        f"- {title}: {text}" for title, text in [*settings(results).items(), *dict.fromkeys(signatures)]
    ]
    return "\n".join(lines) + "\n"


def markdown_table(header: list[str], rows: list[list[str]]) -> list[str]:
    return [f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows]]


def write_results(folder: Path, name: str, results: dict[str, Any], page: str) -> None:
    for suffix, text in ("json", json.dumps(results, indent=1) + "\n"), ("md", page):
        with open_output(folder / f"{name}.{suffix}") as output:
            output.write(text)
    print("", page, sep="\n", end="")


def _cell(score: dict[str, Any], column: str) -> str:
    if column in _SIDES:
        return f"{100 * score[column]:.1f}"
    if "score" in score:
        return f"{score['score']:.1f}"
    low, high = score["interval"]
    return f"{100 * score['f1']:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def code_span(text: str) -> str:
    """Return a Markdown code span that ``text`` cannot end."""
    fence = "`" * (text.count("`") + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"
