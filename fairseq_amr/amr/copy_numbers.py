"""Numbers, dates and times, taken from the sentence."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from fairseq_amr.amr.mentions import Mention
from fairseq_amr.amr.numerals import value_of
from fairseq_amr.amr.slots import Slot, Slots

_DATE_RANGES = {":day": range(1, 32), ":month": range(1, 13), ":year": range(10_000), ":century": range(100)}
_IMPLY_ONE = ("a", "an", "per", "every", "each", "another", "next", "last", "only", "latest", "most")
_IMPLY_TIME = ("clock", "past", "minutes", "half", "quarter", "am", "pm")
# A value that the sentence supports gives way only to an offer better than this.
_CONVINCING = 0.5


class _Reading(NamedTuple):
    spelling: str
    kind: str
    mention: Mention


def copy_numbers(graph: Slots, slots: list[Slot]) -> None:
    sentence = graph.sentence
    readings = [_Reading(spelled, kind, sentence.between(*at)) for spelled, kind, *at in sentence.numerals]
    readings.sort(key=lambda reading: reading.mention.start)
    claims = {at: slot for slot in slots if slot.item.mention for at in slot.item.mention.pieces}
    times = {at for reading in readings if reading.kind == "time" for at in reading.mention.pieces}
    implied = {"1", "-1"} if sentence.of_words(_IMPLY_ONE, 1) else set()
    has_time_in_words = not times and bool(sentence.of_words(_IMPLY_TIME, 1))
    unsettled = []
    for slot in slots:
        near, value = slot.within_reach(readings), value_of(slot.text)
        free = [
            reading
            for reading in near
            if _fits(slot, reading)
            and (reading.kind == "time" or reading.mention.start not in times)
            and all(at not in graph.taken and claims.get(at, slot) is slot for at in reading.mention.pieces)
        ]
        if slot.item.mention:
            same = [reading for reading in near if value_of(reading.spelling) == value]
            graph.write(slot, _in_place(slot, slot.item.mention, same, free))
        else:
            is_implied = value in implied or (":" in slot.text and has_time_in_words)
            slot.is_supported = is_implied or bool(sentence.of_number(slot.text))
            offers = ((_quality(graph, slot, to), to.mention, _spelling(slot, to)) for to in free)
            slot.offer(offers, _CONVINCING * slot.is_supported)
            unsettled.append(slot)
    for slot in graph.settle(unsettled):
        graph.remove(slot)


def _fits(slot: Slot, reading: _Reading) -> bool:
    role, digits = slot.item.role, reading.spelling
    if reading.kind == "implied" or (reading.kind == "time") != (":" in slot.text):
        return False
    if role in _DATE_RANGES:
        is_in_range = digits.isdigit() and len(digits) <= 4 and int(digits) in _DATE_RANGES[role]
        return is_in_range and (role == ":month" or reading.kind != "month")
    return reading.kind != "month"


def _in_place(slot: Slot, own: Mention, same: Sequence[_Reading], free: Sequence[_Reading]) -> str:
    """A number found in the sentence stays, unless it is a mere part of one, as 250 is of "1,250.50"."""
    for reading in free:
        start, end, _ = reading.mention
        is_larger = start <= own.start and own.end <= end and end - start > own.end - own.start
        is_missed_month = reading.kind == "month" and all(other.kind == "digits" for other in same)
        if is_missed_month or (is_larger and own.quality < 1):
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
