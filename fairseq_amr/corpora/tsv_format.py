"""Detect the header row of a TSV file, and the quotes that a spreadsheet added to its cells."""

import re
from collections.abc import Iterable

from fairseq_amr.errors import InputError

# Synonyms are grouped, because a row such as "English", "Englisch" is a pair and not a header.
_SYNONYMS = """
source src input quelle | target tgt trg output translation reference ref ziel übersetzung traduction
sentence sentences sent snt satz | text texts texte | original | language lang | column col
amr graph penman | tree parse | question | answer | a | b
en eng english englisch anglais inglés | de deu ger german deutsch allemand alemán
fr fra fre french français französisch francés | es spa spanish español spanisch espagnol
it ita italian italiano | pt por portuguese português | nl nld dutch nederlands | ru rus russian
zh zho cmn chinese | ja jpn japanese | ko kor korean | ar ara arabic | hi hin hindi | cs ces czech
pl pol polish | ro ron romanian | fi finnish | sv swe swedish | tr tur turkish | uk ukr ukrainian
el ell greek | he heb hebrew | hu hun hungarian | vi vietnamese | fa fas persian | indonesian | danish
"""
_MEANING = {word: group.split()[0] for group in re.split("[|\n]", _SYNONYMS) for word in group.split()}
# The region of a code such as en-US says nothing more.
_REGION = re.compile(r"(?<=\b[a-z]{2})[-_][A-Z]{2}\b")
_NAME = re.compile(r"[\w ()-]+")
_WORD = re.compile(r"[^\W\d_]+|\d")

_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def is_header(line: str, where: str) -> bool:
    """Return whether the first two cells are different column names, such as ``src_text`` or ``English``."""
    first, second, *_ = (_meanings(cell.strip(' #"')) for cell in f"{line}\t".split("\t"))
    if "target" in first and second & {"source", "sentence"} and "target" not in second:
        raise InputError("the header puts the target first; the sentence must be in column 1", where)
    return bool(first and second and first != second)


def _meanings(cell: str) -> set[str]:
    """Return the canonical forms of the cell's words, or nothing unless all are column names."""
    words = _WORD.findall(_REGION.sub("", cell).lower()) if _NAME.fullmatch(cell) else []
    if all(len(word) == 1 for word in words) or not all(w in _MEANING or w.isdigit() for w in words):
        return set()
    return {_MEANING.get(word, word) for word in words}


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
