"""Running text to sentences that remember where they stood."""

import re
from collections.abc import Iterable, Iterator

import sentencex

from fairseq_amr.corpora.sentences import Sentence

_LINE_END = re.compile("[\r\n]")
_ENCLOSING = re.compile(r"""[][(){}<>"'`“”„‘’‚«»‹›]""")  # noqa: RUF001
_CLOSERS = re.compile(rf"{_ENCLOSING.pattern}*")
_LONG_SENTENCE = 300


def split_sentences(
    lines: Iterable[tuple[str, str]], language: str, longest_enclosure: int = _LONG_SENTENCE
) -> Iterator[Sentence]:
    """Each line comes with its line end. A blank one ends a sentence, and other line ends count as spaces.

    A sentence of more than ``longest_enclosure`` characters is split inside its quotes and brackets too.
    """
    paragraph: list[tuple[str, str]] = []
    offset = 0
    for where, line in lines:
        paragraph.append((where, line))
        if not line.strip():
            yield from _sentences(paragraph, offset, language, longest_enclosure)
            offset += sum(len(line) for _, line in paragraph)
            paragraph = []
    yield from _sentences(paragraph, offset, language, longest_enclosure)


def _sentences(
    paragraph: list[tuple[str, str]], offset: int, language: str, longest_enclosure: int
) -> Iterator[Sentence]:
    text = _LINE_END.sub(" ", "".join(line for _, line in paragraph))
    ends = list(_ends(text, language, longest_enclosure))
    lines, line_end = iter(paragraph), 0
    # Cutting the text at the ends, rather than taking the library's sentences, can lose none of it.
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if sentence := text[start:end].strip():
            start = text.index(sentence, start)
            while line_end <= start:
                where, line = next(lines)
                line_end += len(line)
            start += offset
            yield Sentence(sentence, where, f"{start}-{start + len(sentence)}", start)


def _ends(text: str, language: str, longest_enclosure: int) -> Iterator[int]:
    """sentencex never splits inside brackets or quotes, so a stray one would hold a whole page together."""
    for found in sentencex.get_sentence_boundaries(language, text):
        start, end = found["start_index"], found["end_index"]
        if end - start > longest_enclosure:
            unenclosed = _ENCLOSING.sub(" ", text[start:end])
            for inner in sentencex.get_sentence_boundaries(language, unenclosed)[:-1]:
                stop = start + len(inner["text"].rstrip()) + inner["start_index"]
                yield next(_CLOSERS.finditer(text, stop, end)).end()
        yield end
