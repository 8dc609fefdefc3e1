"""Running text to sentences that remember where they stood."""

import re
from collections.abc import Iterable, Iterator

import sentencex

from fairseq_amr.corpora.sentences import Sentence

_LINE_END = re.compile("[\r\n]")


def split_sentences(lines: Iterable[tuple[str, str]], language: str) -> Iterator[Sentence]:
    """Each line comes with its line end. A blank one ends a sentence, and other line ends count as spaces."""
    paragraph: list[tuple[str, str]] = []
    offset = 0
    for where, line in lines:
        paragraph.append((where, line))
        if not line.strip():
            yield from _sentences(paragraph, offset, language)
            offset += sum(len(line) for _, line in paragraph)
            paragraph = []
    yield from _sentences(paragraph, offset, language)


def _sentences(paragraph: list[tuple[str, str]], offset: int, language: str) -> Iterator[Sentence]:
    text = _LINE_END.sub(" ", "".join(line for _, line in paragraph))
    ends = [found["end_index"] for found in sentencex.get_sentence_boundaries(language, text)]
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
