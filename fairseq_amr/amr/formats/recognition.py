"""Recognise the format of a file of graphs by its text, since such files have all kinds of names."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from fairseq_amr.amr.formats.umr import SENTENCE_START
from fairseq_amr.errors import InputError
from fairseq_amr.mrp import is_record

_MAX_HEADER_LINES = 1000
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*(?:"|$)|\s*\[\s*$')
_OTHER_FORMATS = {
    r"<\?xml|<root ": "XML",
    r"1(?:-[0-9]+)?(?:\t[^\t]*){9}": "CoNLL-U",
    r"\(\s*(?:(?:ROOT|TOP|S)\s*)?\([A-Z]+ \(": "bracketed trees",
    r"(?:<\w+>\s*)?\(\s*<p(?:ointer:)?[0-9]+>\s+[^\s/]": "linearised graphs, which `restore` makes PENMAN",
    r"句子编号\s": "the tuples of Chinese AMR (CAMR)",
}
# Brackets after each role hold its function word, as in :location(x2/在) (x3 / 家), or nothing.
_CHINESE_ROLE = re.compile(r":[\w-]+ \( (?:x[0-9][^()]{0,100})?\) \( x[0-9]")


def recognised(lines: Iterable[tuple[str, str]]) -> tuple[str, Iterator[tuple[str, str]]]:
    """Return penman, mrp or umr, and the lines. A well-known format that holds no AMR is refused by name."""
    lines, opening = iter(lines), []
    is_first, format = True, "penman"
    for where, line in islice(lines, _MAX_HEADER_LINES):
        opening.append((where, line))
        if SENTENCE_START.match(line):
            format = "umr"
        elif is_first and is_record(line):
            is_first, format = False, "mrp" if _JSON.match(line) else "penman"
            for pattern, name in _OTHER_FORMATS.items():
                if re.match(pattern, line.lstrip()):
                    raise _refusal(name, where)
        # UMR's editor writes lines of plain text above the first sentence.
        if format != "penman" or line.lstrip().startswith("("):
            break
    return format, chain(opening, lines)


def check_not_chinese_amr(lexemes: Iterable[str], where: str) -> None:
    if _CHINESE_ROLE.search(" ".join(lexemes)):
        raise _refusal("Chinese AMR (CAMR), whose roles have brackets", where)


def _refusal(name: str, where: str) -> InputError:
    return InputError(f"this looks like {name}; AMR graphs are read from PENMAN, MRP or UMR", where)
