"""Names, numbers, dates and addresses of a parser's graph, spelled as in the sentence.

Values that the sentence supports stay. The others compete for what no part of the graph accounts for yet, by
likeness of spelling and nearness to their neighbours. A name, number or address with no support is removed.
"""

import re
from collections.abc import Container, Sequence

import penman

from fairseq_amr.amr.copy_names import copy_names
from fairseq_amr.amr.copy_numbers import copy_numbers
from fairseq_amr.amr.grounding import grounded
from fairseq_amr.amr.mentions import Sentence
from fairseq_amr.amr.name_spans import Span
from fairseq_amr.amr.slots import Slot, Slots, likeness

_ADDRESS = re.compile(
    r"(?<![\w.+@-])(?:(?:[a-z]{3,6}://|www\.)(?:[^\s<>\"]*[^\s<>\"'.,;:!?)\]])?(?:(?<=\w) ?\))?"
    r"|[\w.+-]+@[\w-]+(?:\.[\w-]+)+|[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|edu|gov|io)\b(?:/[^\s<>\"]*[\w/])?)"
)
_PHONE = re.compile(r"(?<![\w.])(?:\+[0-9]{1,3} ?)?(?:\( ?[0-9]+ ?\) ?)?[0-9]{2,}(?:[ .-][0-9]{2,}){0,5}")
_ADDRESS_CONCEPTS = ("url-entity", "email-address-entity")


def respelled(tree: penman.Tree, tokens: Sequence[str], known_names: Container[str]) -> penman.Tree:
    """A corrected copy of the tree. ``known_names`` are those of the training graphs."""
    sentence = Sentence(tokens)
    root = grounded(tree.node, sentence)
    graph = Slots(root, sentence)
    addresses = {slot: None for slot in graph.all if _is_address(slot)}
    phones = {slot: None for slot in graph.all if slot.owner.text == "phone-number-entity"}
    for slot in _copy_matches(graph, list(addresses), _ADDRESS):
        graph.remove(slot)
    _copy_matches(graph, [slot for slot in phones if slot not in addresses], _PHONE)
    rest = [slot for slot in graph.all if slot not in addresses and slot not in phones]
    copy_names(graph, [slot for slot in rest if not slot.is_number], known_names)
    copy_numbers(graph, [slot for slot in rest if slot.is_number])
    graph.finish()
    return penman.Tree(root.node(), dict(tree.metadata))


def _is_address(slot: Slot) -> bool:
    return slot.owner.text in _ADDRESS_CONCEPTS or _ADDRESS.match(slot.text) is not None


def _copy_matches(graph: Slots, slots: list[Slot], pattern: re.Pattern[str]) -> list[Slot]:
    """Fill the slots with matches of the pattern, and return those left without support."""
    sentence = graph.sentence
    found = [
        Span(_tidied(match[0]), sentence.between(*match.span()), 1)
        for match in pattern.finditer(sentence.text)
        if re.search(r"[^\W_]", match[0])
    ]
    for slot in slots:
        near = slot.within_reach(found)
        slot.offer(((1 + likeness(slot.text, span.text)) / 2, span.mention, span.text) for span in near)
        slot.is_supported = bool(sentence.of_text(slot.text))
    return graph.settle(slots)


def _tidied(text: str) -> str:
    """Tokenisers set brackets apart. A closing one belongs to the value only if the opening one does."""
    text = " ".join(text.split()).replace("( ", "(").replace(" )", ")")
    return text if "(" in text else text.removesuffix(")")
