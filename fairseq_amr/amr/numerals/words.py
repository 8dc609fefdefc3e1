"""These tables and patterns hold the English words for numbers."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

CARDINALS = {word: value for value, word in enumerate(_UNITS.split())}
CARDINALS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split())}
ORDINALS |= {word[:-1] + "ieth": CARDINALS[word] for word in _TENS.split()}
DECADES = {word[:-1] + "ies": CARDINALS[word] for word in _TENS.split()}
SMALL = CARDINALS | ORDINALS | DECADES
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SCALES |= {"trillion": 10**12, "lakh": 10**5, "crore": 10**7}
SCALES |= {word + end: value for word, value in SCALES.items() for end in ("s", "th")}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
DENOMINATORS = {word: value for word, value in ORDINALS.items() if value > 2} | {"quarter": 4}
DENOMINATORS |= {word: value for word, value in SCALES.items() if word.endswith("th")}
DENOMINATORS |= {word + "s": value for word, value in DENOMINATORS.items()} | {"half": 2, "halves": 2}


class Numeral(NamedTuple):
    """A numeral is one reading of a span. Its ``kind`` is digits, words, month, time, compound or implied.

    An implied reading is only possible. A compound one is likely, but its parts may be meant as well.
    """

    spelling: str
    kind: str
    start: int
    end: int


def any_of(words: Iterable[str]) -> str:
    return rf"(?:{'|'.join(words)})\b"


def caseless(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that ignores ASCII case alone, or a dotless i would match a word in no table."""
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


# Between words: a space, or a hyphen as any tokeniser leaves it.
GAP = "[ @-]{1,5}"
DIGIT_WORD = any_of(_UNITS.split()[1:10])
UNDER_100 = rf"(?:{any_of(_TENS.split())}(?:{GAP}{DIGIT_WORD})?|{any_of(_UNITS.split())}|[0-9]{{1,2}}\b)"


def small_value(text: str) -> int:
    """Return the value of a match of ``UNDER_100``. Other words, like the "oh" of "oh five", add nothing."""
    return sum(int(word) if word.isdigit() else SMALL.get(word, 0) for word in re.split(GAP, text.lower()))


def plain(value: Decimal) -> str:
    digits = f"{value:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
