"""Resolve a SOURCE on the command line to its examples."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from fairseq_amr.corpora import catalogue, readers, wmt
from fairseq_amr.corpora.bad_graphs import BadExample, without_bad_graphs
from fairseq_amr.corpora.example import Example, Hook
from fairseq_amr.corpora.ucca.readers import read_ucca
from fairseq_amr.corpora.user_hooks import load_hook
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, expanded, read_lines
from fairseq_amr.suffixes import suffix_of
from fairseq_amr.ucca.formats.storage import format_of

_READERS: dict[str, Hook] = {
    "penman": partial(readers.read_penman, keep_bad=True),
    "umr": partial(readers.read_penman, keep_bad=True),
    "ldc": partial(readers.read_ldc, keep_bad=True),
    "tsv": readers.read_tsv,
    "trees": readers.read_trees,
    "ucca": read_ucca,
    "wmt14-de": partial(wmt.read_translations, "de"),
    "wmt14-fr": partial(wmt.read_translations, "fr"),
    "wmt14-news": wmt.read_news,
}
_READER_OF_SUFFIX = {
    ".amr": "penman",
    ".penman": "penman",
    ".umr": "umr",
    ".tsv": "tsv",
    ".trees": "trees",
    ".tree": "trees",
    ".ptb": "trees",
    ".mrg": "trees",
    ".mrp": "ucca",
}
_OPENING_LINES = 20
_FORMS = ", ".join(f"{name}:PATH" for name in _READERS) + ", parallel:SRC,TGT or my_hook.py:PATH"


def open_source(source: str, mirror: Path | None = None) -> Iterator[Example]:
    """Stream a catalogue corpus, ``READER:PATH``, ``HOOK.py:PATH``, or a file with a telling suffix.

    A bad name, reader or path is refused by this call, and a fault inside a file when it is reached.
    A bad training graph is only named and left out.
    """
    return without_bad_graphs(scan_source(source, mirror), source)


def scan_source(source: str, mirror: Path | None = None) -> Iterator[Example]:
    """As ``open_source``, but a bad AMR graph in a user's file is a ``BadExample``."""
    source = source.strip()
    if corpus := catalogue.find(source):
        return iter(corpus.read(catalogue.fetch(corpus, mirror)))
    hook, path = _resolve(source)
    return iter(hook(path))


def as_split(examples: Iterable[Example], split: str, source: str) -> Iterator[Example]:
    """Yield the source's own ``split``, or all of a source that is not divided."""
    everything = list(examples)
    if len({example.split for example in everything}) > 1:
        everything = [example for example in everything if example.split == split]
    if not everything:
        raise InputError(f"has no examples for --{split}", source)
    yield from (replace(example, split=split) for example in everything)


def open_sentences(source: str, mirror: Path | None = None) -> Iterator[Example]:
    """As ``open_source``, but a file whose name shows no format is text, with one sentence on each line."""
    if source.strip() == STANDARD_STREAM:
        raise InputError("standard input cannot be read twice; name a file")
    path = _path(source, "SOURCE")
    is_text = path.is_file() and suffix_of(path) not in (*_READER_OF_SUFFIX, ".xml")
    if is_text and not catalogue.find(source):
        return readers.read_text(path)
    return without_bad_graphs(map(_sentence_if_bad, scan_source(source, mirror)), source)


def _sentence_if_bad(example: Example) -> Example:
    if isinstance(example, BadExample) and example.sentence:
        return Example(example.sentence, "", example.id, example.split)
    return example


def _resolve(source: str) -> tuple[Hook, Path]:
    prefix, colon, location = source.partition(":")
    reader = prefix.strip().lower()
    if colon and reader in _READERS:
        return _READERS[reader], _path(location, source)
    if colon and reader == "parallel":
        if location.count(",") != 1:
            raise InputError("name two files with one comma between them: parallel:SRC,TGT", source)
        sentences, targets = (_path(side, source) for side in location.split(","))
        return partial(readers.read_parallel, targets=targets), sentences
    if colon and reader.endswith(".py"):
        return load_hook(_path(prefix, source)), _path(location, source)
    path = _path(source, "SOURCE")
    if path.exists():
        return _reader_for_suffix(path), path
    if colon:
        raise InputError(f"there is no reader named {prefix!r}; use {_FORMS}", source)
    if "/" in source or suffix_of(path) in (*_READER_OF_SUFFIX, ".txt"):
        raise InputError("no such file or folder", path)
    raise InputError(f"{catalogue.explain_unknown(source)} For your own files, use {_FORMS}.")


def _path(text: str, source: str) -> Path:
    if not text.strip():
        raise InputError("a path is missing", source)
    # The shell leaves a tilde after a colon or comma alone.
    return expanded(text.strip())


def _reader_for_suffix(path: Path) -> Hook:
    if suffix_of(path) == ".py":
        raise InputError(f"a hook needs a path to read: {path}:PATH")
    if suffix_of(path) not in _READER_OF_SUFFIX:
        raise InputError(f"the name does not show the format; name a reader: {_FORMS}", path)
    if suffix_of(path) == ".trees" and path.is_file():
        opening = (line.strip() for _, line in islice(read_lines(path), _OPENING_LINES))
        if any(line.startswith(("# ::id", "(ROOT (H ")) for line in opening):
            raise InputError("looks like UCCA; give it as ucca:PATH, or as trees:PATH if it is syntax", path)
    if suffix_of(path) == ".mrp" and not format_of(path):
        return _READERS["penman"]
    return _READERS[_READER_OF_SUFFIX[suffix_of(path)]]
