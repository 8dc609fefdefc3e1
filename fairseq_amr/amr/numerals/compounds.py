"""Find numbers made of other numbers: fractions, decimals in words, powers, years, signs and ranges."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from math import prod

from fairseq_amr.amr.numerals.words import (
    DECADES,
    DENOMINATORS,
    DIGIT_WORD,
    GAP,
    SCALES,
    SHORT_SCALES,
    UNDER_100,
    Numeral,
    any_of,
    caseless,
    plain,
    small_value,
)

_SCALE = any_of(word for word in SCALES if not word.endswith("th"))
_SCALED = caseless(rf"(?: of)?(?:{GAP}a)?(?:{GAP}{_SCALE}){{1,3}}")
_SUFFIX = caseless(any_of(SHORT_SCALES))
_FRACTION = caseless(
    rf"(?:\b(?P<count>an?|{UNDER_100}){GAP}|\b)(?P<share>{any_of(DENOMINATORS)})"
    r"|(?<![0-9/.,])(?P<above>[0-9]{1,3})[/\u2044](?P<below>[1-9][0-9]{0,2})(?![0-9/])"
    r"|(?P<sign>[¼-¾⅐-⅞])"
)
_BEFORE_FRACTION = caseless(rf"{GAP}and{GAP}|[ -]?")
_AND_A_HALF = caseless(rf"\b(?P<count>an?|{UNDER_100}) (?P<unit>[a-z]{{2,12}}) and a half\b")
_DECIMAL_DIGIT = rf"(?:{DIGIT_WORD}|zero\b|oh\b|nought\b)"
_POINT = caseless(rf"\bpoint((?: {_DECIMAL_DIGIT}){{1,12}})")
_SPOKEN_YEAR = caseless(
    rf"\b((?:thir|four|fif|six|seven|eigh|nine)teen|twenty){GAP}"
    rf"(oh{GAP}{DIGIT_WORD}|{any_of(DECADES)}|(?![0-9]|zero|{DIGIT_WORD}){UNDER_100})"
)
_SHORT_YEAR = caseless(
    r"(?<!\w)['‘’] ?([0-9]{2})(?![0-9])|\b[0-9]{1,2}([/.-])[0-9]{1,2}\2([0-9]{2})\b"
    rf"|\b([0-9]0) ?'?s\b|\b({any_of(DECADES)})"
)
_GROUPED = re.compile(
    r"(?<![\w.,])[1-9][0-9]{0,2}([ .'’_])[0-9]{3}(?:\1[0-9]{3}){0,8}(?:[.,]([0-9]{1,2}))?(?![0-9])"
)
_LAKHS = re.compile(r"(?<![\w.,])[0-9]{1,2}(?:,[0-9]{2}){1,6},[0-9]{3}(?![0-9])")
_DECIMAL_COMMA = re.compile(r"(?<![\w.,])([0-9]{1,9}),([0-9]{1,2})(?![0-9]|,[0-9])")
_POWER = re.compile(
    r"(?<![\w.])(?:([0-9]{1,9}(?:\.[0-9]{1,12})?)(?:[eE]| ?[x\u00d7*] ?10 ?\^ ?)|10 ?\^ ?)"
    r"([-+\u2212]?[0-9]{1,2})(?!\w)"
)
_MINUS = caseless(r"\b(?:minus|negative) ")
_BELOW_ZERO = caseless(r"(?: ?°[cf]?| degrees?)? below\b")
_DASH = re.compile(r"(?<![\w-])[-\u2212\u2013][$€£¥]?$")
_RANGE = caseless(r" (?:to|or|and) | ?(?:@-@|[-/\u2013]) ?")


def compounds(text: str, terms: Sequence[Numeral]) -> Iterator[Numeral]:
    """Yield the numbers built from ``terms``, which are the text's whole numbers and decimals in order."""
    amounts = [*_fractions(text, terms), *_spoken_decimals(text, terms), *_in_digits(text)]
    amounts = [_scaled(text, amount) for amount in amounts] + list(_suffixed(text, terms))
    yield from amounts
    yield from _negatives(text, terms, amounts)
    yield from _years(text)
    yield from _ranges(text, terms)


def _fractions(text: str, terms: Sequence[Numeral]) -> Iterator[Numeral]:
    wholes = {joint.end(): term for term in terms if (joint := _BEFORE_FRACTION.match(text, term.end))}
    for match in _FRACTION.finditer(text):
        value, whole = _share(match), wholes.get(match.start())
        # A third has no exact spelling, so any rounding of it must stand.
        is_exact = len(plain(value)) < 20
        is_counted = bool(match["count"] or not match["share"] or match["share"].lower() == "half")
        is_joined = whole and (not match["share"] or "and" in text[whole.end : match.start()].lower())
        if whole and is_joined and is_counted and value < 1:
            # The half of "a million and a half" is most likely that of a million.
            unit = SCALES.get(text[whole.start : whole.end].split()[-1].lower(), 1)
            total = plain(Decimal(whole.spelling) + value * unit)
            yield Numeral(total, "compound" if is_exact else "implied", whole.start, match.end())
            yield Numeral(plain(Decimal(whole.spelling) + value), "implied", whole.start, match.end())
        is_sure = match["sign"] or (match["share"] and _SCALED.match(text, match.end()))
        if is_exact and (is_counted or is_sure):
            yield Numeral(plain(value), "compound" if is_sure else "implied", *match.span())
    for match in _AND_A_HALF.finditer(text):
        if match["unit"].lower() not in SCALES:
            yield Numeral(f"{small_value(match['count']) or 1}.5", "implied", match.end() - 4, match.end())


