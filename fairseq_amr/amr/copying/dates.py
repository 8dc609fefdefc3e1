"""Give each date in the sentence one date-entity. Small models split dates or take them for names."""

from collections.abc import Iterable
from itertools import product

from fairseq_amr.amr.alignment.grounding import Item
from fairseq_amr.amr.alignment.mentions import SENSE
from fairseq_amr.amr.copying.slots import Slot, Slots
from fairseq_amr.amr.copying.written_dates import ROLES, Date, WrittenDate, written_dates

_ENTITY = "date-entity"
# A parser gives one of these types to a capitalised word that it does not know.
_GUESSED_KINDS = (
    "person",
    "city",
    "state",
    "country",
    "continent",
    "world-region",
    "company",
    "organization",
    "thing",
)
_WHEN = ("in", "on", "during")


def copy_dates(graph: Slots) -> list[Slot]:
    """Correct the dates, and return the slots that are done: those of dates, and those removed."""
    dates = [date for date in written_dates(graph.sentence) if graph.taken.isdisjoint(date.mention.pieces)]
    if not dates:
        return []
    entities: dict[Item, Date] = {}
    # Correct entities are matched first, the fullest first, so that none is reused for another date.
    dates.sort(key=lambda date: -len(date.readings[0]))
    wrong = [date for date in dates if not _claim(graph, date, entities)]
    for date in wrong:
        if not _is_something_else(graph, date):
            _repair_date(graph, date, entities)
    if wrong and all(
        graph.sentence.between(*at).start in graph.taken for _, _, *at in graph.sentence.numerals
    ):
        # Every number is accounted for, so any garbled entity that remains is spurious.
        garbled = (node for node in graph.root.walk() if node not in entities and _is_garbled(node))
        _drop(graph, garbled)
    left = set(graph.root.walk())
    return [to for to in graph.all if to.item not in left or to.item.role in entities.get(to.owner, ())]


def _claim(graph: Slots, date: WrittenDate, entities: dict[Item, Date]) -> bool:
    """Match the date to an entity that is already right. A count, as in "in May 2000 people", is no year."""
    counts = {to.text for to in graph.all if to.item.role == ":quant" and _is_within(to.item, date)}
    free = [node for node in graph.root.walk() if node.variable and node not in entities]
    for node, reading in product(free, date.readings):
        own = _agreeing(node, reading)
        if ":month" in own and all(role in own or str(reading[role]) in counts for role in reading):
            entities[node] = own
            if own == reading:
                graph.taken.update(date.mention.pieces)
            return True
    return False


def _is_something_else(graph: Slots, date: WrittenDate) -> bool:
    """Return whether the parser found a name there, or a verb, as in "they march 2000 km"."""
    nodes = {node for node in graph.root.walk() if node.variable}
    frames = (node for node in nodes if SENSE.search(node.text))
    is_verb = len(date.readings[0]) < len(ROLES) and any(_is_within(node, date) for node in frames)
    return is_verb or any(_is_in_name(date, slot) for slot in graph.all if slot.item in nodes)


def _is_in_name(date: WrittenDate, name: Slot) -> bool:
    """Return whether the date is part of a name, as in "Theresa May 2019" or the book "August 1914"."""
    words, kind = name.item.children, name.owner.text
    is_longer = any(
        word.mention and (word.mention.end == date.mention.start or word.mention.start == date.mention.end)
        for word in words
    )
    is_title = kind not in _GUESSED_KINDS and date.before not in _WHEN
    is_meant = is_longer or is_title or (kind == "person" and date.is_doubtful)
    return is_meant and any(_is_within(word, date) for word in words)


