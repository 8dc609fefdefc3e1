"""Gather varied raw sentences for a teacher to label, one on each line and the longest first.

Half of the words are narrative, 35% factual and 15% everyday sentences. The sources of a genre share its
words by their weights, so no book outweighs another. The same arguments always give the same file.
"""

import argparse
import logging
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from prose import clean_sentences, word_count
from text_sources import Source, kept_back, own_sources, published_sources

from fairseq_amr.corpora.languages import CORPUS_LANGUAGES
from fairseq_amr.corpora.sources import open_sentences
from fairseq_amr.errors import InputError
from fairseq_amr.files import open_output
from fairseq_amr.text.words import sentence_key

logger = logging.getLogger(__name__)

SHARES = {"narrative": 0.5, "factual": 0.35, "everyday": 0.15}
SEED = 1
_NAMES_A_TEST_BOOK = re.compile(
    r"\b(?:little prince|petit prince|kleine[nr]? prinz(?:en)?"
    r"|n[eé]mos?|nautilus|aronnax|ned land|vernes?)\b",
    re.IGNORECASE,
)


@dataclass
class _Supply:
    source: Source
    sentences: Iterator[str]
    words: int = 0


def held_out_keys(sources: Sequence[str]) -> set[str]:
    """Both sides of a pair of sentences are held out."""
    sides = (side for source in sources for e in open_sentences(source) for side in (e.sentence, e.target))
    return {sentence_key(side) for side in sides if isinstance(side, str)}


def sample(sources: Sequence[Source], language: str, words: int, held_out: set[str]) -> list[str]:
    """Take each sentence from the genre, and then the source, that is furthest behind its share."""
    seen = set(held_out)
    supplies = [_Supply(source, _new_sentences(source, language, seen)) for source in sources]
    left = {genre: [supply for supply in supplies if supply.source.genre == genre] for genre in SHARES}
    taken: Counter[str] = Counter()
    sentences = []
    while taken.total() < words:
        if not (genres := [genre for genre in SHARES if left[genre]]):
            raise InputError(f"the sources hold only {taken.total():,} words; lower --words or add --text")
        genre = min(genres, key=lambda genre: taken[genre] / SHARES[genre])
        supply = min(left[genre], key=lambda supply: supply.words / supply.source.weight)
        if (sentence := next(supply.sentences, None)) is None:
            left[genre].remove(supply)
            continue
        sentences.append(sentence)
        supply.words += (count := word_count(sentence))
        taken[genre] += count
    for supply in supplies:
        logger.info("%9d words  %-9s  %s", supply.words, supply.source.genre, supply.source.name)
    for genre in SHARES:
        logger.info("%9d words  %-9s  in all%s", taken[genre], genre, "" if left[genre] else "; it ran out")
    # Neighbours of one length leave a parser's batches little padding.
    return sorted(sentences, key=len, reverse=True)


def _new_sentences(source: Source, language: str, seen: set[str]) -> Iterator[str]:
    paragraphs = source.paragraphs.copy()
    random.Random(f"{SEED} {source.name}").shuffle(paragraphs)
    for paragraph in paragraphs:
        # A held-out line may hold several sentences.
        if sentence_key(paragraph) in seen:
            continue
        for sentence in clean_sentences(paragraph, language, source.is_edited):
            if (key := sentence_key(sentence)) not in seen and not _NAMES_A_TEST_BOOK.search(sentence):
                seen.add(key)
                yield sentence


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=CORPUS_LANGUAGES)
    parser.add_argument("--words", type=int, required=True, metavar="N")
    parser.add_argument(
        "--text",
        type=Path,
        action="append",
        default=[],
        metavar="FILE_OR_FOLDER",
        help="more sentences, one on each line; a file named fiction is narrative, one named requests is "
        "everyday text, and any other is factual",
    )
    parser.add_argument(
        "--held-out", action="append", default=[], metavar="SOURCE", help="sentences to keep out"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    args = parser.parse_args(arguments)
    if args.words < 1:
        parser.error("--words must be at least 1")
    try:
        sources = [source for path in args.text for source in own_sources(path)]
        held_out = held_out_keys(args.held_out) | kept_back(args.language)
        sources += published_sources(args.language, held_out)
        sentences = sample(sources, args.language, args.words, held_out)
        with open_output(args.output) as output:
            output.writelines(f"{sentence}\n" for sentence in sentences)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    main()
