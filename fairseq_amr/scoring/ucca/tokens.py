"""Comparing two UCCA graphs that cut the same characters into different tokens."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from fairseq_amr.text.words import normalize_unicode
from fairseq_amr.ucca.graph import Graph, Token, looks_like_punctuation


def characters(word: str) -> str:
    """Return the visible characters, without white space."""
    return "".join(normalize_unicode(word).split())


def token_bits(gold: Graph, predicted: Graph) -> tuple[list[int], list[int]]:
    """Return the bits that each token of each graph adds to a yield. Punctuation adds none.

    The text is cut wherever either graph ends a token, and each piece has a bit. The gold graph says which
    pieces are punctuation, so ``loudly.`` has the bit of ``loudly``. A mark that only the prediction sets off
    from its word, as in ``Mr .``, has no bit either.
    """
    if gold.words == predicted.words or not predicted.tokens:
        return _own_bits(gold.tokens), _own_bits(predicted.tokens)
    words = [[characters(word) for word in graph.words] for graph in (gold, predicted)]
    edges = [[0, *accumulate(map(len, own))] for own in words]
    text, cuts = "".join(words[0]), sorted({*edges[0], *edges[1]})
    pieces = [text[start:end] for start, end in pairwise(cuts)]
    ours, theirs = (
        [range(bisect_left(cuts, start), bisect_left(cuts, end)) for start, end in pairwise(own)]
        for own in edges
    )
    shared, counted = {*ours} & {*theirs}, set[int]()
    for token, own in zip(gold.tokens, ours, strict=True):
        if own in shared or not token.is_punctuation:
            counted.update([piece for piece in own if not looks_like_punctuation(pieces[piece])] or own)

    def bits(token: Token, own: range) -> int:
        return 0 if token.is_punctuation else sum(1 << piece for piece in own if piece in counted)

    return list(map(bits, gold.tokens, ours)), list(map(bits, predicted.tokens, theirs))


def _own_bits(tokens: Sequence[Token]) -> list[int]:
    return [0 if token.is_punctuation else 1 << position for position, token in enumerate(tokens)]