def _repair_date(graph: Slots, date: WrittenDate, entities: dict[Item, Date]) -> None:
    nodes = (node for node in graph.root.walk() if node.variable and node not in entities)
    attempts = [node for node in nodes if _is_attempt(node, date)]
    # A date that is said twice may have one node.
    if not attempts and (date.readings[0] in entities.values() or (date.is_doubtful and date.before != "in")):
        return
    entity = max(attempts, key=lambda node: _entity_rank(graph, node, date), default=None) or _added(
        graph, date
    )
    reading = max(date.readings, key=lambda reading: len(_agreeing(entity, reading)))
    if date.before in _WHEN and _may_change_role(graph, entity):
        entity.role = ":time"
    own = {child.role: child for child in entity.children if child.role in reading and _is_constant(child)}
    for role, value in reading.items():
        if role not in own:
            own[role] = Item("", role=role)
            entity.children.append(own[role])
        own[role].text = str(value)
    entity.text, entities[entity] = _ENTITY, reading
    others = [item for item in (*entity.children, *attempts) if item not in own.values()]
    _drop(graph, (item for item in others if item.role == ":name" or _is_spare(item, date, entities)))
    entity.children = [
        child
        for child in entity.children
        if not _is_constant(child) or (child.role != ":wiki" and own.get(child.role, child) is child)
    ]
    graph.taken.update(date.mention.pieces)


def _may_change_role(graph: Slots, node: Item) -> bool:
    """Allow a new role only where it can neither close a cycle nor repeat an edge."""
    is_plain = bool(node.role) and not node.role.startswith(":op") and not node.role.endswith("-of")
    return is_plain and all(item.referent is not node for item in graph.root.walk())


def _drop(graph: Slots, items: Iterable[Item]) -> None:
    """Remove the items, except those that a re-entrancy points into."""
    everything = graph.root.walk()
    shared = {item.referent for item in everything}
    dropped = {item for item in items if shared.isdisjoint(item.walk())}
    for item in everything:
        item.children = [child for child in item.children if child not in dropped]


def _is_spare(item: Item, date: WrittenDate, entities: dict[Item, Date]) -> bool:
    """Return whether the item is aligned to part of the date, and to no other word."""
    below = item.walk()
    words = [_is_within(part, date) for part in below if part.mention]
    return bool(words) and all(words) and entities.keys().isdisjoint(below)


def _is_garbled(node: Item) -> bool:
    is_unsaid = all(_is_constant(child) and not child.mention for child in node.children)
    return node.text == _ENTITY and bool(node.children) and is_unsaid


def _is_constant(item: Item) -> bool:
    return not (item.variable or item.referent)


def _is_attempt(node: Item, date: WrittenDate) -> bool:
    """Return whether the node is the parser's attempt at the date: as an entity, a name or a leaf."""
    if node.text == _ENTITY:
        parts = [child for child in node.children if child.role in ROLES]
        is_elsewhere = any(
            to.mention and to.mention.quality == 1 and not _is_within(to, date) for to in parts
        )
        is_blank = not any(item.mention for item in node.walk()[1:])
        return not is_elsewhere and (
            bool(parts) or is_blank or _says(node, date) or _is_weekday_of(node, date)
        )
    if names := [child for child in node.children if child.role == ":name"]:
        return not node.mention and any(_says(name, date) for name in names)
    return not node.children and _is_within(node, date)


def _entity_rank(graph: Slots, node: Item, date: WrittenDate) -> tuple[int, ...]:
    anchors = (slot.anchor for slot in graph.all if slot.owner is node)
    distance = min((abs(anchor - date.mention.start) for anchor in anchors), default=0)
    return (
        node.text == _ENTITY,
        _is_weekday_of(node, date),
        _says(node, date),
        node.role == ":time",
        -distance,
    )


def _added(graph: Slots, date: WrittenDate) -> Item:
    """Add a date-entity as the :time of the nearest frame."""
    frames = {
        node: abs(node.mention.start - date.mention.start)
        for node in graph.root.walk()
        if node.variable and node.mention and SENSE.search(node.text)
    }
    entity = Item(_ENTITY, role=":time", variable=graph.root.unused_variable("d"))
    min(frames, key=frames.__getitem__, default=graph.root).children.append(entity)
    return entity


def _agreeing(node: Item, reading: Date) -> Date:
    own = {(child.role, child.text) for child in node.children}
    return {role: value for role, value in reading.items() if (role, str(value)) in own}


def _is_weekday_of(node: Item, date: WrittenDate) -> bool:
    days = (child.mention for child in node.children if child.role == ":weekday")
    return any(day and day.end == date.mention.start for day in days)


def _says(node: Item, date: WrittenDate) -> bool:
    return any(_is_within(item, date) for item in node.walk())


def _is_within(item: Item, date: WrittenDate) -> bool:
    return item.mention is not None and item.mention.start in date.mention.pieces
