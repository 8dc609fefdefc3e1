"""Labels as they are shown, and their sizes. No font is opened, so every machine gives the same picture."""

import unicodedata

from fairseq_amr.ucca.formats.xml_writer import NOT_IN_XML

FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
LABEL_SIZE = 14
SMALL_SIZE = 12
MAX_LABEL_CHARACTERS = 40


def printable(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)


def shortened(label: str) -> str:
    return label if len(label) <= MAX_LABEL_CHARACTERS else label[: MAX_LABEL_CHARACTERS - 1] + "…"


def width(label: str, size: int) -> float:
    return full_width(shortened(label), size)


def full_width(text: str, size: int) -> float:
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    """Estimate a character's width in ems, from Helvetica."""
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%…—≠":
        return 1
    if character in "fijlrtI.,:;!'\"()[]/\\|- ":
        return 0.33
    return 0.72 if character.isupper() or character == "&" else 0.58