def _share(fraction: re.Match[str]) -> Decimal:
    if fraction["share"]:
        return Decimal(small_value(fraction["count"] or "") or 1) / DENOMINATORS[fraction["share"].lower()]
    above, below = re.split("[/\u2044]", unicodedata.normalize("NFKD", fraction[0]))
    return Decimal(above) / Decimal(below)


def _spoken_decimals(text: str, terms: Sequence[Numeral]) -> Iterator[Numeral]:
    wholes = {term.end + 1: term for term in terms if term.spelling.isdigit()}
    for match in _POINT.finditer(text):
        decimals = "".join(str(small_value(word)) for word in match[1].split())
        if whole := wholes.get(match.start()):
            yield Numeral(f"{whole.spelling}.{decimals}", "compound", whole.start, match.end())
        else:
            yield Numeral(f"0.{decimals}", "implied", *match.span())


def _in_digits(text: str) -> Iterator[Numeral]:
    for match in _GROUPED.finditer(text):
        whole = re.sub("[^0-9]", "", text[match.start() : match.start(2) if match[2] else match.end()])
        is_decimal = match[1] == "." and len(whole) <= 6 and not match[2]
        spelling = f"{whole}.{match[2]}" if match[2] else whole
        yield Numeral(spelling, "implied" if is_decimal else "compound", *match.span())
    for match in _LAKHS.finditer(text):
        yield Numeral(match[0].replace(",", ""), "compound", *match.span())
    for match in _DECIMAL_COMMA.finditer(text):
        yield Numeral(f"{match[1]}.{match[2]}", "implied", *match.span())
    for match in _POWER.finditer(text):
        value = Decimal(match[1] or 1).scaleb(int(match[2].replace("\u2212", "-")))
        yield Numeral(plain(value), "compound", *match.span())


def _scaled(text: str, amount: Numeral) -> Numeral:
    match = _SCALED.match(text, amount.end)
    if not match:
        return amount
    return amount._replace(spelling=plain(Decimal(amount.spelling) * _scale(match[0])), end=match.end())


def _scale(words: str) -> int:
    return prod(SCALES.get(word, 1) for word in re.split(GAP, words.lower()))


def _suffixed(text: str, terms: Sequence[Numeral]) -> Iterator[Numeral]:
    """Read a suffix as a scale. Only "k" is likely one, as "5m" may be a length and "4K" a screen."""
    for term in terms:
        if suffix := _SUFFIX.match(text, term.end):
            value = Decimal(term.spelling) * SHORT_SCALES[suffix[0].lower()]
            yield Numeral(
                plain(value), "compound" if suffix[0] == "k" else "implied", term.start, suffix.end()
            )


def _negatives(text: str, terms: Sequence[Numeral], amounts: Sequence[Numeral]) -> Iterator[Numeral]:
    words = {match.end(): match.start() for match in _MINUS.finditer(text)}
    ends = {term.end for term in terms}
    for number in (*terms, *amounts):
        negative = number._replace(spelling="-" + number.spelling)
        kind = "implied" if number.kind == "implied" else "compound"
        if (start := words.get(number.start)) is not None:
            is_subtraction = start - 1 in ends or text.endswith(" or ", 0, start)
            yield negative._replace(kind="implied" if is_subtraction else kind, start=start)
        elif _BELOW_ZERO.match(text, number.end) or _DASH.search(
            text, max(number.start - 2, 0), number.start
        ):
            yield negative._replace(kind="implied")


def _years(text: str) -> Iterator[Numeral]:
    for match in _SPOKEN_YEAR.finditer(text):
        yield Numeral(f"{small_value(match[1])}{small_value(match[2]):02}", "compound", *match.span())
    for match in _SHORT_YEAR.finditer(text):
        last = match.lastindex or 0
        for century in (19, 20):
            yield Numeral(f"{century}{small_value(match[last]):02}", "implied", *match.span(last))


def _ranges(text: str, terms: Sequence[Numeral]) -> Iterator[Numeral]:
    """Complete the end of a range that leaves something out, as in "two to three million" or "1990-95"."""
    for low, high in pairwise(terms):
        if not _RANGE.fullmatch(text, low.end, high.start):
            continue
        scale = 1
        if scaled := _SCALED.search(text, high.start, high.end):
            scale = _scale(scaled[0])
        elif suffix := re.match(r"[0-9.,]+ ?([a-z]+)", text[high.start : high.end + 3].lower()):
            scale = SHORT_SCALES.get(suffix[1], 1)
        if scale > 1:
            yield low._replace(spelling=plain(Decimal(low.spelling) * scale), kind="implied")
        ending = text[high.start : high.end]
        if low.spelling.isdigit() and ending.isdigit() and len(ending) == 2 < len(low.spelling):
            yield high._replace(spelling=low.spelling[:-2] + ending, kind="implied")
