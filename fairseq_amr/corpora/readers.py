"""The built-in hooks, one for each file format. Each checks its path at once and reads as it is iterated."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import TypeVar

from fairseq_amr.amr.penman_io import BadGraph, Entry, error_listing, scan_graphs
from fairseq_amr.corpora.bad_graphs import BadExample
from fairseq_amr.corpora.example import Example
from fairseq_amr.corpora.sentences import Sentence, read_sentences
from fairseq_amr.corpora.split_files import checked_file, files_in, split_files
from fairseq_amr.corpora.tsv_format import has_added_quotes, is_header, is_quoted, unquoted
from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.text import trees

logger = logging.getLogger(__name__)

_Item = TypeVar("_Item")

_LDC_SPLIT_ROOTS = ("data/amrs/split", "data/split", ".")  # Releases 2.0 and 3.0; 1.0; the folder itself.
_LDC_FOLDERS = {"train": "training", "dev": "dev", "test": "test"}
_COMMENT = re.compile(r"#+(?:\s|$)")
_ATTRIBUTION = re.compile(r"CC[- ]?(?:BY|0)\b", re.IGNORECASE)


def read_penman(path: Path, keep_bad: bool = False) -> Iterator[Example]:
    """Read a file of training graphs, or a folder, whose files or subfolders may be named for splits.

    With ``keep_bad``, a bad graph is a ``BadExample``. Otherwise one error lists them all.
    """
    return _penman_examples(split_files(path), keep_bad)


def read_ldc(path: Path, keep_bad: bool = False) -> Iterator[Example]:
    if not path.exists():
        raise InputError("no such file or folder; an LDC release comes from catalog.ldc.upenn.edu", path)
    root = next((path / name for name in _LDC_SPLIT_ROOTS if (path / name / "training").is_dir()), None)
    if root is None:
        raise InputError(
            "name an unpacked LDC release: the folder that holds data/amrs/split/training "
            "(data/split/training in release 1.0)",
            path,
        )
    files: dict[Path, str] = {}
    for split, name in _LDC_FOLDERS.items():
        if not (root / name).is_dir():
            raise InputError(f"the release has no {split} split", root / name)
        files |= dict.fromkeys(files_in(root / name), split)
    return _penman_examples(files, keep_bad)


def read_tsv(path: Path) -> Iterator[Example]:
    return _from_each([checked_file(path)], _tsv_examples)


def read_parallel(path: Path, targets: Path) -> Iterator[Example]:
    path, targets = checked_file(path), checked_file(targets)
    (sentence_count, last_sentence), (target_count, last_target) = _extent(path), _extent(targets)
    pair_count = max(last_sentence, last_target)
    if min(sentence_count, target_count) < pair_count:
        raise InputError(
            f"{path} has {sentence_count:,} lines and {targets} has {target_count:,}; "
            "parallel files must match line for line, blank lines and comments included"
        )
    return _from_each([path], lambda file: _parallel_examples(file, targets, pair_count))


def read_text(path: Path) -> Iterator[Example]:
    """Read sentences without targets."""
    sentences = read_sentences(checked_file(path), remedy="give plain sentences alone")
    return _from_each([path], lambda file: _text_examples(file, sentences))


def read_trees(path: Path) -> Iterator[Example]:
    return (
        _tree_example(tree, split)
        for file, split in split_files(path).items()
        for tree in _from_each([file], lambda file: trees.parse_trees(read_lines(file)))
    )


def graph_examples(entries: Iterable[Entry], split: str = "train") -> Iterator[Example]:
    for entry in entries:
        if isinstance(example := _graph_example(entry, split), BadExample):
            raise InputError(example.fault)
        yield example


def _penman_examples(files: Mapping[Path, str], keep_bad: bool) -> Iterator[Example]:
    faults: list[str] = []
    has_good = False
    for file, split in files.items():
        for graph in _from_each([file], lambda file: scan_graphs(read_lines(file))):
            example = _graph_example(graph, split)
            if isinstance(example, BadExample):
                faults.append(example.fault)
            else:
                has_good = True
            if keep_bad or not faults:
                yield example
    if faults and not (keep_bad and has_good):
        raise error_listing(faults)


def _graph_example(graph: Entry | BadGraph, split: str) -> Example:
    if isinstance(graph, BadGraph):
        return BadExample(graph.sentence or "", "", graph.id, split, fault=str(graph))
    if graph.sentence is None:
        fault = f"{graph.where}: this graph has no sentence; put a '# ::snt ...' line above it"
        return BadExample("", "", graph.id, split, fault=fault)
    return Example(graph.sentence, graph.tree, graph.id, split)


def _from_each(files: Iterable[Path], read: Callable[[Path], Iterator[_Item]]) -> Iterator[_Item]:
    for file in files:
        items = read(file)
        if (first := next(items, None)) is None:
            logger.warning("%s: the file holds no examples", file)
        else:
            yield first
            yield from items


def _tree_example(tree: trees.Constituent, split: str) -> Example:
    if not (simple := trees.simplify(tree)):
        return Example("", "", split=split)
    return Example(" ".join(trees.words(simple)), trees.linearize(simple), split=split)


def _extent(path: Path) -> tuple[int, int]:
    """Return the number of lines, and the number of the last one that is not blank."""
    count = last_filled = 0
    for count, (_, line) in enumerate(read_lines(path), 1):
        if line.strip():
            last_filled = count
    return count, last_filled


def _parallel_examples(path: Path, targets: Path, pair_count: int) -> Iterator[Example]:
    at_top, comments = True, 0
    pairs = zip(read_lines(path), read_lines(targets), strict=False)
    for (_, sentence), (_, target) in islice(pairs, pair_count):
        example = Example(sentence.strip(), target.strip())
        if at_top and _COMMENT.match(example.sentence) and _COMMENT.match(target.strip()):
            comments += 1
            continue
        at_top = at_top and not (example.sentence or example.target)
        yield example
    if comments:
        logger.info("%s and %s: header comments left out: %d", path, targets, comments)


def _text_examples(path: Path, sentences: Iterable[Sentence]) -> Iterator[Example]:
    at_top, comments = True, 0
    for sentence in sentences:
        if at_top and _COMMENT.match(sentence.text):
            comments += 1
            continue
        if at_top and "\t" in sentence.text:
            fault = "the line has columns; give one sentence on each line, or give pairs as tsv:PATH"
            raise InputError(fault, sentence.where)
        at_top = at_top and not sentence.text
        yield Example(sentence.text, "")
    if comments:
        logger.info("%s: header comments left out: %d", path, comments)


def _tsv_examples(path: Path) -> Iterator[Example]:
    at_top, comments, quoted, first_quoted = True, 0, 0, ""
    header = ""
    if unquotes := has_added_quotes(line for _, line in read_lines(path)):
        logger.info("%s: read without the quotes that a spreadsheet put round its cells", path)
    for where, line in read_lines(path):
        if unquotes:
            line = "\t".join(unquoted(cell.strip()) for cell in line.split("\t"))
        text = line.strip()
        if not text:
            continue
        if at_top and not header and is_header(text, where):
            header = text
            logger.info("%s: read as column names: %s", where, ", ".join(text.split("\t")))
        # Below the header, "#1 fan<TAB>..." and "# of rooms<TAB>..." are sentences.
        is_comment = (at_top and _COMMENT.match(text)) or (text.startswith("#") and "\t" not in text)
        # Files that were joined repeat their header.
        if is_comment or text == header:
            comments += 1
            continue
        sentence, target = _tsv_cells(line, where)
        at_top = at_top and not (sentence and target)  # A title row fills one column.
        if not unquotes and (is_quoted(sentence) or is_quoted(target)):
            quoted, first_quoted = quoted + 1, first_quoted or where
        yield Example(sentence, target)
    if comments:
        logger.info("%s: comment and header lines left out: %d", path, comments)
    if quoted:
        logger.warning(
            "%s: double quotes around a column are kept as text (lines like this: %d), "
            "because the rest of the file is not quoted as a spreadsheet would do it",
            first_quoted,
            quoted,
        )


def _tsv_cells(line: str, where: str) -> tuple[str, str]:
    if "\t" not in line:
        raise InputError("the line has no tab; write a sentence, a tab and its target", where)
    sentence, target, *extras = (column.strip() for column in line.split("\t"))
    if not all(_ATTRIBUTION.match(extra) for extra in extras if extra):
        raise InputError(
            f"the line has {len(extras) + 2} columns; keep only the sentence and its target, "
            "as `cut -f1,2` does (Tatoeba's 'CC-BY ...' column may stay)",
            where,
        )
    return sentence, target
