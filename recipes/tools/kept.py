"""Rows from tables that earlier runs wrote, perhaps on another machine."""

import re
import sys
from pathlib import Path
from typing import Any

from table import NOT_RUN, header, settings

from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.manifest import read_json

_CELL = re.compile(rf"\d+\.\d( \(\d+\.\d to \d+\.\d\))?|{NOT_RUN}")
_SCORER_FLAG = re.compile("`--(official|amr-evaluation)`")


class _OtherSettingsError(InputError):
    pass


def keep_rows(folder: Path, layout: dict[str, Any], layout_folder: Path, results: dict[str, Any]) -> None:
    """Give each row of ``results`` that was not run the cells, commit and signatures that the folder has."""
    missing = {row["name"]: row for row in results["rows"] if row["measured"] == NOT_RUN}
    found = _shared_rows(folder, layout["shares"], layout_folder, results) if "shares" in layout else {}
    if (page := folder / f"{layout['name']}.md").exists():
        found |= _measured_rows(page, layout, results, set(missing))
    elif not found:
        print(f"no rows kept, as there is no {page}", file=sys.stderr)
    for name, row in missing.items():
        row |= found.get(name, {})


def _shared_rows(
    folder: Path, shares: dict[str, Any], layout_folder: Path, results: dict[str, Any]
) -> dict[str, dict[str, Any]]:
    """The rows whose models are those of another table, which lacks one of this table's corpora."""
    other = read_json(layout_folder / shares["layout"])
    if not (page := folder / f"{other['name']}.md").exists():
        return {}
    data = [part for part in results["data"].split("; ") if not part.startswith(f"{shares['own_corpus']} ")]
    try:
        found = _measured_rows(page, other, results | {"data": "; ".join(data)}, set(shares["rows"].values()))
    except _OtherSettingsError as error:
        print(f"no rows kept from {error}", file=sys.stderr)
        return {}
    return {name: found[theirs] for name, theirs in shares["rows"].items() if theirs in found}


def _measured_rows(
    page: Path, layout: dict[str, Any], results: dict[str, Any], wanted: set[str]
) -> dict[str, dict[str, Any]]:
    table, listed = _read(page)
    for name, value in settings(results).items():
        if (theirs := listed.get(name, ["missing"])) != [value]:
            message = f"its {name.lower()} is {' and '.join(theirs)}, and this run's is {value}"
            raise _OtherSettingsError(message, page)
    columns = layout["columns"]
    if not table or _without_scorers(table[0][1]) != _without_scorers(header(layout)):
        raise InputError(f"its columns are not {', '.join(header(layout))}", page)
    other_scorer = {key: NOT_RUN for key, title in columns.items() if title not in table[0][1]}
    for key in other_scorer:
        print(f"{page} used another scorer, so its rows get no figure for: {columns[key]}", file=sys.stderr)
    names = {row["label"]: name for name, row in layout["rows"].items()}
    signatures = [(title, span) for title in columns.values() for span in listed.get(title, [])]
    found = {}
    for where, (label, *cells) in table[2:]:
        if label not in names:
            raise InputError(f"the table has no row {label!r}", where)
        if set(cells[: len(columns)]) == {NOT_RUN} or names[label] not in wanted:
            continue
        if len(cells) + 1 != len(table[0][1]) or not all(map(_CELL.fullmatch, cells[: len(columns)])):
            raise InputError("this row does not hold a score for each column", where)
        kept = {"cells": dict(zip(columns, cells, strict=False)) | other_scorer, "signatures": signatures}
        found[names[label]] = {"kept": kept, "commit": cells[len(columns)]}
    return found


def _without_scorers(titles: list[str]) -> list[str]:
    return [_SCORER_FLAG.sub("", title) for title in titles]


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
