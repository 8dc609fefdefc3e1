"""The built-in hooks, one for each file format. Each checks its path at once and reads as it is iterated."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from fairseq_amr.amr.penman_io import Entry, read_graphs
from fairseq_amr.corpora.example import Example
from fairseq_amr.corpora.parts_folder import check_finished
from fairseq_amr.corpora.sentences import Sentence, read_sentences
from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.text import trees

logger = logging.getLogger(__name__)

_Item = TypeVar("_Item")

_LDC_SPLIT_ROOTS = ("data/amrs/split", "data/split", ".")  # Releases 2.0 and 3.0; 1.0; the folder itself.
_LDC_FOLDERS = {"train": "training", "dev": "dev", "test": "test"}
_COMMENT = re.compile(r"#+(?:\s|$)")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
_ATTRIBUTION = re.compile(r"CC[- ]?(?:BY|0)\b", re.IGNORECASE)
_SENTENCE_COLUMNS = ("sentence", "source", "src")
_TARGET_COLUMNS = ("target", "tgt", "translation")


def read_penman(path: Path) -> Iterator[Example]:
    return graph_examples(_from_each(_files(path), read_graphs))


def read_ldc(path: Path) -> Iterator[Example]:
    if not path.exists():
        raise InputError("no such file or folder; an LDC release comes from catalog.ldc.upenn.edu", path)
    root = next((path / name for name in _LDC_SPLIT_ROOTS if (path / name / "training").is_dir()), None)
    if root is None:
        raise InputError(
            "name an unpacked LDC release: the folder that holds data/amrs/split/training "
            "(data/split/training in release 1.0)",
            path,
        )
    parts = []
    for split, name in _LDC_FOLDERS.items():
        if not (root / name).is_dir():
            raise InputError(f"the release has no {split} split", root / name)
        parts.append(graph_examples(_from_each(_files(root / name), read_graphs), split))
    return chain.from_iterable(parts)


def read_tsv(path: Path) -> Iterator[Example]:
    return _from_each([_file(path)], _tsv_examples)


def read_parallel(path: Path, targets: Path) -> Iterator[Example]:
    path, targets = _file(path), _file(targets)
    (sentence_count, last_sentence), (target_count, last_target) = _extent(path), _extent(targets)
    pair_count = max(last_sentence, last_target)
    if min(sentence_count, target_count) < pair_count:
        raise InputError(
            f"{path} has {sentence_count:,} lines and {targets} has {target_count:,}; "
            "parallel files must match line for line, blank lines and comments included"
        )
    return _from_each([path], lambda file: _parallel_examples(file, targets, pair_count))


def read_text(path: Path) -> Iterator[Example]:
    """Sentences without targets."""
    sentences = read_sentences(_file(path), way_out="give plain sentences alone")
    return _from_each([path], lambda file: _text_examples(file, sentences))


def read_trees(path: Path) -> Iterator[Example]:
    return map(_tree_example, _from_each(_files(path), lambda file: trees.parse_trees(read_lines(file))))


def graph_examples(entries: Iterable[Entry], split: str = "train") -> Iterator[Example]:
    for entry in entries:
        if entry.sentence is None:
            raise InputError("this graph has no sentence; put a '# ::snt ...' line above it", entry.where)
        yield Example(entry.sentence, entry.tree, entry.id, split)


def _from_each(files: Iterable[Path], read: Callable[[Path], Iterator[_Item]]) -> Iterator[_Item]:
    for file in files:
        items = read(file)
        if (first := next(items, None)) is None:
            logger.warning("%s: the file holds no examples", file)
        else:
            yield first
            yield from items


def _tree_example(tree: trees.Constituent) -> Example:
    simple = trees.simplify(tree)
    return Example(" ".join(trees.words(simple)), trees.linearize(simple)) if simple else Example("", "")


def _extent(path: Path) -> tuple[int, int]:
    """The number of lines, and the number of the last one that is not blank."""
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
    for where, line in read_lines(path):
        text = line.strip()
        if not text:
            continue
        # Below the header, "#1 fan<TAB>..." and "# of rooms<TAB>..." are sentences.
        is_header = at_top and (_names_columns(text, where) or _COMMENT.match(text))
        if is_header or (text.startswith("#") and "\t" not in text):
            comments += 1
            continue
        sentence, target = _tsv_cells(line, where)
        at_top = at_top and not (sentence and target)  # A title row fills one column.
        if _QUOTED_CELL.fullmatch(sentence) or _QUOTED_CELL.fullmatch(target):
            quoted, first_quoted = quoted + 1, first_quoted or where
        yield Example(sentence, target)
    if comments:
        logger.info("%s: comment and header lines left out: %d", path, comments)
    if quoted:
        logger.warning(
            "%s: double quotes around a column are kept as text (lines like this: %d); "
            "if a spreadsheet added them, export without quoting",
            first_quoted,
            quoted,
        )


def _names_columns(line: str, where: str) -> bool:
    first, second, *_ = (name.strip(' #"') for name in f"{line.lower()}\t".split("\t"))
    if first in _TARGET_COLUMNS and second in _SENTENCE_COLUMNS:
        raise InputError("the header puts the target first; the sentence must be in column 1", where)
    return first in _SENTENCE_COLUMNS and second in _TARGET_COLUMNS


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


def _file(path: Path) -> Path:
    if not path.exists():
        raise InputError("no such file or folder", path)
    if not path.is_file():
        problem = "this is a folder" if path.is_dir() else "a pipe or device cannot be read twice"
        raise InputError(f"{problem}; name a file", path)
    # read_lines takes a bare "-" for standard input.
    return path.absolute() if str(path) == "-" else path


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [_file(path)]
    check_finished(path)
    visible = [child for child in sorted(path.iterdir()) if not child.name.startswith(".")]
    files = [_file(child) for child in visible if not child.is_dir()]
    if not files:
        raise InputError("the folder holds no files, and subfolders are not read", path)
    if len(files) < len(visible):
        logger.warning("%s: subfolders left out: %d", path, len(visible) - len(files))
    return files
