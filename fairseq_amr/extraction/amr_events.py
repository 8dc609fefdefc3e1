"""Read the nodes and events of an AMR graph."""

import re
from collections.abc import Iterator, Sequence

import penman

from fairseq_amr.amr.alignment.mentions import SENSE
from fairseq_amr.extraction import modality
from fairseq_amr.extraction.amr_values import CONJUNCTIONS, amr_value
from fairseq_amr.extraction.anchoring import GRAMMATICAL_ROLES, Link, Vertex, anchored, finer_tokens
from fairseq_amr.extraction.phrases import Phrases
from fairseq_amr.extraction.records import Argument, Event, Extraction, in_order
from fairseq_amr.extraction.text import Text
from fairseq_amr.text.tokens import Span
from fairseq_amr.text.words import normalized

# Each modal frame, with the role of the event that it qualifies.
_MODALS = {
    ("possible-01", "ARG1"): modality.POSSIBLE,
    ("possible", "domain"): modality.POSSIBLE,
    ("capable-01", "ARG2"): modality.POSSIBLE,
    ("likely-01", "ARG1"): modality.LIKELY,
    ("permit-01", "ARG1"): modality.PERMITTED,
    ("recommend-01", "ARG1"): modality.RECOMMENDED,
    ("obligate-01", "ARG2"): modality.NECESSARY,
}
_RELATION = re.compile(r".*-91|contrast-01|cause-01|mean-01|resemble-01")
_CORE_ROLE = re.compile(r"ARG[0-9]+|domain")
_OPERAND = re.compile(r"op[0-9]+")


def extract_amr(tree: penman.Tree, sentence: str, offset: int, tokens: Sequence[Span]) -> Extraction:
    text = Text(sentence, offset, list(finer_tokens(sentence, tokens)))
    # Tokens are respelt one by one, so their offsets stay those of the original.
    words = [normalized(sentence[start:end]) for start, end in text.tokens]
    vertices = anchored(tree, words)
    phrases = Phrases(vertices, text, words)
    nodes = {vertex: vertex.variable for vertex in vertices if vertex.variable}
    shared = {node: list(filter(_is_shared, node.outgoing)) for node in nodes}
    links = [(id, link) for vertex, id in nodes.items() for link in vertex.outgoing]
    return Extraction(
        tuple(text.node(id, node.label, _mentions(node), amr_value(node)) for node, id in nodes.items()),
        in_order(
            _event(node, id, text, phrases, shared) for node, id in nodes.items() if _is_predicate(node)
        ),
        tuple((id, link.role, to, bool(link.site)) for id, link in links if (to := link.target.variable)),
        tuple((id, link.role, amr_value(link.target)) for id, link in links if not link.target.variable),
    )


def _mentions(vertex: Vertex) -> list[int]:
    return [*vertex.own_tokens(), *(at for link in vertex.incoming for at in link.tokens)]


def _is_predicate(vertex: Vertex) -> bool:
    has_core_role = any(_CORE_ROLE.fullmatch(link.role) for link in vertex.outgoing)
    return vertex.label not in CONJUNCTIONS and (has_core_role or bool(SENSE.search(vertex.label)))


def _event(vertex: Vertex, id: str, text: Text, phrases: Phrases, shared: dict[Vertex, list[Link]]) -> Event:
    def argument(link: Link, role: str, depth: int = 0) -> Argument:
        target = link.target
        conjuncts = target.outgoing if target.label in CONJUNCTIONS and not depth else []
        return Argument(
            role=role,
            **text.place(phrases.of_argument(link, vertex)),
            node=target.variable,
            concept=target.label if target.variable else None,
            value=amr_value(target),
            remote=link.site is not None,
            members=tuple(argument(one, role, 1) for one in conjuncts if _OPERAND.fullmatch(one.role)),
        )

    scopes = list(_scopes(vertex))
    links = [link for link in vertex.outgoing if link.role not in (*GRAMMATICAL_ROLES, "name")]
    for scope in scopes:
        taken = {link.role for link in links}
        links += [link for link in shared[scope.source] if link.role not in taken]
    place = text.place(phrases.of_predicate(vertex))
    arguments = in_order(argument(link, link.role) for link in links)
    negated, mood = _status(vertex, scopes)
    return Event(
        predicate=vertex.label,
        kind=_kind(vertex, place["text"] or ""),
        negated=negated,
        modality=mood,
        **place,
        node=id,
        arguments=arguments,
    )


