"""Rows from a table that an earlier run wrote, perhaps on another machine."""

import re
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.report.table import NOT_RUN, header, settings

_CELL = re.compile(r"\d+\.\d( \(\d+\.\d to \d+\.\d\))?")


def keep_rows(page: Path, layout: dict[str, Any], results: dict[str, Any]) -> None:
    """Give each row of ``results`` that was not run the page's cells, commit and signatures."""
    table, listed = _read(page)
    for name, value in settings(results).items():
        if (theirs := listed.get(name, ["missing"])) != [value]:
            raise InputError(f"its {name.lower()} is {' and '.join(theirs)}, and this run's is {value}", page)
    columns = layout["columns"]
    if not table or table[0][1] != header(layout):
        raise InputError(f"its columns are not {', '.join(header(layout))}", page)
    rows = {row["label"]: row for row in results["rows"]}
    signatures = [(title, span) for title in columns.values() for span in listed.get(title, [])]
    for where, (label, *cells) in table[2:]:
        if label not in rows:
            raise InputError(f"the table has no row {label!r}", where)
        if set(cells[: len(columns)]) == {NOT_RUN} or rows[label]["measured"] != NOT_RUN:
            continue
        if len(cells) + 1 != len(table[0][1]) or not all(map(_CELL.fullmatch, cells[: len(columns)])):
            raise InputError("this row does not hold a score for each column", where)
        rows[label]["kept"] = {"cells": dict(zip(columns, cells, strict=False)), "signatures": signatures}
        rows[label]["commit"] = cells[len(columns)]


def _read(page: Path) -> tuple[list[tuple[str, list[str]]], dict[str, list[str]]]:
    """The table's rows, each with its place, and the list below it."""
    table, listed = [], dict[str, list[str]]()
    for where, text in read_lines(page):
        line = " ".join(text.split())
        if line.startswith("|"):
            table.append((where, [cell.strip() for cell in line.strip("|").split("|")]))
        elif line.startswith("- "):
            name, _, value = line[2:].partition(": ")
            listed.setdefault(name, []).append(value)
    return table, listed
