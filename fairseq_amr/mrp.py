"""What AMR and UCCA share of MRP, the format that has one graph as JSON on each line."""

import json
import re
from collections.abc import Iterable
from typing import Any

from fairseq_amr.errors import InputError

Record = dict[str, Any]

# mtool skips a graph without a date. A fixed one keeps the output the same from day to day.
TIME = "1970-01-01"
HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
# What JSON of the wrong shape raises when it is read as a graph.
WRONG_SHAPE = KeyError, TypeError, ValueError, AttributeError, OverflowError

_OPENING_ID = re.compile(r'\s*\{\s*"id"\s*:\s*"([^"\\]*)"')
_EVENTS = re.compile(r'"events"\s*:\s*\[')
_FRAMEWORK = re.compile(r'"framework"\s*:\s*"(\w+)"')


def is_record(line: str) -> bool:
    """Return whether the line is more than a comment or white space."""
    return line.lstrip()[:1] not in ("", "#")


def record_of(line: str) -> Record:
    """Decode a line, or raise a ValueError that says what is wrong with it."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"malformed JSON ({error}); MRP has one graph on each line") from error
    if not isinstance(record, dict):
        raise ValueError("this is not an MRP graph, which is a JSON object")
    return record


def line_of(record: Record) -> str:
    text = json.dumps(record, ensure_ascii=False)
    # Other readers would end the line at these.
    return re.sub("[\x85\u2028\u2029]", lambda character: json.dumps(character[0])[1:-1], text) + "\n"


def opening_id(line: str) -> str | None:
    """Return the id of a line that cannot be decoded, if it comes first."""
    return match[1] if (match := _OPENING_ID.match(line)) else None


def framework_of(lines: Iterable[str]) -> str | None:
    """Return the first framework that the lines state, even if its line is cut off."""
    matches = map(_FRAMEWORK.search, filter(is_record, lines))
    return next((match[1].lower() for match in matches if match), None)


def check_not_events(line: str, where: str) -> None:
    """Refuse what ``parse -o FILE.jsonl`` writes, which has a name and a look that MRP may have too."""
    if _EVENTS.search(line) and not _FRAMEWORK.search(line):
        raise InputError("this holds events, not MRP; parse again with -o FILE.mrp", where)


def shape_fault(error: Exception) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)
