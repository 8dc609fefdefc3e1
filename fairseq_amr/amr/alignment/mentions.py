"""Find where a tokenised sentence mentions a concept, a name or a number."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from fairseq_amr.amr.alignment.word_forms import (
    CUES,
    MARK,
    NEGATIVE_AFFIX,
    folded,
    is_derived,
    lemma_similarity,
    other_names,
)
from fairseq_amr.amr.numerals.values import numerals, value_of

_MARKUP = re.compile(r"</?(?:i|b|u|em|sup|sub|italic|bold|xref|sec-title)\b[^<>]{0,200}>")
_PIECE = re.compile(rf"n ?['’] ?t\b|(?:(?!n['’]t\b)[^\W\d_]{MARK}*)+|\d+|[%$€£/<>=~\u223c°]")
SENSE = re.compile(r"-[0-9]{2,3}$")


class Mention(NamedTuple):
    """A span of pieces from ``start`` up to ``end``, with the quality of the match from 0 to 1."""

    start: int
    end: int
    quality: float

    @property
    def pieces(self) -> range:
        return range(self.start, self.end)


class Piece(NamedTuple):
    key: str
    token: int
    start: int
    end: int


class Sentence:
    """A sentence cut into pieces (runs of letters or digits), so that "B-Raf" matches "BRAF"."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.text = _MARKUP.sub(lambda tag: " " * len(tag[0]), " ".join(tokens)).replace("\0", " ")
        self.is_upper_case = self.text.isupper() and len(tokens) > 2
        ends = list(accumulate(len(token) + 1 for token in tokens))
        self.pieces = [
            Piece(folded(match[0]) or match[0], bisect_right(ends, match.start()), *match.span())
            for match in _PIECE.finditer(self.text)
        ]
        self.numerals = list(numerals(self.text))
        self._texts: dict[tuple[str, float], list[Mention]] = {}
        self._starts = [piece.start for piece in self.pieces]
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, piece in enumerate(self.pieces):
            self._places[piece.key].append(index)
        self._by_opening: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for key in self._places:
            for core in dict.fromkeys([key, NEGATIVE_AFFIX.sub("", key, count=1)]):
                for length in (2, 3):
                    self._by_opening[core[:length]].append((key, core))
        self._values: dict[str | None, list[Mention]] = defaultdict(list)
        for numeral in self.numerals:
            quality = 0.7 if numeral.kind == "implied" else 1
            self._values[value_of(numeral.spelling)].append(self.between(numeral.start, numeral.end, quality))

    def between(self, start: int, end: int, quality: float = 1) -> Mention:
        """Return the pieces that overlap these characters."""
        first = max(bisect_right(self._starts, start) - 1, 0)
        return Mention(first + (self.pieces[first].end <= start), bisect_left(self._starts, end), quality)

    def extent(self, mention: Mention) -> tuple[int, int]:
        return self.pieces[mention.start].start, self.pieces[mention.end - 1].end

    def tokens(self, mention: Mention) -> list[int]:
        """Return the mention's token positions, without inner symbols such as the slash in "PI3K / AKT"."""
        pieces = self.pieces[mention.start : mention.end]
        return sorted({piece.token for piece in pieces if piece.key.isalnum()} or {pieces[0].token})

    def is_whole(self, mention: Mention) -> bool:
        """Return whether the mention is a whole word, unlike "ERK" in "ERK2"."""
        start, end = self.extent(mention)
        return not (self.text[start - 1 : start].isalnum() or self.text[end : end + 1].isalnum())

    def has(self, key: str) -> bool:
        return key in self._places

    def of_words(self, words: Sequence[str], quality: float) -> list[Mention]:
        return [Mention(at, at + 1, quality) for word in words for at in self._places.get(word, ())]

    def of_text(self, text: str, quality: float = 1) -> list[Mention]:
        """Find the runs of pieces that have the text's letters and digits."""
        if (text, quality) not in self._texts:
            self._texts[text, quality] = list(self._runs(text, quality))
        return self._texts[text, quality]

    def _runs(self, text: str, quality: float) -> Iterator[Mention]:
        key = folded(text)
        openings = {key[:length] for length in range(1, 41)} | {folded(_first_piece(text))}
        for start in sorted(at for opening in openings for at in self._places.get(opening, ())):
            end, matched = start, 0
            while matched < len(key) and end < len(self.pieces):
                piece = self.pieces[end].key
                if piece.isalnum() and not key.startswith(piece, matched):
                    break
                end, matched = end + 1, matched + len(piece) * piece.isalnum()
            if matched == len(key):
                yield Mention(start, end, quality)

    def of_number(self, spelling: str) -> list[Mention]:
        value = value_of(spelling)
        return self._values.get(value, []) if value else []

    def of_name(self, name: str) -> list[Mention]:
        """Find the name itself, its adjective, its plural or its initials."""
        key = folded(name)
        derived = [word for word, _ in self._by_opening.get(key[:3], ()) if is_derived(key, word)]
        others = [mention for other in other_names(name) for mention in self.of_text(other, 0.7)]
        return [*self.of_text(name), *self.of_words(derived, 0.8), *others]

    def of_concept(self, concept: str) -> list[Mention]:
        lemma = SENSE.sub("", concept).lower()
        found = self.of_words(
            [*CUES.get(concept, ()), *(CUES.get(lemma, ()) if lemma != concept else ())], 0.7
        )
        words = [folded(word) for word in lemma.split("-")]
        found += self._of_lemma("".join(words))
        if len(words) > 1:
            found += self._of_phrase(words, is_frame=concept.endswith("-91"))
        return found

    def has_concept(self, concept: str) -> bool:
        return self.has(SENSE.sub("", concept)) or bool(self.of_concept(concept))

    def _of_lemma(self, lemma: str) -> Iterator[Mention]:
        for word, core in dict.fromkeys(self._by_opening.get(lemma[: 2 if len(lemma) < 4 else 3], ())):
            if quality := lemma_similarity(lemma, core):
                yield from self.of_words([word], quality - 0.25 * (core != word))
        if len(lemma) == 1:
            yield from self.of_words([lemma], 1)
        yield from (mention for mention in self.of_text(lemma, 0.9) if mention.end > mention.start + 1)

    def _of_phrase(self, words: list[str], is_frame: bool) -> Iterator[Mention]:
        """Find "cell-line" in "cell lines", or only the head of "give-up" in "gave it up"."""
        for first in [*self._of_lemma(words[0]), *self.of_words(CUES.get(words[0], ()), 0.7)]:
            following = self.pieces[first.end : first.end + len(words) - 1]
            similarities = [
                lemma_similarity(word, piece.key) for word, piece in zip(words[1:], following, strict=False)
            ]
            if len(following) == len(words) - 1 and all(similarities):
                yield Mention(first.start, first.end + len(following), first.quality + 0.1)
            elif not is_frame:
                yield first._replace(quality=first.quality * 0.5)
        if not is_frame and len(words[-1]) > 3 and words[-1] not in ("entity", "quantity"):
            yield from (last._replace(quality=last.quality * 0.45) for last in self._of_lemma(words[-1]))


def _first_piece(text: str) -> str:
    match = _PIECE.search(text)
    return match[0] if match else ""
