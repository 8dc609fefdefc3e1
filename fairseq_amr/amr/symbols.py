"""The parts of graph sequences that subword learning must keep whole."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from penman.models import amr

from fairseq_amr.amr.notation import spell_pointer

_SENSE = re.compile(r"(?<=[a-z])-[0-9][0-9](?= )")
_ROLE = re.compile(r" :[A-Za-z0-9-]+(?: \()?(?= )")
_POINTER = re.compile(r" <p[0-9]{1,4}>")
_FRAME = re.compile(r" ([a-z][a-z-]*-[0-9][0-9])(?= )")
_HYPHENATED = re.compile(r"(?<=>) [a-z]+(?:-[a-z]+)*-(?:[0-9][0-9]|[a-z]+)(?= )")
_MIN_COUNT = 3
# A rarer frame is better written as the word of the sentence and a sense.
_MIN_CONCEPT_COUNT, _MOST_CONCEPTS = 20, 650
_STANDARD_POINTERS = 100


def whole_symbols(sequences: Iterable[str], whole_roles: bool, limit: int) -> list[str]:
    """Return brackets, colons, quotes and up to ``limit`` of the commonest senses, pointers and roles.

    With its sense split off, a concept has the pieces of the word in the sentence.
    """
    counts: Counter[str] = Counter()
    for sequence in sequences:
        counts.update(_SENSE.findall(sequence))
        counts.update(_POINTER.findall(sequence))
        if whole_roles:
            counts.update(_ROLE.findall(sequence))
    common = [symbol for symbol, count in counts.most_common(limit) if count >= _MIN_COUNT]
    return [" (", " )", " :", ' "', *common]


def standard_symbols() -> Iterator[str]:
    """Yield the roles, senses and pointers that any AMR corpus is likely to have."""
    for pattern in amr.roles:
        name, numbered, _ = pattern.partition("[")
        for role in [f"{name}{number}" for number in range(10)] if numbered else [name]:
            yield from (f" {role}", f" {role} (", *[f" {role}-of ("] * (name == ":ARG"))
    # Names are the commonest runs of symbols, so merging them shortens sequences the most.
    yield from (' name :op1 "', ' " )', *(f' " :op{number} "' for number in range(2, 7)), " :polarity -")
    yield from (f"-{sense:02}" for sense in (*range(1, 10), 91))
    yield from (f" {spell_pointer(number)}" for number in range(1, _STANDARD_POINTERS + 1))


def frames_in(sequence: str) -> list[str]:
    return _FRAME.findall(sequence)


def common_concepts(sequences: Iterable[str]) -> list[str]:
    """Return the commonest frames, and compounds such as date-entity."""
    counts = Counter(concept for sequence in sequences for concept in _HYPHENATED.findall(sequence))
    return [concept for concept, count in counts.most_common(_MOST_CONCEPTS) if count >= _MIN_CONCEPT_COUNT]
