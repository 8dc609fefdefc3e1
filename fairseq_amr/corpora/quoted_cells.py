"""Tell the quotes that a spreadsheet added to TSV cells from those that belong to the text."""

import re
from collections.abc import Iterable

_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def is_quoted(cell: str) -> bool:
    return bool(_QUOTED.fullmatch(cell))


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if is_quoted(cell) else cell


def has_added_quotes(lines: Iterable[str]) -> bool:
    """Return whether the quotes follow a spreadsheet's rules throughout, which those of plain text do not.

    A spreadsheet quotes each cell that holds a quote, which it doubles. It may also quote all text, or all
    cells with a comma.
    """
    any_quoted = doubled = False
    all_text = just_commas = True
    for cell in (cell.strip() for line in lines if "\t" in line for cell in line.split("\t")):
        quoted = '"' in cell
        if quoted and not is_quoted(cell):
            return False
        any_quoted |= quoted
        doubled |= '"' in cell[1:-1]
        all_text = all_text and (quoted or not any(map(str.isalpha, cell)))
        just_commas = just_commas and quoted == ("," in cell)
    return any_quoted and (doubled or all_text or just_commas)
