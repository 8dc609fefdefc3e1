"""Find the numbers, months and times in a text, with the values that AMR gives them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from fairseq_amr.amr.numerals.clock_times import clock_times
from fairseq_amr.amr.numerals.compounds import compounds
from fairseq_amr.amr.numerals.words import SCALES, SHORT_SCALES, SMALL, Numeral, plain

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = _MONTH_NAMES.split()
_IMPLIED = {
    **dict.fromkeys(("once", "single"), "1"),
    **dict.fromkeys(("twice", "double", "doubled", "both", "couple", "pair", "dual", "twofold"), "2"),
    **dict.fromkeys(("thrice", "triple", "tripled", "triplicate", "threefold"), "3"),
    **{"half": "0.5", "quarter": "0.25", "last": "-1", "noon": "12:00", "midnight": "0:00"},
    **{"midday": "12:00", "nil": "0", "nought": "0", "fortnight": "2"},
    **{"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"},
}
MONTH_NUMBERS = {form: n for n, name in enumerate(MONTHS, 1) for form in (name, name[:3], name[:4])}

_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,9}(?![0-9])|[0-9]+)(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+"
_PART = re.compile(rf"{_DIGITS}|[^\W\d_]+")
_GROUP = re.compile("[0-9]+")
_JOINT = re.compile(r"[ @-]*")
_JOINT_OR_COMMA = re.compile(r"[ @,-]*")
_FOREIGN = re.compile(r"(?![0-9])\d|(?<=\d)[\uff0c\uff0e\uff1a\u066b\u066c](?=\d)")
_SEPARATORS = {"\uff0c": ",", "\uff0e": ".", "\uff1a": ":", "\u066b": ".", "\u066c": ","}
_ROMAN = re.compile("(?=..|[VX])M{0,2}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_ISO_DATE = re.compile(r"\b[0-9]{4}-(0[1-9]|1[0-2])-[0-3][0-9]\b")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)")
_TIME = re.compile(r"[0-9]{1,2}(?::[0-9]{2}){1,2}")


def value_of(spelling: str) -> str | None:
    """Normalise a number or time, so that 1250.5 and 1250.50 are equal. Return None for other text."""
    if _TIME.fullmatch(spelling):
        return spelling.removeprefix("0") if spelling[1] != ":" else spelling
    return plain(Decimal(spelling)) if _NUMBER.fullmatch(spelling) else None


def numerals(text: str) -> Iterator[Numeral]:
    """Yield every reading of every number: "2 million" is 2000000, and also implies 2 and 1000000."""
    text = _FOREIGN.sub(lambda sign: _SEPARATORS.get(sign[0]) or str(int(sign[0])), text)
    yield from clock_times(text)
    for date in _ISO_DATE.finditer(text):
        yield Numeral(date[1].lstrip("0"), "month", *date.span(1))
    parts = list(_PART.finditer(text))
    terms = []
    index = 0
    while index < len(parts):
        value, end = _phrase(text, parts, index)
        if end > index:
            terms.append(Numeral(plain(value), "words", parts[index].start(), parts[end - 1].end()))
        if end > index + 1:
            yield terms[-1]
        for part in parts[index : max(end, index + 1)]:
            for spelling, kind in _readings(text, part):
                yield Numeral(spelling, "implied" if end > index + 1 else kind, *part.span())
            # A list or a date may look like one number: "16,128", "5.3.2024".
            groups = () if part[0].isalnum() else _GROUP.finditer(text, *part.span())
            yield from (Numeral(group[0], "implied", *group.span()) for group in groups)
        index = max(end, index + 1)
    yield from compounds(text, terms)


def _readings(text: str, part: re.Match[str]) -> Iterator[tuple[str, str]]:
    word, before = part[0].lower(), text[max(part.start() - 2, 0) : part.start()]
    if word[-1] in "0123456789":
        digits = word.replace(",", "")
        is_negative = re.fullmatch(r"[ (=]?[-\u2212]", before)
        yield "-" + digits if is_negative else digits, "digits"
        if is_negative:
            yield digits, "implied"
    elif word in SMALL or word in SCALES:
        yield str(SMALL.get(word, SCALES.get(word))), "words"
    elif word in _IMPLIED:
        yield _IMPLIED[word], "implied"
    elif _ROMAN.fullmatch(part[0]):
        yield str(_roman_value(part[0])), "implied"
    elif word.startswith("mono"):
        yield "1", "implied"
    elif word in MONTH_NUMBERS:
        yield str(MONTH_NUMBERS[word]), "month" if part[0][0].isupper() else "implied"


def _phrase(text: str, parts: list[re.Match[str]], start: int) -> tuple[Decimal, int]:
    """Return the value of the longest number that starts at this part, and the part after it."""
    total, group, room, end = Decimal(0), Decimal(0), 100, start
    for index in range(start, min(start + 24, len(parts))):
        word = parts[index][0].lower()
        joint = _JOINT_OR_COMMA if total and not group and word.isalpha() else _JOINT
        if index > start and not joint.fullmatch(text, parts[index - 1].end(), parts[index].start()):
            break
        if index == start and word[-1] in "0123456789" and len(word) < 16:
            group, room = Decimal(word.replace(",", "")), 0
        elif word in SMALL and SMALL[word] < room and (index == start or word != "second" or room == 10):
            group += SMALL[word]
            room = 10 if SMALL[word] >= 20 else 0
        elif index == end and (scale := SCALES.get(word) or _short_scale(text, parts[start], word)):
            group, room = (group or total or 1) * Decimal(scale), 100
            if scale >= 1000:
                total, group = (
                    (total + group if total < group / scale or total > group else group),
                    Decimal(0),
                )
        elif word == "and" and room == 100 and index == end > start:
            continue
        else:
            break
        end = index + 1
    return total + group, end


def _short_scale(text: str, number: re.Match[str], word: str) -> int | None:
    """The "m" of "$5m" is a million, and that of "5m" a metre."""
    is_money = any(sign in text[max(number.start() - 2, 0) : number.start()] for sign in "$€£¥")
    return SHORT_SCALES.get(word) if number[0][-1].isdigit() and (is_money or word == "bn") else None


def _roman_value(letters: str) -> int:
    values = [_ROMAN_DIGITS[letter] for letter in letters]
    return sum(-value if value < after else value for value, after in pairwise([*values, 0]))