def _scopes(vertex: Vertex) -> Iterator[Link]:
    """Yield the links from the conjunctions and modals that govern a predicate, innermost first."""
    seen = {vertex}
    while link := next(
        (link for link in vertex.incoming if _governs(link) and link.source not in seen), None
    ):
        yield link
        seen.add(vertex := link.source)


def _governs(link: Link) -> bool:
    is_conjunct = link.source.label in CONJUNCTIONS and bool(_OPERAND.fullmatch(link.role))
    return not link.site and (is_conjunct or (link.source.label, link.role) in _MODALS)


def _is_shared(link: Link) -> bool:
    """A conjunction shares all its arguments with its conjuncts, and a modal its circumstances."""
    if link.role in GRAMMATICAL_ROLES or _OPERAND.fullmatch(link.role):
        return False
    return link.source.label in CONJUNCTIONS or link.role in ("time", "location", "condition")


def _status(vertex: Vertex, scopes: Sequence[Link]) -> tuple[bool, str | None]:
    """Return whether the predicate is negated, and its modality."""
    negated, moods = _is_negated(vertex), []
    for link in scopes:
        modal, is_negated = _MODALS.get((link.source.label, link.role)), _is_negated(link.source)
        negated ^= is_negated and (not modal or modal.denies)
        if modal:
            moods.append(modal.opposite if is_negated else modal.name)
    for scope in vertex, *(link.source for link in scopes):
        if scope.has("mode", "imperative"):
            moods.append("imperative")
        if scope.has("mode", "interrogative") or scope.has("polarity", "amr-unknown"):
            moods.append("questioned")
        is_condition = any(link.role == "condition" for link in scope.incoming)
        if is_condition or _is_argument(scope, "have-condition-91", "ARG2"):
            moods.append("hypothetical")
    return negated, next(iter(moods), None)


def _is_negated(vertex: Vertex) -> bool:
    is_reified = any(
        (link.source.label, link.role) == ("have-polarity-91", "ARG1") and link.source.has("ARG2", "-")
        for link in vertex.incoming
    )
    return is_reified or vertex.label == "neither" or vertex.has("polarity", "-")


def _is_argument(vertex: Vertex, frame: str, role: str) -> bool:
    return any((link.source.label, link.role) == (frame, role) for link in vertex.incoming)


def _kind(vertex: Vertex, word: str) -> str:
    if any((vertex.label, link.role) in _MODALS for link in vertex.outgoing) and not vertex.child("ARG0"):
        return "modal"
    if _RELATION.fullmatch(vertex.label):
        return "relation"
    if vertex.parent and _only_describes(vertex, vertex.parent, word):
        return "modifier"
    is_adjective = _is_argument(vertex, "have-degree-91", "ARG2")
    return "event" if SENSE.search(vertex.label) and not is_adjective else "state"


def _only_describes(vertex: Vertex, head: Vertex, word: str) -> bool:
    """Tell "new car", "teacher" and "ran quickly" from a relative clause, which follows its head."""
    participants = [link.target for link in vertex.outgoing if _CORE_ROLE.fullmatch(link.role)]
    follows = min(vertex.tokens, default=-1) > max(head.own_tokens(), default=-1) >= 0
    is_attribute = participants == [head] or (vertex.role == "mod" and not participants)
    return is_attribute and (word.endswith("ly") or not follows)
