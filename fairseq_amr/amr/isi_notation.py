"""ISI's alignment marks, such as the end of ``want-01~e.2``, which list tokens counted from 0."""

import re
from collections.abc import Iterable

# The fields in which JAMR and ISI's aligner refer to places in a graph.
ALIGNMENT_FIELDS = ("alignments", "node", "edge", "root")
# A longer span in another format is not made a mark, which would list each of its tokens.
MAX_SPAN = 100

_MARK = re.compile(r"~(?:[a-z]\.?)?([0-9]+(?:,[0-9]+)*)$")


def unaligned(label: str) -> str:
    return _MARK.sub("", label)


def marked_tokens(label: str) -> list[int]:
    mark = _MARK.search(label)
    # No sentence has a billion tokens, and int() refuses thousands of digits.
    return [int(index[:10]) for index in mark[1].split(",")] if mark else []


def tokens_in(spans: Iterable[range]) -> list[int]:
    return sorted({token for span in spans if len(span) <= MAX_SPAN for token in span})


def with_mark(label: str, tokens: Iterable[int]) -> str:
    return f"{label}~e.{indices}" if (indices := ",".join(map(str, tokens))) else label
