"""Dates that are written in digits alone, such as 12/25/1999, 25.12.1999 and 1999/12/25."""

import re
from collections import defaultdict

from fairseq_amr.amr.grounding import Item
from fairseq_amr.amr.mentions import Mention
from fairseq_amr.amr.slots import Slot, Slots

Date = dict[str, int]

_DATE = re.compile(r"(?<![\w./-])([0-9]{4}|[0-9]{1,2})([/.-])([0-9]{1,2})\2([0-9]{4}|[0-9]{1,2})(?![./-]?\w)")
_ROLES = (":year", ":month", ":day")


def copy_dates(graph: Slots, slots: list[Slot]) -> list[Slot]:
    """Writes each date to the nearest date-entity that no other words account for, and returns its slots."""
    entities: dict[Item, list[Slot]] = defaultdict(list)
    for slot in slots:
        if slot.owner.text == "date-entity" and slot.item.role in _ROLES:
            entities[slot.owner].append(slot)
    written = []
    for match in _DATE.finditer(graph.sentence.text):
        mention, readings = graph.sentence.between(*match.span()), _readings(*match.groups())
        free = [own for own in entities.values() if all(_may_stand_for(slot, mention) for slot in own)]
        if readings and free:
            own = min(free, key=lambda own: abs(own[0].anchor - mention.start))
            _write(graph, own, max(readings, key=lambda date: _agreement(own, date)))
            graph.taken.update(mention.pieces)
            written += entities.pop(own[0].owner)
    return written


def _readings(first: str, mark: str, second: str, third: str) -> list[Date]:
    """The likelier comes first. A year of two digits has no century, and is left to `copy_numbers`."""
    a, b, c = int(first), int(second), int(third)
    if len(first) == 4:
        orders = [(a, b, c)]
    else:
        orders = [(c, b, a), (c, a, b)] if mark == "." else [(c, a, b), (c, b, a)]
    return [
        dict(zip(_ROLES, (year, month, day), strict=True))
        for year, month, day in orders
        if year > 999 and 1 <= month <= 12 and 1 <= day <= 31
    ]


def _may_stand_for(slot: Slot, date: Mention) -> bool:
    own = slot.item.mention
    return not own or own.quality < 1 or own.start in date.pieces


def _agreement(slots: list[Slot], date: Date) -> int:
    return sum(slot.text == str(date[slot.item.role]) for slot in slots)


def _write(graph: Slots, slots: list[Slot], date: Date) -> None:
    for slot in slots:
        graph.write(slot, str(date[slot.item.role]))
    owner = slots[0].owner
    present = {child.role for child in owner.children}
    owner.children += [Item(str(value), role=role) for role, value in date.items() if role not in present]
