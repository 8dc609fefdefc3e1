"""Find how far the numeric expressions of a text reach, whether or not their values can be worked out."""

import re
from collections.abc import Iterator

from fairseq_amr.amr.numerals.words import CARDINALS, DENOMINATORS, GAP, ORDINALS, SCALES, SMALL, caseless

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_PAIRS = re.compile(r"[.,'’_/\u2044\u207b]| ?(?:\^|\*\*) ?[-\u2212(]?|[eE][-+\u2212]?| ?[x\u00d7*] ?")
_SPACE = re.compile(" +")
_WORD_GAP = re.compile(GAP)
_LINK = caseless(rf"{GAP}(?:point|oh|(?:point|double) oh){GAP}")
_SHARE_LINK = caseless(rf"{GAP}(?:and|and{GAP}an?){GAP}")
_SCALE_LINK = caseless(rf"{GAP}(?:an?|of an?){GAP}")
_SHARE_COUNT = caseless(r"\ban? $")
_SUFFIX = caseless(r"(?-i:[kKM]|MM)\b| ?(?:mil|mln|mio|bil|bln|tn|grand|(?:quadr|quint)illion|score)\b")


def extents(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each number of several parts, such as "2 1/3" or "5 mil". A range is two numbers."""
    numbers = [token for token in _TOKEN.finditer(text) if _is_numeric(token[0].lower())]
    first = 0
    for index, token in enumerate(numbers):
        if index + 1 < len(numbers) and _goes_on(text, token, numbers[index + 1]):
            continue
        opening, first = numbers[first], index + 1
        start, end = opening.start(), token.end()
        if opening[0].lower() in DENOMINATORS and (
            count := _SHARE_COUNT.search(text, max(start - 3, 0), start)
        ):
            start = count.start()
        if suffix := _SUFFIX.match(text, end):
            end = suffix.end()
        if (start, end) != token.span() or not token[0].isascii():
            yield start, end


def _is_numeric(word: str) -> bool:
    return word.isnumeric() or word in SMALL or word in SCALES or word in DENOMINATORS


def _goes_on(text: str, left: re.Match[str], right: re.Match[str]) -> bool:
    first, second, gap = left[0].lower(), right[0].lower(), text[left.end() : right.start()]
    if first.isnumeric() and second.isnumeric():
        has_year = 4 in (len(first), len(second))
        return not gap or bool(_PAIRS.fullmatch(gap) or (_SPACE.fullmatch(gap) and not has_year))
    if _WORD_GAP.fullmatch(gap):
        # Not "the first two", nor "two 5-year terms".
        is_count = first in CARDINALS or first in SCALES
        is_share = second in DENOMINATORS and (first in CARDINALS or (first.isdigit() and len(first) < 3))
        return second in SCALES or is_share or (is_count and second in SMALL and second != "second")
    is_share_of_scale = first in DENOMINATORS and second in SCALES and _SCALE_LINK.fullmatch(gap)
    is_mixed = second in DENOMINATORS and first not in ORDINALS and _SHARE_LINK.fullmatch(gap)
    return bool(is_share_of_scale or is_mixed or _LINK.fullmatch(gap))
