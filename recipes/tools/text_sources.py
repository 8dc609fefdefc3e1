"""The sources of varied text: the files pinned in text_sources.tsv, catalogue corpora and a user's files."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from prose import PARAGRAPH_READERS

from fairseq_amr.corpora import catalogue, pins
from fairseq_amr.corpora.download import PinnedFile
from fairseq_amr.corpora.readers import read_text
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.corpora.split_files import files_in
from fairseq_amr.text.words import sentence_key

PINNED = Path(__file__).with_suffix(".tsv")
MIRROR_PATH = "varied_text"
NTREX_KEPT_BACK = 300
# Tatoeba quotes these books, whose translations can be told only by their English side.
_TEST_BOOKS = "little-prince", "en-20k"
_GENRE_AND_WEIGHT_OF_NAME = {
    "fiction": ("narrative", 4),
    "requests": ("everyday", 1),
    "government": ("factual", 1),
    "news": ("factual", 2),
}


@dataclass(frozen=True)
class Source:
    """A source gives its genre words in proportion to ``weight``, which is 1 for a book or an article."""

    name: str
    genre: str
    weight: int
    paragraphs: list[str]
    is_edited: bool = True


def own_sources(path: Path) -> Iterator[Source]:
    """Read a file or folder with a sentence on each line. A file's name gives its genre."""
    for file in files_in(path) if path.is_dir() else [path]:
        genre, weight = _GENRE_AND_WEIGHT_OF_NAME.get(file.name.partition(".")[0], ("factual", 4))
        lines = [example.sentence for example in read_text(file)]
        yield Source(file.name, genre, weight, lines, is_edited=False)


def published_sources(language: str, held_out: set[str]) -> Iterator[Source]:
    """Leave out the translations of the English sentences whose keys are ``held_out``."""
    yield from _pinned_sources(language)
    if language == "en":
        folder = _fetched(pins.GUTENBERG, "amr/gutenberg", "public domain in the USA", "Project Gutenberg")
        for pin in pins.GUTENBERG:
            yield Source(pin.name, "narrative", 1, PARAGRAPH_READERS["gutenberg"](folder / pin.name))
    unwanted = held_out | {sentence_key(e.sentence) for book in _TEST_BOOKS for e in open_source(book)}
    yield Source("ntrex", "factual", 3, one_side(_pairs("ntrex", language), language, unwanted))
    yield Source("tatoeba", "everyday", 3, one_side(_pairs("tatoeba", language), language, unwanted))


def kept_back(language: str) -> set[str]:
    """Return the keys of NTREX's last sentences, which are left for reading a trained parser's graphs."""
    return {sentence_key(side) for pair in _pairs("ntrex", language)[-NTREX_KEPT_BACK:] for side in pair}


def _pairs(corpus: str, language: str) -> list[tuple[str, str]]:
    examples = open_source(f"{corpus}-en-{'fr' if language == 'fr' else 'de'}")
    return [(example.sentence, str(example.target)) for example in examples]


def one_side(pairs: list[tuple[str, str]], language: str, unwanted: set[str]) -> list[str]:
    """Return a language's side of pairs with English, without the translations of unwanted sentences."""
    side = 0 if language == "en" else 1
    # A translation may stand beside several English sentences.
    left_out = {pair[side] for pair in pairs if sentence_key(pair[0]) in unwanted}
    return list(dict.fromkeys(pair[side] for pair in pairs if pair[side] not in left_out))


def pinned_rows() -> list[dict[str, str]]:
    with PINNED.open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def _pinned_sources(language: str) -> Iterator[Source]:
    for row in pinned_rows():
        if row["language"] != language:
            continue
        published = row["github_path"].rpartition("/")[2]
        name = published.removesuffix(".zip")
        url = f"{pins.RAW_GITHUB}/{row['github_path']}"
        pin = PinnedFile(name, url, row["sha256"], zip_member=name if name != published else None)
        file = _fetched((pin,), MIRROR_PATH, row["licence"], row["credit"]) / name
        yield Source(name, row["genre"], int(row["weight"]), PARAGRAPH_READERS[row["format"]](file))


def _fetched(files: tuple[PinnedFile, ...], mirror_path: str, licence: str, credit: str) -> Path:
    names = ", ".join(file.name for file in files)
    corpus = catalogue.Corpus(names, "text to label", "", licence, credit, read_text, files, mirror_path)
    return catalogue.fetch(corpus)
