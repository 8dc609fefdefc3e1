"""Take rows from the JSON results that earlier runs wrote, perhaps on another machine."""

import sys
from pathlib import Path
from typing import Any

from table import NOT_RUN, markdown, settings

from fairseq_amr.errors import InputError
from fairseq_amr.manifest import read_json

_KEPT = "measured", "commit", "precision"


class _OtherSettingsError(InputError):
    pass


def keep_rows(folder: Path, layout: dict[str, Any], layout_folder: Path, results: dict[str, Any]) -> None:
    """Give each row of ``results`` that was not run the scores and commit that the folder has for it."""
    found = _shared_rows(folder, layout["shares"], layout_folder, results) if "shares" in layout else {}
    if (path := folder / f"{layout['name']}.json").exists():
        found |= _measured_rows(path, layout, results)
    elif not found:
        print(f"no rows kept, as there is no {path}", file=sys.stderr)
    kept = [row for row in results["rows"] if row["measured"] == NOT_RUN and row["name"] in found]
    for row in kept:
        row |= found[row["name"]]
    for key, title in layout["columns"].items():
        if any(key not in row["measured"] for row in kept):
            print(
                f"{folder} used another scorer or test set, so it has no figure for: {title}", file=sys.stderr
            )


def _shared_rows(
    folder: Path, shares: dict[str, Any], layout_folder: Path, results: dict[str, Any]
) -> dict[str, dict[str, Any]]:
    """Return the rows whose models are those of another table, which lacks one of this table's corpora."""
    other = read_json(layout_folder / shares["layout"])
    if not (path := folder / f"{other['name']}.json").exists():
        return {}
    data = [part for part in results["data"].split("; ") if not part.startswith(f"{shares['own_corpus']} ")]
    try:
        found = _measured_rows(path, other, results | {"data": "; ".join(data)})
    except _OtherSettingsError as error:
        print(f"no rows kept from {error}", file=sys.stderr)
        return {}
    return {name: found[theirs] for name, theirs in shares["rows"].items() if theirs in found}


def _measured_rows(path: Path, layout: dict[str, Any], results: dict[str, Any]) -> dict[str, dict[str, Any]]:
    earlier, found = read_json(path), {}
    try:
        for name, value in settings(results).items():
            if (theirs := settings(earlier)[name]) != value:
                raise _OtherSettingsError(f"its {name.lower()} is {theirs}, and this run's is {value}", path)
        for row in earlier["rows"]:
            if row["name"] not in layout["rows"]:
                raise InputError(f"the table has no row {row['name']!r}", path)
            if "commit" in row:
                if not any(key in row["measured"] for key in layout["columns"]):
                    raise InputError(f"row {row['name']!r} holds no score for this table's columns", path)
                found[row["name"]] = {key: row[key] for key in _KEPT if key in row}
        markdown(layout, earlier)  # This reads every figure, so a damaged one is reported with its file.
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"is damaged ({type(error).__name__}: {error})", path) from error
    return found
