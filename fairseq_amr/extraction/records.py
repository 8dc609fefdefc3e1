"""What extraction gives for either formalism."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fairseq_amr.text.tokens import Span

Value = str | int | float | dict[str, Any] | None


@dataclass(frozen=True, kw_only=True)
class Node:
    """An AMR node or a UCCA unit, with its own words.

    Attributes:
        id: The AMR variable, or the unit's number in MRP, as a string.
        concept: The AMR concept, or the unit's UCCA categories.
        spans: The start and end of each run of its words in the sentence. It may have none.
        text: Those words, or None.
        value: The [name, date or quantity](events.md#values) that it stands for, or None.

    >>> [(node.concept, node.spans) for node in Parser().parse("The boy sleeps.").nodes]
    [('sleep-01', ((8, 14),)), ('boy', ((4, 7),))]
    """

    id: str
    concept: str
    spans: tuple[Span, ...]
    text: str | None
    value: Value = field(hash=False)


@dataclass(frozen=True, kw_only=True)
class Argument:
    """A participant or circumstance of an event.

    Attributes:
        role: An AMR role such as ``ARG0`` or ``time``, or a UCCA category such as ``A``.
        text, span: The whole phrase, and its start and end in the sentence. An implicit one has None.
        start, end: The phrase's offsets in the text given to ``parse_text``, or in spaCy's document.
        node, concept, value: The ``id``, ``concept`` and ``value`` of its ``Node``. A constant has no node.
        remote: Whether the phrase belongs elsewhere, through a re-entrancy or a remote edge.
        members: For a coordination, an ``Argument`` for each conjunct.

    >>> (argument,) = Parser().parse("The boy sleeps.").events[0].arguments
    >>> argument.role, argument.text, argument.span
    ('ARG0', 'The boy', (0, 7))
    """

    role: str
    text: str | None
    span: Span | None
    start: int | None
    end: int | None
    node: str | None
    concept: str | None
    value: Value = field(hash=False)
    remote: bool
    members: tuple["Argument", ...]


@dataclass(frozen=True, kw_only=True)
class Event:
    """A predicate with its arguments: an AMR frame or a UCCA scene.

    Attributes:
        predicate: The AMR concept, or the head word of the scene's main relation if it has one.
        kind: ``event``, ``state``, ``modifier``, ``modal`` or ``relation``: see [the kinds](events.md#kinds).
        negated: Whether the sentence denies it, as in "did not go" and "cannot go".
        modality: A word such as ``possible`` from [the modalities](events.md#modality), or None.
        text, span, start, end: The predicate's words, as in ``Argument``.
        node: The ``id`` of its ``Node``.
        arguments: Each ``Argument``, in the order of the sentence.

    >>> [(event.predicate, event.text, event.negated) for event in Parser().parse("The boy sleeps.").events]
    [('sleep-01', 'sleeps', False)]
    """

    predicate: str | None
    kind: str
    negated: bool
    modality: str | None
    text: str | None
    span: Span | None
    start: int | None
    end: int | None
    node: str
    arguments: tuple[Argument, ...]


class Extraction(NamedTuple):
    """``edges`` are (source, role, target, remote), and ``constants`` are (node, role, value)."""

    nodes: tuple[Node, ...] = ()
    events: tuple[Event, ...] = ()
    edges: tuple[tuple[str, str, str, bool], ...] = ()
    constants: tuple[tuple[str, str, Value], ...] = ()


def in_order(items: Iterable[Any]) -> tuple[Any, ...]:
    """Sort events or arguments as the sentence has them, with the wordless ones last."""
    return tuple(sorted(items, key=lambda item: (item.span is None, item.span)))
