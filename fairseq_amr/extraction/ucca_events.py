"""Read the units and scenes of a UCCA graph as nodes and events."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from fairseq_amr.extraction import modality
from fairseq_amr.extraction.records import Argument, Event, Extraction, Value, in_order
from fairseq_amr.extraction.text import Text
from fairseq_amr.extraction.ucca_values import date_in, is_name, number_in
from fairseq_amr.text.words import plain_word
from fairseq_amr.ucca.formats.storage import is_name_of
from fairseq_amr.ucca.graph import Edge, Graph, bottom_up

_ROLES = ("A", "D", "T", "G")
_MAIN_RELATIONS = ("P", "S")
# English, French and German. French "ne" stands for all its pairs but "ne ... que", which means "only".
_NEGATION = re.compile(
    r"(?<!\S)(?:not(?! only\b)|n't|never|no|cannot|neither|nor|ne(?! que?\b)|n'(?! que?\b)|pas|jamais"
    r"|nicht(?! nur\b)|nie|niemals|kein(?:e[mnrs]?)?)(?!\S)"
)
_MODALS = {
    r"can|ca|cannot|could|able|kann(?:st)?|k[oö]nnte(?:st|n|t)?|könn(?:en|t)"
    r"|peu(?:x|t|vent)|pou(?:v|rr|rri|vi)(?:ons|ez|ai[st]|aient|a|ont)": modality.POSSIBLE,
    r"should|ought|sollte(?:st|n|t)?|devr(?:ai[st]|aient|ions|iez)": modality.RECOMMENDED,
    r"darf(?:st)?|dürf(?:en|t)|durfte(?:st|n|t)?": modality.PERMITTED,
    r"need(?:s|ed)?|m[uü](?:ss|ß)(?:t|en|te(?:st|n|t)?)?": modality.NECESSARY,
    # After these, "not" belongs to the event: "may not go" is a possibility of not going.
    r"may|might|maybe|perhaps|vielleicht|peut-être": modality.POSSIBLE._replace(opposite="possible"),
    r"must|doi(?:s|t|vent)|dev(?:ons|ez|ai[st]|aient)|faut|fallait": modality.NECESSARY._replace(
        opposite="necessary", denies=True
    ),
}
# A longer adverbial, such as "for no good reason", does not negate its scene.
_LONGEST_OPERATOR = 3
_LONGEST_VALUE = 12


def extract_ucca(graph: Graph, offset: int, language: str) -> Extraction:
    units = _Units(graph, offset, is_name_of(language, "English"))
    edges = [(parent, edge) for parent, edge in graph.edges() if not graph.units[parent].is_linkage]
    return Extraction(
        tuple(
            units.text.node(_id(unit), units.categories(unit), units.yields[unit], units.value(unit))
            for unit in graph.units
            if not graph.units[unit].is_linkage
        ),
        in_order(event for unit in graph.units for event in units.events(unit)),
        tuple((_id(id), "+".join(edge.categories), _id(edge.child), edge.remote) for id, edge in edges),
    )


def _id(unit: int) -> str:
    return str(unit - 1)


class _Units:
    def __init__(self, graph: Graph, offset: int, is_english: bool) -> None:
        self.text = Text(graph.text or "", offset, [token.span for token in graph.tokens if token.span])
        self._graph, self._words = graph, [plain_word(word) for word in graph.words]
        self._is_english = is_english
        primary = {id: unit.primary_edges for id, unit in graph.units.items()}
        self._above = {edge.child: edge for edges in primary.values() for edge in edges}
        self._parent = {edge.child: id for id, edges in primary.items() for edge in edges}
        self.yields: dict[int, list[int]] = {}
        for id in bottom_up({id: [edge.child for edge in edges] for id, edges in primary.items()}):
            below = (at for edge in primary[id] for at in self.yields[edge.child])
            self.yields[id] = sorted([*graph.units[id].tokens, *below])

    def categories(self, unit: int) -> str:
        return "+".join(self._above[unit].categories) if unit in self._above else "ROOT"

    def events(self, scene: int) -> Iterator[Event]:
        """Yield the unit's event, if it is a scene."""
        edges = self._graph.units[scene].edges
        if not (main := next((edge for edge in edges if _is(edge, *_MAIN_RELATIONS)), None)):
            return
        head = self._head(main.child)
        # Older corpora put "did not" inside the main relation.
        around = [edge for edge in (*edges, *self._graph.units[main.child].edges) if _is(edge, "D", "F")]
        short = (own for edge in around if len(own := self.yields[edge.child]) <= _LONGEST_OPERATOR)
        verb = self._without_punctuation(self.yields[head])
        tokens = sorted({*chain(*short), *verb[:-1]})
        negated, mood = _status([self._operator(at) for at in tokens])
        roles = [(next((role for role in edge.categories if role in _ROLES), ""), edge) for edge in edges]
        is_noun = _is(main, "A") and len([edge for edge in edges if _is(edge, "A")]) == 1
        yield Event(
            predicate=" ".join(self._of(verb)).lower() or None,
            kind="modifier" if is_noun or self._is_attribute(main, edges) else _kind(main),
            negated=negated,
            modality=mood,
            **self.text.place(self._run(verb, head)),
            node=_id(scene),
            arguments=in_order(
                self._argument(role, self._to_phrase(scene, edge))
                for role, edge in roles
                if self._counts(role, edge)
            ),
        )

    def value(self, unit: int) -> Value:
        if not self._is_english or not (tokens := self.yields[unit]):
            return None
        words = self._of(tokens) if len(tokens) <= _LONGEST_VALUE else []
        if words and (date := date_in(words, self.categories(unit) in ("T", "D"))):
            return date
        is_pronoun = words == ["one"] and self.categories(unit) not in ("Q", "E")
        if words and not is_pronoun and (number := number_in(words)) is not None:
            return number
        head = self._head(unit)
        if not (own := self.yields[head]) or self._graph.units[head].edges:
            return None
        if is_name(self._of(own), opens_sentence=not any(map(str.isalnum, self._words[: own[0]]))):
            return " ".join(self._of(own))
        amounts = [self.value(edge.child) for edge in self._children(unit, "Q", "E")[:_LONGEST_VALUE]]
        number = next((amount for amount in amounts if isinstance(amount, int | float)), None)
        return None if number is None else {"quantity": number, "unit": " ".join(self._of(own))}

    def _to_phrase(self, scene: int, edge: Edge) -> Edge:
        """Lead a remote edge from a centre up to its phrase, unless that phrase contains the scene."""
        if not edge.remote:
            return edge
        around = [scene]
        while around[-1] in self._parent:
            around.append(self._parent[around[-1]])
        unit, head = edge.child, self._head(edge.child)
        while (parent := self._parent.get(unit, scene)) not in around and self._head(parent) == head:
            unit = parent
        return replace(edge, child=unit)

    def _argument(self, role: str, edge: Edge) -> Argument:
        unit = edge.child
        while len(inner := self._children(unit, "C")) == 1 and self._graph.units[inner[0].child].edges:
            unit = inner[0].child
        conjuncts = self._children(unit, "C") if self._children(unit, "N") else []
        # As in AMR, a phrase goes without its preposition.
        relators = {at for relator in self._children(edge.child, "R") for at in self.yields[relator.child]}
        tokens = self.yields[edge.child]
        words = [at for at in self._without_punctuation(tokens) if at not in relators]
        inside = [at for at in tokens if words[0] <= at <= words[-1]] if words else tokens
        return Argument(
            role=role,
            **self.text.place(self._run(inside, self._head(edge.child))),
            node=_id(edge.child),
            concept=self.categories(edge.child),
            value=self.value(edge.child),
            remote=edge.remote,
            members=tuple(self._argument(role, conjunct) for conjunct in conjuncts),
        )

    def _operator(self, at: int) -> str:
        """Respell a word for ``_status``: "have to" is a need, and "No," and the month May are nothing."""
        word, following = self._words[at].lower(), self._words[at + 1 : at + 2]
        if (word == "no" and following == [","]) or (at and self._words[at] == "May"):
            return ""
        return "need" if word in ("have", "has", "had") and following == ["to"] else word

    def _counts(self, role: str, edge: Edge) -> bool:
        """A bare negation is no argument, as ``negated`` reports it."""
        words = " ".join(self._of(self.yields[edge.child])).lower() if role == "D" else ""
        return bool(role) and not _NEGATION.fullmatch(words)

    def _is_attribute(self, main: Edge, edges: list[Edge]) -> bool:
        """Return whether the scene is an adjective, whose one participant is the noun after it."""
        participants = [edge for edge in edges if _is(edge, "A")]
        if not (_is(main, "S") and len(participants) == 1 and participants[0].remote):
            return False
        return self.yields[main.child] < self.yields[participants[0].child]

    def _run(self, tokens: list[int], head: int) -> range | None:
        """Of a discontiguous unit, choose the part with the head, or else the longest."""
        heart = next(iter(self.yields[head]), -1)
        run = max(self.text.runs(tokens), key=lambda run: (heart in run, len(run)), default=None)
        return run and self.text.balanced(run)

    def _without_punctuation(self, tokens: list[int]) -> list[int]:
        return [at for at in tokens if not self._graph.tokens[at].is_punctuation]

    def _head(self, unit: int) -> int:
        while len(centres := self._children(unit, "C")) == 1:
            unit = centres[0].child
        return unit

    def _children(self, unit: int, *categories: str) -> list[Edge]:
        return [edge for edge in self._graph.units[unit].primary_edges if _is(edge, *categories)]

    def _of(self, tokens: list[int]) -> list[str]:
        return [self._words[at] for at in tokens]


def _is(edge: Edge, *categories: str) -> bool:
    return any(category in categories for category in edge.categories)


def _kind(main: Edge) -> str:
    return "event" if _is(main, "P") else "state"


def _status(words: list[str]) -> tuple[bool, str | None]:
    """Return whether a scene with these adverbials and function words is negated, and its modality."""
    negated = bool(_NEGATION.search(" ".join(words)))
    modals = (modal for word in words for forms, modal in _MODALS.items() if re.fullmatch(forms, word))
    if not (modal := next(modals, None)):
        return negated, None
    return negated and modal.denies, modal.opposite if negated else modal.name
