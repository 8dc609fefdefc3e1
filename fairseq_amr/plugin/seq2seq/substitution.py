"""Augmentation that teaches a small model to copy words that it has never seen."""

import random
from collections.abc import Iterator, Sequence

from fairseq_amr.text.subwords import WORD_START

_MIN_LETTERS = 4
# Every named entity has this concept, so it is no copy of the word in "her name is Maria".
_NAME = WORD_START + "name"


class Substitution:
    """Replaces a word that stands in both a sentence and its graph by the same random pieces in both."""

    def __init__(self, pieces: Sequence[str], rate: float) -> None:
        self._pieces, self._rate = pieces, rate
        self._starts = {i for i, piece in enumerate(pieces) if piece[0] == WORD_START and piece[1:].isalpha()}
        self._continuations = {i for i, piece in enumerate(pieces) if piece.isalpha()}
        self._start_pool = sorted(self._starts)
        self._continuation_pool = sorted(self._continuations)

    def __call__(
        self, source: list[int], target: list[int], rng: random.Random
    ) -> tuple[list[int], list[int]]:
        source_words, target_words = list(self._words(source)), list(self._words(target))
        replacements = {}
        for word in dict.fromkeys(target_words):
            if word[0] not in self._starts:
                continue
            spelling = "".join(self._pieces[i] for i in word)
            if len(spelling.removeprefix(WORD_START)) < _MIN_LETTERS or spelling == _NAME:
                continue
            if rng.random() < self._rate and any(other[: len(word)] == word for other in source_words):
                rest = rng.choices(self._continuation_pool, k=rng.randrange(len(word) + 1))
                replacements[word] = (rng.choice(self._start_pool), *rest)
        return (
            [index for word in source_words for index in _with_new_stem(word, replacements)],
            [index for word in target_words for index in replacements.get(word, word)],
        )

    def _words(self, ids: list[int]) -> Iterator[tuple[int, ...]]:
        """Group the ids into words. A piece that is not part of a word of letters stands alone."""
        start = 0
        for end in range(1, len(ids) + 1):
            if end == len(ids) or ids[start] not in self._starts or ids[end] not in self._continuations:
                yield tuple(ids[start:end])
                start = end


def _with_new_stem(word: tuple[int, ...], stems: dict[tuple[int, ...], tuple[int, ...]]) -> tuple[int, ...]:
    """Replace the word's stem, keeping an ending such as ``s`` or ``ed``."""
    for length in range(len(word), 0, -1):
        if word[:length] in stems:
            return stems[word[:length]] + word[length:]
    return word
