"""Find the dates in a tokenised sentence: 12/25/1999, 25 December 1999, Dec . 25 and "in December"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fairseq_amr.amr.alignment.mentions import Mention, Sentence
from fairseq_amr.amr.numerals.values import MONTH_NUMBERS, MONTHS

Date = dict[str, int]
_PARTS = ("year", "month", "day")

_START, _END = r"(?<![\w./:-])", r"(?:(?![./:,-]?\w)|(?=,[12][0-9]{3}\b|T[0-9]))"
_IN_DIGITS = re.compile(
    rf"{_START}([0-9]{{4}}|[0-9]{{1,2}})([/.-])([0-9]{{1,2}})\2([0-9]{{4}}|[0-9]{{1,2}}){_END}"
)
_DAY = r"0?[1-9]|[12][0-9]|3[01]"
_ORDINAL = r"(?: ?(?:st|nd|rd|th))?"
_WITH_NAME = re.compile(
    rf"(?:{_START}|(?<=mid-))(?:(?P<leading>{_DAY}){_ORDINAL}(?: of |[ -]))?"
    rf"(?P<month>(?a:{'|'.join(MONTH_NUMBERS)}))\b(?P<dot> ?\.)?"
    rf"(?(leading)|(?: (?:the )?(?P<trailing>{_DAY}){_ORDINAL}{_END})?)"
    rf"(?:(?: ?, ?| of |[ -])(?P<year>[12][0-9]{{3}}){_END})?",
    re.IGNORECASE,
)
_ALSO_PEOPLE = ("april", "may", "june")
_OF_TIME = ("in", "since", "until", "till", "during", "last", "next", "early", "late", "mid")
_OF_ANYTHING = ("by", "from", "to", "of", "for", "before", "after", "between", "and", "this", "every", "is")
_GOES_ON = re.compile(r"-|/| ['’]s\b")


class WrittenDate(NamedTuple):
    """A doubtful date is a month alone that may be a person, as in "since May" and "to January"."""

    mention: Mention
    parts: Date
    is_doubtful: bool = False


def written_dates(sentence: Sentence) -> Iterator[WrittenDate]:
    for match in _IN_DIGITS.finditer(sentence.text):
        mention = sentence.between(*match.span())
        if _before(sentence, mention) != "version" and (date := _numeric(*match.groups())):
            yield WrittenDate(mention, date)
    for match in _WITH_NAME.finditer(sentence.text):
        mention = sentence.between(*match.span())
        before = _before(sentence, mention)
        date = _named(match, before)
        if len(date) > 1:
            yield WrittenDate(mention, date)
        elif date:
            is_doubtful = before not in _OF_TIME or match["month"].lower() in _ALSO_PEOPLE
            yield WrittenDate(mention._replace(end=mention.start + 1), date, is_doubtful)


def _before(sentence: Sentence, mention: Mention) -> str:
    words = [piece.key for piece in sentence.pieces[max(mention.start - 2, 0) : mention.start]]
    return next((word for word in reversed(words) if word != "the"), "")


def _numeric(first: str, mark: str, second: str, third: str) -> Date | None:
    """Read a date in digits in its likeliest valid order. A two-digit year gives none."""
    a, b, c = int(first), int(second), int(third)
    if len(first) == 4:
        orders = [(a, b, c)]
    else:
        orders = [(c, b, a), (c, a, b)] if mark == "." else [(c, a, b), (c, b, a)]
    valid = (order for order in orders if order[0] > 999 and 1 <= order[1] <= 12 and 1 <= order[2] <= 31)
    return next((dict(zip(_PARTS, order, strict=True)) for order in valid), None)


def _named(match: re.Match[str], before: str) -> Date:
    """Read a date with a month's name. It is empty for "you may 2" and the gene "Oct 4"."""
    word, year, day = match["month"], match["year"], match["leading"] or match["trailing"]
    is_whole = word.lower() in MONTHS
    # After a whole name, a dot ends the sentence, except in "May. 3, 1990".
    if is_whole and match["dot"] and not (year and match["trailing"]):
        year, day = None, match["leading"]
    elif before == "in" and not year and match["trailing"] and match[0][-1].isdigit():
        day = None  # As in "In March 20 people left".
    is_led = before in _OF_TIME + _OF_ANYTHING
    if day:
        is_month = year or before == "on" or (word.istitle() and (is_whole or match["dot"] or is_led))
    else:
        goes_on = _GOES_ON.match(match.string, match.end("month"))
        is_month = year or (is_whole and word.istitle() and is_led and not goes_on)
    parts = year, MONTH_NUMBERS[word.lower()], day
    return {name: int(part) for name, part in zip(_PARTS, parts, strict=True) if part and is_month}
