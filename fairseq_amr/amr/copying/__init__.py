"""Copy names, numbers, dates and addresses from the sentence into a parser's graph.

Values that the sentence supports stay. The others compete for what no part of the graph accounts for yet, by
likeness of spelling and nearness to their neighbours. A name, number or address with no support is removed.
"""

import re
from bisect import bisect_left
from collections.abc import Container, Sequence

import penman
from penman.types import Node

from fairseq_amr.amr.alignment.grounding import grounded
from fairseq_amr.amr.alignment.mentions import Mention, Sentence
from fairseq_amr.amr.copying.addresses import add_missed
from fairseq_amr.amr.copying.dates import copy_dates
from fairseq_amr.amr.copying.name_spans import Span
from fairseq_amr.amr.copying.names import copy_names
from fairseq_amr.amr.copying.numbers import copy_numbers
from fairseq_amr.amr.copying.slots import Slot, Slots, string_similarity

_PATH = r"[^\s<>\"]*[^\s<>\"'.,;:!?)\]]"
_HOST = r"[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,24}|[0-9]{1,3}(?:\.[0-9]{1,3}){3}|localhost"
_ADDRESS = re.compile(
    rf"(?<![\w.+@-])(?:(?:[a-z][a-z0-9+]{{1,11}}://|www\.)(?:{_PATH})?(?:(?<=\w) ?\))?"
    r"|[\w.+-][\w.+'’%&=-]{0,63}@[\w-]+(?:\.[\w-]+)+"
    rf"|(?:{_HOST})\b(?::[0-9]{{2,5}})?(?:[/?#]{_PATH}(?:(?<=\w) ?\))?|/)?)",
    re.IGNORECASE,
)
# "Node.js" and "notes.txt" have the shape of a host too, so only a url-entity may take a match without these.
_SURE_SIGN = re.compile(r"://|^www\.|@|\.(?:com|org|net|edu|gov|io)\b", re.IGNORECASE)
_PHONE = re.compile(r"(?<![\w.])(?:\+[0-9]{1,3} ?)?(?:\( ?[0-9]+ ?\) ?)?[0-9]{2,}(?:[ .-][0-9]{2,}){0,5}")
_ADDRESS_CONCEPTS = ("url-entity", "email-address-entity")


def copy_from_sentence(tree: penman.Tree, tokens: Sequence[str], known_names: Container[str]) -> penman.Tree:
    """Return a corrected copy of the tree. ``known_names`` are the names in the training graphs."""
    sentence = Sentence(tokens)
    root = grounded(_without_percent_signs(tree.node), sentence)
    graph = Slots(root, sentence)
    addresses = {slot: None for slot in graph.all if _is_address(slot)}
    phones = {slot: None for slot in graph.all if slot.owner.text == "phone-number-entity"}
    written = _addresses(sentence)
    for slot in _copy_matches(graph, list(addresses), written):
        graph.remove(slot)
    _copy_matches(graph, [slot for slot in phones if slot not in addresses], _matches(sentence, _PHONE))
    done = {*addresses, *phones, *copy_dates(graph)}
    rest = [slot for slot in graph.all if slot not in done]
    copy_names(graph, [slot for slot in rest if not slot.is_number], known_names)
    copy_numbers(graph, [slot for slot in rest if slot.is_number])
    graph.finish()
    add_missed(root, written)
    return penman.Tree(root.node(), dict(tree.metadata))


def _without_percent_signs(node: Node) -> Node:
    """Turn a value such as 3% into 3, so that it is recognised as a number."""
    variable, branches = node
    return variable, [
        (role, _without_percent_signs(to) if isinstance(to, tuple) else re.sub(r"^([0-9.]+)%$", r"\1", to))
        for role, to in branches
    ]


def _is_address(slot: Slot) -> bool:
    match = _ADDRESS.match(slot.text)
    return slot.owner.text in _ADDRESS_CONCEPTS or bool(match and _SURE_SIGN.search(match[0]))


def _addresses(sentence: Sentence) -> list[Span]:
    return [
        span._replace(shape=1 if _SURE_SIGN.search(span.text) else 0.5)
        for span in _matches(sentence, _ADDRESS)
    ]


def _matches(sentence: Sentence, pattern: re.Pattern[str]) -> list[Span]:
    return [
        Span(_tidied(match[0]), sentence.between(*match.span()), 1)
        for match in pattern.finditer(sentence.text)
        if re.search(r"[^\W_]", match[0])
    ]


def _copy_matches(graph: Slots, slots: list[Slot], found: list[Span]) -> list[Slot]:
    """Fill the slots with what was found, and return those left without support."""
    for slot in slots:
        own = graph.sentence.of_text(slot.text)
        near = [span for span in slot.within_reach(found) if _may_replace(slot, own, span)]
        slot.offer(
            ((span.shape + string_similarity(slot.text, span.text)) / 2, span.mention, span.text)
            for span in near
        )
        slot.is_supported = bool(own)
    return graph.settle(slots)


def _may_replace(slot: Slot, own: Sequence[Mention], span: Span) -> bool:
    """Allow a value that is in the sentence to grow to the whole match, but not to shrink or move."""
    if span.shape < 1 and slot.owner.text != "url-entity":
        return False
    at = bisect_left(own, span.mention.start, key=lambda mention: mention.start)
    return not own or (at < len(own) and own[at].end <= span.mention.end)


def _tidied(text: str) -> str:
    """Remove the tokeniser's spaces inside brackets, and a closing bracket that has no opening one."""
    text = " ".join(text.split()).replace("( ", "(").replace(" )", ")")
    return text if "(" in text else text.removesuffix(")")
