"""The files of the WMT14 translation task, wherever they lie below one folder."""

import logging
from collections.abc import Iterator
from itertools import chain, product, zip_longest
from pathlib import Path

from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError
from fairseq_amr.files import open_input

logger = logging.getLogger(__name__)

_PAGE = "https://www.statmt.org/wmt14/translation-task.html"
# Each corpus, with the download that holds it.
_TRAINING = {
    "europarl-v7.{}-en": "training-parallel-europarl-v7.tgz",
    "commoncrawl.{}-en": "training-parallel-commoncrawl.tgz",
    "news-commentary-v9.{}-en": "training-parallel-nc-v9.tgz",
}
_FRENCH_TRAINING = {
    "undoc.2000.fr-en": "training-parallel-un.tgz",
    "giga-fren.release2.fixed": "training-giga-fren.tar",
}
_DEV = "newstest2013", "dev.tgz"
_NEWS = "news.2008.en.shuffled", "training-monolingual-news-crawl/news.2008.en.shuffled.gz"


def read_translations(language: str, folder: Path) -> Iterator[Example]:
    training = _TRAINING | (_FRENCH_TRAINING if language == "fr" else {})
    parts = []
    for split, (stem, download) in [*(("train", item) for item in training.items()), ("dev", _DEV)]:
        sides = (_find(folder, f"{stem.format(language)}.{side}", download) for side in ("en", language))
        parts.append(_pairs(split, *sides))
    return chain.from_iterable(parts)


def read_news(folder: Path) -> Iterator[Example]:
    return (Example(line, "") for line in _lines(_find(folder, *_NEWS)))


def _find(folder: Path, name: str, download: str) -> Path:
    if not folder.is_dir():
        raise InputError(f"is not a folder; unpack the WMT14 downloads of {_PAGE} into one", folder)
    for depth, suffix in product(("", "*/", "*/*/"), ("", ".gz", ".xz")):
        if found := sorted(folder.glob(f"{depth}{name}{suffix}")):
            return found[0]
    raise InputError(f"has no {name}, which comes from {download} at {_PAGE}", folder)


def _pairs(split: str, english: Path, other: Path) -> Iterator[Example]:
    for sentence, target in zip_longest(_lines(english), _lines(other)):
        if sentence is not None and target is not None:
            yield Example(sentence, target, split=split)
        elif sentence or target:
            raise InputError(f"has another number of lines than {other}; is one cut short?", english)


def _lines(path: Path) -> Iterator[str]:
    """Yield the lines, split at LF only, because these crawls have CR inside sentences."""
    damaged = 0
    with open_input(path, "rt", encoding="utf-8-sig", errors="replace", newline="\n") as stream:
        for line in stream:
            damaged += "\ufffd" in line
            yield " ".join(line.replace("\0", " ").split())
    if damaged:
        logger.warning("%s: lines with damaged characters, which are kept: %d", path, damaged)
