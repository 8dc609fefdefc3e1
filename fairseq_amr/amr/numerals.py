"""The numbers, months and times in a text, with the values that AMR gives them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MONTHS = "january february march april may june july august september october november december"

_SMALL = {
    **{word: value for words in (_UNITS, _ORDINALS) for value, word in enumerate(words.split())},
    **{word[:-1] + end: 10 * n for n, word in enumerate(_TENS.split(), 2) for end in ("y", "ieth", "ies")},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"trillion": 10**12}
_SCALES |= {word + end: value for word, value in _SCALES.items() for end in ("s", "th")}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_IMPLIED = {
    **dict.fromkeys(("once", "single"), "1"),
    **dict.fromkeys(("twice", "double", "doubled", "both", "couple", "pair", "dual", "twofold"), "2"),
    **dict.fromkeys(("thrice", "triple", "tripled", "triplicate", "threefold"), "3"),
    **{"half": "0.5", "quarter": "0.25", "last": "-1", "noon": "12:00", "midnight": "0:00"},
    **{"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"},
}
_MONTH_NUMBERS = {form: n for n, name in enumerate(_MONTHS.split(), 1) for form in (name, name[:3], name[:4])}

_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,9}(?![0-9])|[0-9]+)(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+"
_PART = re.compile(rf"{_DIGITS}|[^\W\d_]+")
_GROUP = re.compile("[0-9]+")
_JOINT = re.compile(r"[ @-]*")
_JOINT_OR_COMMA = re.compile(r"[ @,-]*")
_CLOCK = re.compile(
    r"(?<![\w:.])([0-9]{1,2})(?::([0-5][0-9])(:[0-5][0-9])?)?(?![0-9])(?: ?([ap])\.?m\b| (o) ?['’] ?clock)?",
    re.IGNORECASE,
)
_ISO_DATE = re.compile(r"\b[0-9]{4}-(0[1-9]|1[0-2])-[0-3][0-9]\b")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)")
_TIME = re.compile(r"[0-9]{1,2}(?::[0-9]{2}){1,2}")


class Numeral(NamedTuple):
    """``kind`` is digits, words, month, time, or implied for a reading that is only possible."""

    spelling: str
    kind: str
    start: int
    end: int


def value_of(spelling: str) -> str | None:
    """Equal for spellings of one number or time, such as 1250.5 and 1250.50. None for other text."""
    if _TIME.fullmatch(spelling):
        return spelling.removeprefix("0") if spelling[1] != ":" else spelling
    return _plain(Decimal(spelling)) if _NUMBER.fullmatch(spelling) else None


def numerals(text: str) -> Iterator[Numeral]:
    """Every reading: "2 million" is 2000000, and also implies 2 and 1000000."""
    yield from _times(text)
    for date in _ISO_DATE.finditer(text):
        yield Numeral(date[1].lstrip("0"), "month", *date.span(1))
    parts = list(_PART.finditer(text))
    index = 0
    while index < len(parts):
        value, end = _phrase(text, parts, index)
        if end > index + 1:
            yield Numeral(_plain(value), "words", parts[index].start(), parts[end - 1].end())
        for part in parts[index : max(end, index + 1)]:
            for spelling, kind in _readings(text, part):
                yield Numeral(spelling, "implied" if end > index + 1 else kind, *part.span())
            # A list or a date may look like one number: "16,128", "5.3.2024".
            groups = () if part[0].isalnum() else _GROUP.finditer(text, *part.span())
            yield from (Numeral(group[0], "implied", *group.span()) for group in groups)
        index = max(end, index + 1)


def _readings(text: str, part: re.Match[str]) -> Iterator[tuple[str, str]]:
    word, before = part[0].lower(), text[max(part.start() - 2, 0) : part.start()]
    if word[-1] in "0123456789":
        digits = word.replace(",", "")
        is_negative = re.fullmatch(r"[ (=]?[-\u2212]", before)
        yield "-" + digits if is_negative else digits, "digits"
        if is_negative:
            yield digits, "implied"
    elif word in _SMALL or word in _SCALES:
        yield str(_SMALL.get(word, _SCALES.get(word))), "words"
    elif word in _IMPLIED:
        yield _IMPLIED[word], "implied"
    elif word.startswith("mono"):
        yield "1", "implied"
    elif word in _MONTH_NUMBERS:
        yield str(_MONTH_NUMBERS[word]), "month" if part[0][0].isupper() else "implied"


def _phrase(text: str, parts: list[re.Match[str]], start: int) -> tuple[Decimal, int]:
    """The value of the longest number that starts at this part, and the part after it."""
    total, group, room, end = Decimal(0), Decimal(0), 100, start
    for index in range(start, min(start + 24, len(parts))):
        word = parts[index][0].lower()
        joint = _JOINT_OR_COMMA if total and not group and word.isalpha() else _JOINT
        if index > start and not joint.fullmatch(text, parts[index - 1].end(), parts[index].start()):
            break
        if index == start and word[-1] in "0123456789" and len(word) < 16:
            group, room = Decimal(word.replace(",", "")), 0
        elif word in _SMALL and _SMALL[word] < room and (index == start or word != "second" or room == 10):
            group += _SMALL[word]
            room = 10 if _SMALL[word] >= 20 else 0
        elif index == end and (scale := _SCALES.get(word) or _short_scale(text, parts[start], word)):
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
    return _SHORT_SCALES.get(word) if number[0][-1].isdigit() and (is_money or word == "bn") else None


def _times(text: str) -> Iterator[Numeral]:
    for match in _CLOCK.finditer(text):
        hour, minutes, seconds, half, oclock = match.groups("")
        if int(hour) <= 24 and (minutes or half or oclock):
            rest = f":{minutes or '00'}{seconds}"
            on_24 = str(int(hour) % 12 + 12 * (half.lower() == "p")) if half else hour
            yield Numeral(on_24 + rest, "time", *match.span())
            for other in (hour, str(int(hour) % 12 + 12)):
                yield Numeral(other + rest, "implied", *match.span())


def _plain(value: Decimal) -> str:
    digits = f"{value:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
