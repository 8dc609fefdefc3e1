"""Match each name and constant in a graph to the words of the sentence that it came from."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Protocol, TypeVar

from fairseq_amr.amr.alignment.grounding import Item
from fairseq_amr.amr.alignment.mentions import Mention, Sentence, unquoted
from fairseq_amr.amr.alignment.placement import assign_mentions
from fairseq_amr.amr.alignment.word_forms import folded
from fairseq_amr.amr.notation import quoted
from fairseq_amr.amr.numerals.values import value_of

_REACH = 100
_OFFERS = 8


class _Located(Protocol):
    @property
    def mention(self) -> Mention: ...


_Candidate = TypeVar("_Candidate", bound=_Located)


@dataclass(eq=False)
class Slot:
    """A constant or name of ``owner`` that copying may rewrite. ``anchor`` is a piece near its words."""

    owner: Item
    item: Item
    text: str
    anchor: int
    is_supported: bool = False
    offers: dict[Mention, str] = field(default_factory=dict)

    @property
    def is_name(self) -> bool:
        return self.item.variable is not None

    @property
    def is_number(self) -> bool:
        return not self.is_name and value_of(self.text) is not None

    def within_reach(self, candidates: Sequence[_Candidate]) -> Sequence[_Candidate]:
        """Return the candidates near the anchor, which keeps the time linear. They must be in order."""
        start, end = (
            bisect_left(candidates, self.anchor + step, key=lambda candidate: candidate.mention.start)
            for step in (-_REACH, _REACH)
        )
        return candidates[start:end]

    def offer(self, offers: Iterable[tuple[float, Mention, str]], least: float = 0) -> None:
        best = sorted((offer for offer in offers if offer[0] > least), key=lambda offer: -offer[0])
        self.offers = {mention._replace(quality=quality): text for quality, mention, text in best[:_OFFERS]}


class Slots:
    """All slots of a graph. Concepts account for the ``ordinary`` pieces, and values for ``taken``."""

    def __init__(self, root: Item, sentence: Sentence) -> None:
        self.root, self.sentence = root, sentence
        self.all = list(_slots(root))
        self._items = root.walk()
        concepts = (item.mention for item in self._items if item.variable and item.mention)
        self.ordinary = {at for mention in concepts for at in mention.pieces}
        self.taken: set[int] = set()
        self._referents = {item.referent for item in self._items}
        self._removed: set[Item] = set()
        self._renamed: set[Item] = set()

    def settle(self, slots: list[Slot]) -> list[Slot]:
        """Assign candidates to slots, and return the slots that get none and have no support."""
        for slot in slots:
            slot.item.options, slot.item.mention = list(slot.offers), None
        assign_mentions([slot.item for slot in slots])
        for slot in slots:
            if mention := slot.item.mention:
                self.write(slot, slot.offers[mention])
                self.taken.update(mention.pieces)
        return [slot for slot in slots if not (slot.item.mention or slot.is_supported)]

    def write(self, slot: Slot, text: str) -> None:
        if text == slot.text:
            return
        if slot.is_name:
            words = [Item(string_of(word), role=f":op{n}") for n, word in enumerate(text.split(), 1)]
            slot.item.children = words + [child for child in slot.item.children if not _is_name_part(child)]
            self._renamed.add(slot.owner)
        else:
            is_bare = re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", text) and not slot.item.text.startswith('"')
            slot.item.text = text if is_bare else string_of(text)
        slot.text = text

    def remove(self, slot: Slot) -> None:
        """Remove the slot's value. A name node stays if it has other children or is re-entrant."""
        is_leaf = slot.item not in self._referents and all(map(_is_name_part, slot.item.children))
        if is_leaf:
            self._removed.add(slot.item)
        if is_leaf and slot.is_name:
            self._renamed.add(slot.owner)

    def finish(self) -> None:
        """Drop what was removed, the links of changed names, and constants that became equal.

        The words of a name are numbered without gaps.
        """
        for item in self._items:
            item.children = list(
                {
                    (child.role, child.variable, child.text): child
                    for child in item.children
                    if child not in self._removed
                    and not (item in self._renamed and child.role == ":wiki" and not child.variable)
                }.values()
            )
            if item.text == "name" and all(map(_is_name_part, item.children)):
                for number, word in enumerate(item.children, 1):
                    word.role = f":op{number}"


def string_similarity(first: str, second: str) -> float:
    """Return the Dice coefficient of the character bigrams."""
    one, other = _letter_pairs(first), _letter_pairs(second)
    return 2 * len(one & other) / (len(one) + len(other))


@lru_cache(maxsize=4096)
def _letter_pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(f" {folded(text)} "))


def _slots(root: Item) -> Iterator[Slot]:
    anchors = {root: root.mention.start if root.mention else 0}
    for parent, child in root.edges():
        parts = [part for part in child.children if _is_name_part(part)] if child.text == "name" else []
        mention = next((item.mention for item in (child, *parts) if item.mention), None)
        anchors[child] = mention.start if mention else anchors[parent]
        is_value = child.text.startswith('"') or value_of(child.text)
        if parts:
            yield Slot(parent, child, " ".join(unquoted(part.text) for part in parts), anchors[child])
        elif is_value and not (child.variable or child.role in (":wiki", ":mode") or parent.text == "name"):
            yield Slot(parent, child, unquoted(child.text), anchors[child])


def _is_name_part(item: Item) -> bool:
    return item.role.startswith(":op") and not (item.variable or item.referent)


def string_of(text: str) -> str:
    return quoted(text.replace("\\", "\\\\"))
