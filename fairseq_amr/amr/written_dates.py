"""The dates in a tokenised sentence: 12/25/1999, 25 December 1999, Dec . 25 and "in December"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fairseq_amr.amr.mentions import Mention, Sentence
from fairseq_amr.amr.numerals import MONTH_NUMBERS, MONTHS

Date = dict[str, int]
ROLES = (":year", ":month", ":day")

_START, _END = r"(?<![\w./:-])", r"(?![./:,-]?\w)"
_IN_DIGITS = re.compile(
    rf"{_START}([0-9]{{4}}|[0-9]{{1,2}})([/.-])([0-9]{{1,2}})\2([0-9]{{4}}|[0-9]{{1,2}}){_END}"
)
_DAY = r"0?[1-9]|[12][0-9]|3[01]"
_ORDINAL = r"(?: ?(?:st|nd|rd|th))?"
_WITH_NAME = re.compile(
    rf"(?:{_START}|(?<=mid-))(?:(?P<leading>{_DAY}){_ORDINAL}(?: of |[ -]))?"
    rf"(?P<month>(?a:{'|'.join(MONTH_NUMBERS)}))\b(?P<dot> ?\.)?"
    rf"(?(leading)|(?: (?:the )?(?P<trailing>{_DAY}){_ORDINAL}{_END})?)"
    rf"(?:(?: ?, | of |[ -])(?P<year>[12][0-9]{{3}}){_END})?",
    re.IGNORECASE,
)
_ALSO_NAMES = ("March", "April", "May", "June", "August")
_OF_TIME = ("in", "since", "until", "till", "during", "last", "next", "early", "late")
_OF_ANYTHING = ("by", "from", "to", "of", "for", "before", "after", "between", "and", "this", "every", "is")
_GOES_ON = re.compile(r"-|/| ['’]s\b| (?!I\b)[A-Z]")


class WrittenDate(NamedTuple):
    """``readings`` has the likelier first. ``before`` is the word that precedes it, in lower case."""

    mention: Mention
    readings: list[Date]
    before: str


def written_dates(sentence: Sentence) -> Iterator[WrittenDate]:
    for match in _IN_DIGITS.finditer(sentence.text):
        if readings := _orders(*match.groups()):
            mention = sentence.between(*match.span())
            yield WrittenDate(mention, readings, _before(sentence, mention))
    for match in _WITH_NAME.finditer(sentence.text):
        mention = sentence.between(*match.span())
        before = _before(sentence, mention)
        if date := _named(match, before):
            end = mention.end if len(date) > 1 else mention.start + 1
            yield WrittenDate(mention._replace(end=end), [date], before)


def _before(sentence: Sentence, mention: Mention) -> str:
    words = [piece.key for piece in sentence.pieces[max(mention.start - 2, 0) : mention.start]]
    return next((word for word in reversed(words) if word != "the"), "")


def _orders(first: str, mark: str, second: str, third: str) -> list[Date]:
    """A year of two digits has no century, and is left to `copy_numbers`."""
    a, b, c = int(first), int(second), int(third)
    if len(first) == 4:
        orders = [(a, b, c)]
    else:
        orders = [(c, b, a), (c, a, b)] if mark == "." else [(c, a, b), (c, b, a)]
    return [
        dict(zip(ROLES, (year, month, day), strict=True))
        for year, month, day in orders
        if year > 999 and 1 <= month <= 12 and 1 <= day <= 31
    ]


def _named(match: re.Match[str], before: str) -> Date:
    """Empty if the word may be no month, as in "you may 2", the gene "Oct 4" and "to April"."""
    word, year, day = match["month"], match["year"], match["leading"] or match["trailing"]
    is_whole = word.lower() in MONTHS
    # After a whole name, a dot ends the sentence, except in "May. 3, 1990".
    if is_whole and match["dot"] and not (year and match["trailing"]):
        year, day = None, match["leading"]
    elif before == "in" and not year and match["trailing"]:
        day = None  # As in "In March 20 people left".
    is_sure = year or (word.istitle() and day and (is_whole or match["dot"] or before == "on"))
    if not is_sure:
        signs = _OF_TIME if word in _ALSO_NAMES else _OF_TIME + _OF_ANYTHING
        is_in_name = _GOES_ON.match(match.string, match.end("month"))
        if day or is_in_name or not (is_whole and word.istitle() and before in signs):
            return {}
    parts = year, MONTH_NUMBERS[word.lower()], day
    return {role: int(part) for role, part in zip(ROLES, parts, strict=True) if part}
