"""Split running text into sentences, with their character offsets."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise

import sentencex

from fairseq_amr.corpora.languages import language_code
from fairseq_amr.corpora.sentences import Sentence

_LINE_END = re.compile("[\r\n]")
_ENCLOSING = re.compile(r"""[][(){}<>"'`“”„‘’‚«»‹›]""")  # noqa: RUF001
_CLOSERS = re.compile(rf"{_ENCLOSING.pattern}*")
# sentencex ends a sentence after German ordinals, French initials and titles, and the "?" of "Qui ? dit-il".
_ORDINAL = (
    r"\b(?i:[ai]m|ins|vom|beim|zu[mr]|unterm|de[mnrs]|die|das|(?:sein|ihr)e[mnrs]?)\s+\d{1,3}\."
    r"|\b\d\d?\.(?=\s+(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|Oktober|(?:Sept|Nov|Dez)ember)\b)"
)
_TITLE = r"(?<![\w°])(?:[A-ZÉ]|MM|Mme|Mlle|Mgr|[DP]r|Ste?|c(?=\.-à-d))\."
_BEFORE_MORE = r"""[.!?…»«“"](?=\s*[,;]|\s+[a-zà-ÿ])"""
_FALSE_ENDS = {"de": re.compile(f"{_ORDINAL}|{_BEFORE_MORE}"), "fr": re.compile(f"{_TITLE}|{_BEFORE_MORE}")}
# In "»Ja.« »Nein.«" it takes the two middle marks for a French pair.
_GERMAN_QUOTATION = re.compile(r"»(?![\s,;])([^»«]+)(?<!\s)«")
# It leaves the closing mark of a long quotation to the next sentence.
_CLOSING_GUILLEMET = re.compile(r"(?:(?:\s?»|«)(?![^\s.,;]|\.\.))?")
_LONG_SENTENCE = 300
# A paragraph is split this many characters at a time, so that text without blank lines takes little memory.
_WINDOW = 100_000
# An end this near the edge of a window may depend on what follows, such as a closing quote.
_MARGIN = 20_000


def split_sentences(
    lines: Iterable[tuple[str, str]], language: str, longest_enclosure: int = _LONG_SENTENCE
) -> Iterator[Sentence]:
    """Split lines, given with their line ends, into sentences. Only a blank line forces a break.

    A sentence of more than ``longest_enclosure`` characters is split inside its quotes and brackets too.
    """
    pending = _Pending(language_code(language), longest_enclosure)
    for where, line in lines:
        for start in range(0, len(line), _WINDOW):
            pending.add(where, line[start : start + _WINDOW])
            while pending.size > _WINDOW:
                yield from pending.take_window()
        if not line.strip():
            yield from pending.take_all()
    yield from pending.take_all()


class _Pending:
    """The text that has been read and not yet split."""

    def __init__(self, language: str, longest_enclosure: int) -> None:
        self.size = 0
        self._language, self._longest_enclosure = language, longest_enclosure
        self._offset = 0
        self._pieces: list[str] = []
        # For each line, the offset of its end and its place in the input.
        self._lines: deque[tuple[int, str]] = deque()

    def add(self, where: str, text: str) -> None:
        self._pieces.append(_LINE_END.sub(" ", text))
        self.size += len(text)
        self._lines.append((self._offset + self.size, where))

    def take_all(self) -> list[Sentence]:
        text = "".join(self._pieces)
        return self._take(text, [*(end for end, _ in self._ends(text)), len(text)])

    def take_window(self) -> list[Sentence]:
        """Take the sentences up to the last end before the margin, preferring an end outside quotes."""
        text, limit = "".join(self._pieces), _WINDOW - _MARGIN
        ends = [(end, is_enclosed) for end, is_enclosed in self._ends(text[:_WINDOW]) if 0 < end <= limit]
        # Text with no end at all is far too long for any model, and is cut at a space.
        stops = [end for end, is_enclosed in ends if not is_enclosed] or [end for end, _ in ends]
        stop = stops[-1] if stops else text.rfind(" ", 0, limit) + 1 or limit
        return self._take(text, [*(end for end, _ in ends if end < stop), stop])

    def _take(self, text: str, ends: list[int]) -> list[Sentence]:
        sentences = []
        # Cutting at the offsets, instead of taking the library's sentences, cannot lose any text.
        for start, end in pairwise([0, *ends]):
            if sentence := text[start:end].strip():
                start = self._offset + text.index(sentence, start)
                self._drop_lines_before(start)
                sentences.append(
                    Sentence(sentence, self._lines[0][1], f"{start}-{start + len(sentence)}", start)
                )
        self._pieces = [text[ends[-1] :]]
        self._offset, self.size = self._offset + ends[-1], len(text) - ends[-1]
        self._drop_lines_before(self._offset)
        return sentences

    def _drop_lines_before(self, offset: int) -> None:
        while self._lines and self._lines[0][0] <= offset:
            self._lines.popleft()

    def _ends(self, text: str) -> Iterator[tuple[int, bool]]:
        """Yield the end of each sentence, and whether it lies inside brackets or quotes."""
        if self._language not in _FALSE_ENDS:
            yield from self._possible_ends(text)
            return
        if self._language == "de":
            text = _GERMAN_QUOTATION.sub(r"„\1“", text)
        false_ends = {match.end() for match in _FALSE_ENDS[self._language].finditer(text)}
        start = 0
        for end, is_enclosed in self._possible_ends(text):
            stop = start + len(text[start:end].rstrip())
            start = next(_CLOSING_GUILLEMET.finditer(text, stop)).end()
            if start not in false_ends:
                yield start, is_enclosed

    def _possible_ends(self, text: str) -> Iterator[tuple[int, bool]]:
        """sentencex never splits inside brackets or quotes, so a stray one would hold a page together."""
        for found in sentencex.get_sentence_boundaries(self._language, text):
            start, end = found["start_index"], found["end_index"]
            if end - start > self._longest_enclosure:
                unenclosed = _ENCLOSING.sub(" ", text[start:end])
                for inner in sentencex.get_sentence_boundaries(self._language, unenclosed)[:-1]:
                    stop = start + len(inner["text"].rstrip()) + inner["start_index"]
                    yield next(_CLOSERS.finditer(text, stop, end)).end(), True
            yield end, False
