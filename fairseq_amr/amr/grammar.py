"""An incremental grammar of the sequences that ``restore`` reads without repair.

A ``Prefix`` takes bytes, because a subword may end inside a character. It never changes, so the hypotheses
of a beam can share one.
"""

import itertools
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from fairseq_amr.amr.coreference import deinverted_triple
from fairseq_amr.amr.notation import Kind, is_closed_string, lex, spell_label
from fairseq_amr.amr.penman_io import MAX_DEPTH

# One of these completes any character whose first bytes are valid UTF-8.
_CHARACTER_ENDINGS = b"", b"\x80", b"\x80\x80", b"\xa0\x80", b"\x80\x80\x80", b"\x90\x80\x80"
# Ways to end a word: unchanged, distinct from a sibling, after an escape, and in a new string.
_WORD_ENDINGS = b"", b"x", b"<", b" x"


class _Expected(Enum):
    ROOT = auto()
    OWN_POINTER = auto()
    CONCEPT = auto()
    EDGE = auto()
    VALUE = auto()
    NOTHING = auto()


class _OpenNode(NamedTuple):
    """An unclosed node, with its finished ``edges`` and the ``role`` of the edge being written."""

    parent: "_OpenNode | None"
    depth: int
    pointer: str = ""
    concept: str = ""
    edges: tuple[Hashable, ...] = ()
    role: str = ""


class Prefix(NamedTuple):
    """The state after part of a sequence. ``word`` is the unfinished word, or None at the start."""

    has_pointers: bool
    word: bytes | None = None
    expected: _Expected = _Expected.ROOT
    node: _OpenNode = _OpenNode(None, 0)
    defined: frozenset[str] = frozenset()
    undefined: frozenset[str] = frozenset()
    triples: frozenset[Hashable] = frozenset()

    def extended(self, text: bytes) -> "Prefix | None":
        """Append ``text``, or return None if it finishes an invalid word. ``ending`` checks the last."""
        first, *others = text.split(b" ")
        if self.word is None and first:
            return None
        prefix: Prefix | None = self
        word = None if self.word is None else self.word + first
        for following in others:
            if word is not None and word.startswith(b'"') and not is_closed_string(word.decode("latin-1")):
                word += b" " + following
                continue
            if word is not None:
                prefix = prefix and _after(prefix, word)
            word = following
        return prefix and prefix._replace(word=word)

    def ending(self, most_words: int) -> bytes | None:
        """Return a short text that completes the graph within ``most_words``, or None."""
        prefix, begun, words = self, self.word or b"", []
        for _ in range(most_words + 1):
            for word in _words_for(prefix, begun):
                if after := _after(prefix, word):
                    break
            else:
                return None
            words.append(word[len(begun) :])
            prefix, begun = after, b""
            if prefix.expected is _Expected.NOTHING:
                return b" " * (self.word is None) + b" ".join(words)
        return None


def _words_for(prefix: Prefix, begun: bytes) -> Iterator[bytes]:
    """Yield the possible next words that start with ``begun``, those that end the graph soonest first."""
    expected = prefix.expected
    if begun.startswith(b"<") or expected is _Expected.OWN_POINTER:
        known = sorted(prefix.undefined if expected is _Expected.OWN_POINTER else prefix.defined)
        yield from (word for word in map(str.encode, known) if word.startswith(begun))
        stem = begun if len(begun) > 2 else b"<p"
        digits = range(len(prefix.defined) + 1, len(prefix.defined) + 10)
        fresh = (stem, stem + b">", *(b"%b%d>" % (stem, number) for number in digits))
        yield from (word for word in fresh if word.startswith(begun))
    elif begun:
        for character, letters in itertools.product(_CHARACTER_ENDINGS, _WORD_ENDINGS):
            word = begun + character + letters
            yield from (word, word + b'"', word + b' "') if begun.startswith(b'"') else (word,)
    elif expected is _Expected.EDGE:
        yield from (b")", b":op%d" % (len(prefix.node.edges) + 1))
    else:
        opens = expected is _Expected.ROOT or (expected is _Expected.VALUE and prefix.undefined)
        yield from (b"(", b"thing", b"-") if opens else (b"thing", b"-")


def _after(prefix: Prefix, word: bytes) -> Prefix | None:
    kind, text = _lexeme(word)
    node, expected = prefix.node, prefix.expected
    if kind is Kind.OPEN and expected in (_Expected.ROOT, _Expected.VALUE) and node.depth < MAX_DEPTH:
        head = _Expected.OWN_POINTER if prefix.has_pointers else _Expected.CONCEPT
        return prefix._replace(expected=head, node=_OpenNode(node, node.depth + 1))
    if kind is Kind.POINTER and expected is _Expected.OWN_POINTER and text not in prefix.defined:
        return _defining(prefix, text)
    if kind is Kind.LABEL and expected is _Expected.CONCEPT:
        return prefix._replace(expected=_Expected.EDGE, node=node._replace(concept=text))
    if kind is Kind.ROLE and expected is _Expected.EDGE:
        return prefix._replace(expected=_Expected.VALUE, node=node._replace(role=text))
    if kind is Kind.LABEL and expected is _Expected.VALUE:
        return _with_edge(prefix, node, text)
    if kind is Kind.POINTER and expected is _Expected.VALUE and prefix.has_pointers:
        stated = _with_triple(
            prefix._replace(undefined=prefix.undefined | {text} - prefix.defined), node, text
        )
        return stated and _with_edge(stated, node, (text,))
    if kind is Kind.CLOSE and expected is _Expected.EDGE and node.parent:
        if node.depth == 1:
            return None if prefix.undefined else prefix._replace(expected=_Expected.NOTHING)
        return _with_edge(prefix, node.parent, (node.pointer or (node.concept, node.edges), None))
    return None


def _defining(prefix: Prefix, pointer: str) -> Prefix | None:
    node = prefix.node
    defined = prefix._replace(
        expected=_Expected.CONCEPT,
        node=node._replace(pointer=pointer),
        defined=prefix.defined | {pointer},
        undefined=prefix.undefined - {pointer},
    )
    return _with_triple(defined, node.parent, pointer) if node.parent and node.depth > 1 else defined


def _with_triple(prefix: Prefix, source: _OpenNode, target: str) -> Prefix | None:
    triple = deinverted_triple(source.pointer, source.role, target)
    return None if triple in prefix.triples else prefix._replace(triples=prefix.triples | {triple})


def _with_edge(prefix: Prefix, source: _OpenNode, value: Hashable) -> Prefix | None:
    if (source.role, value) in source.edges:
        return None
    node = source._replace(edges=(*source.edges, (source.role, value)))
    return prefix._replace(expected=_Expected.EDGE, node=node)


@lru_cache(maxsize=1 << 16)
def _lexeme(word: bytes) -> tuple[Kind | None, str]:
    """Return a word's kind and text. The kind is None unless ``linearize`` would spell it so."""
    repairs: set[str] = set()
    try:
        ((kind, text),) = lex(word.decode(), repairs)
    except ValueError:
        return None, ""
    spelling = spell_label(text) if kind is Kind.LABEL else text
    return kind if not repairs and spelling.encode() == word else None, text
