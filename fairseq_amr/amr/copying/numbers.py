"""Copy numbers, dates and times from the sentence."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from fairseq_amr.amr.alignment.mentions import Mention, Sentence
from fairseq_amr.amr.copying.slots import Slot, Slots
from fairseq_amr.amr.numerals.extents import extents
from fairseq_amr.amr.numerals.values import value_of

_DATE_RANGES = {":day": range(1, 32), ":month": range(1, 13), ":year": range(10_000), ":century": range(100)}
_YEAR_ROLES = (":year", ":year2", ":decade")
_ERAS = ("ad", "bc", "bce", "ce")
_IMPLY_ONE = ("a", "an", "per", "every", "each", "another", "next", "last", "only", "latest", "most")
_IMPLY_TIME = ("clock", "past", "minutes", "half", "quarter", "am", "pm")
# A value that the sentence supports is replaced only by a candidate better than this.
_CONVINCING = 0.5
# The quality of keeping a value, when an expression that could not be read may mean it.
_UNREAD = 0.65


class _Reading(NamedTuple):
    spelling: str
    kind: str
    mention: Mention


def copy_numbers(graph: Slots, slots: list[Slot]) -> None:
    sentence = graph.sentence
    readings = [_Reading(spelled, kind, sentence.between(*at)) for spelled, kind, *at in sentence.numerals]
    readings.sort(key=lambda reading: reading.mention.start)
    inner, unread = _expressions(sentence, readings)
    claims = {at: slot for slot in slots if slot.item.mention for at in slot.item.mention.pieces}
    times = {at for reading in readings if reading.kind == "time" for at in reading.mention.pieces}
    implied = {"1", "-1"} if sentence.of_words(_IMPLY_ONE, 1) else set()
    has_time_in_words = not times and bool(sentence.of_words(_IMPLY_TIME, 1))
    unsettled = []
    for slot in slots:
        near, value = slot.within_reach(readings), value_of(slot.text)
        unclaimed = [
            reading
            for reading in (*near, *slot.within_reach(unread))
            if (reading.kind == "time" or reading.mention.start not in times)
            and all(at not in graph.taken and claims.get(at, slot) is slot for at in reading.mention.pieces)
        ]
        free = [to for to in unclaimed if _fits(slot, to) and inner.isdisjoint(to.mention[:2])]
        if slot.item.mention:
            same = [reading for reading in near if value_of(reading.spelling) == value]
            graph.write(slot, _in_place(slot, slot.item.mention, same, free))
        else:
            possible = [reading for reading in unclaimed if _may_mean(slot, reading)]
            is_implied = value in implied or (":" in slot.text and has_time_in_words)
            slot.is_supported = is_implied or bool(possible or sentence.of_number(slot.text))
            others = (reading for reading in free if not _may_mean(slot, reading))
            offers = [
                (_quality(graph, slot, to), to.mention, _new_value(sentence, slot, to)) for to in others
            ]
            offers += [(_UNREAD if to.kind == "unread" else 1, to.mention, slot.text) for to in possible]
            slot.offer(offers, _CONVINCING * slot.is_supported)
            unsettled.append(slot)
    for slot in graph.settle(unsettled):
        graph.remove(slot)


def _expressions(sentence: Sentence, readings: Sequence[_Reading]) -> tuple[set[int], list[_Reading]]:
    """Find the boundaries inside numeric expressions, and the pieces of those whose value is not known.

    A reading that starts or ends at such a boundary is a mere fragment, and must replace nothing.
    """
    expressions = [sentence.between(*extent) for extent in extents(sentence.text)]
    expressions += [reading.mention for reading in readings if reading.kind == "compound"]
    inner = {at for expression in expressions for at in expression.pieces[1:]}
    whole = (to.mention for to in readings if to.kind != "implied" and inner.isdisjoint(to.mention[:2]))
    known = {at for mention in whole for at in mention.pieces}
    unread = sorted({at for expression in expressions for at in expression.pieces} - known)
    return inner, [_Reading("", "unread", Mention(at, at + 1, 1)) for at in unread]


def _may_mean(slot: Slot, reading: _Reading) -> bool:
    """Return whether the reading can mean the value, as "at six" can 18:00 and "May 98" can 1998."""
    digits = reading.spelling
    if reading.kind in ("unread", "month") or not digits.isdigit() or len(digits) > 4:
        return reading.kind == "unread"
    if ":" in slot.text:
        hour, minutes = map(int, slot.text.split(":")[:2])
        hours = {hour % 12, (hour + (minutes > 30)) % 12}
        return int(digits) == 100 * hour + minutes or (int(digits) <= 24 and int(digits) % 12 in hours)
    return _is_short_year(slot, reading) and slot.text.endswith(digits) and reading.kind != "implied"


def _is_short_year(slot: Slot, reading: _Reading) -> bool:
    is_full_year = slot.item.role in _YEAR_ROLES and len(slot.text) == 4 and slot.text.isdigit()
    return is_full_year and len(reading.spelling) == 2 and reading.spelling.isdigit()


def _new_value(sentence: Sentence, slot: Slot, reading: _Reading) -> str:
    """Return the slot's new value. A year keeps its century if the sentence gives none."""
    if _is_short_year(slot, reading) and not any(map(sentence.has, _ERAS)):
        return slot.text[:2] + reading.spelling
    return _spelling(slot, reading)


def _fits(slot: Slot, reading: _Reading) -> bool:
    role, digits = slot.item.role, reading.spelling
    if reading.kind in ("implied", "unread") or (reading.kind == "time") != (":" in slot.text):
        return False
    if role in _DATE_RANGES:
        is_in_range = digits.isdigit() and len(digits) <= 4 and int(digits) in _DATE_RANGES[role]
        return is_in_range and (role == ":month" or reading.kind != "month")
    return reading.kind != "month"


def _in_place(slot: Slot, own: Mention, same: Sequence[_Reading], free: Sequence[_Reading]) -> str:
    """Keep a number that is in the sentence, unless it is only part of one, as 250 is of "1,250.50"."""
    for reading in free:
        start, end, _ = reading.mention
        is_larger = start <= own.start and own.end <= end and end - start > own.end - own.start
        is_missed_month = reading.kind == "month" and all(other.kind == "digits" for other in same)
        if is_missed_month or (is_larger and own.quality < 1 and reading.kind != "compound"):
            return _spelling(slot, reading)
    forms = [_spelling(slot, reading) for reading in same]
    return forms[0] if forms and slot.text not in forms else slot.text


def _quality(graph: Slots, slot: Slot, reading: _Reading) -> float:
    role, mention = slot.item.role, reading.mention
    is_pronoun = reading.kind == "words" and reading.spelling == "1"
    is_doubtful = is_pronoun or mention.start in graph.ordinary or not graph.sentence.is_whole(mention)
    is_typical = reading.kind in ("month", "time") or (role == ":year" and len(reading.spelling) == 4)
    shared = SequenceMatcher(None, slot.text[:40], reading.spelling[:40]).ratio()
    return 0.45 + 0.25 * shared + 0.3 * is_typical - 0.3 * is_doubtful


def _spelling(slot: Slot, reading: _Reading) -> str:
    if slot.item.role in _DATE_RANGES or reading.spelling.lstrip("-").startswith("."):
        return value_of(reading.spelling) or reading.spelling
    return reading.spelling
