"""Loading a user's ``read(path)`` hook, and checking what it yields."""

import re
import runpy
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import penman

from fairseq_amr.amr.penman_io import MAX_DEPTH, parse_graphs
from fairseq_amr.corpora.example import SPLITS, Example, Hook
from fairseq_amr.errors import InputError

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_CONTRACT = "a hook defines read(path), which yields fairseq_amr.Example objects"


def load_hook(script: Path) -> Hook:
    if not script.is_file():
        raise InputError("no such hook file", script)
    with _blamed_on(script):
        read = runpy.run_path(str(script), run_name="fairseq_amr_hook").get("read")
    if not callable(read):
        raise InputError(f"there is no read function; {_CONTRACT}", script)

    def read_checked(path: Path) -> Iterator[Example]:
        if not path.exists():
            raise InputError("no such file or folder", path)
        examples = enumerate(_run(read, path, script), 1)
        return (_checked(example, f"{script}, example {number}") for number, example in examples)

    return read_checked


@contextmanager
def _blamed_on(script: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except SyntaxError as error:
        where = f"{error.filename}:{error.lineno}" if error.filename else str(script)
        raise InputError(f"the hook raised {type(error).__name__}: {error.msg}", where) from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"{script}:{frame.lineno}" for frame in frames if frame.filename == str(script)]
        where = lines[-1] if lines else str(script)
        raise InputError(f"the hook raised {type(error).__name__}: {error}", where) from error


def _run(read: Hook, path: Path, script: Path) -> Iterator[object]:
    with _blamed_on(script):
        examples: object = read(path)
        if not isinstance(examples, Iterable):
            raise InputError(f"read returned {type(examples).__name__}; {_CONTRACT}", script)
        yield from examples


def _checked(example: object, where: str) -> Example:
    if not isinstance(example, Example):
        raise InputError(f"got {type(example).__name__}; {_CONTRACT}", where)
    if example.split not in SPLITS:
        raise InputError(f"the split is {example.split!r}, not one of {', '.join(SPLITS)}", where)
    sentence = _line(example.sentence, "the sentence", where)
    example_id = None if example.id is None else _line(example.id, "the id", where) or None
    if isinstance(example.target, penman.Tree):
        return replace(example, sentence=sentence, target=_graph(example.target, where), id=example_id)
    if not isinstance(example.target, str):
        raise InputError(
            f"the target is {type(example.target).__name__}, not str or penman.Tree "
            "(penman.parse makes a Tree of text, and penman.configure of a Graph)",
            where,
        )
    return replace(
        example, sentence=sentence, target=_line(example.target, "the target", where), id=example_id
    )


def _line(text: object, what: str, where: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"{what} is {type(text).__name__}, not str", where)
    text = text.strip()
    if "\n" in text or "\r" in text:
        raise InputError(f"{what} has a line break inside it", where)
    if _NOT_TEXT.search(text):
        raise InputError(f"{what} is not text: it has a NUL or an undecoded byte", where)
    return text


def _graph(tree: penman.Tree, where: str) -> penman.Tree:
    """Format the tree and read it back, so that it passes the same checks as one from a file."""
    try:
        text = penman.format(penman.Tree(tree.node), indent=None)
    except RecursionError as error:
        raise InputError(f"the graph is nested more than {MAX_DEPTH} deep", where) from error
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError("each node of a graph must be (variable, [(role, target), ...])", where) from error
    entries = list(parse_graphs([(where, _line(text, "the graph", where))]))
    if len(entries) != 1 or _shape(entries[0].tree) != _shape(tree):
        raise InputError("a label in the graph has spaces or brackets; put it in double quotes", where)
    metadata = {
        _line(key, "a metadata key", where): _line(value, f"the metadata value of {key}", where)
        for key, value in tree.metadata.items()
    }
    return penman.Tree(entries[0].tree.node, metadata)


def _shape(tree: penman.Tree) -> list[tuple[int, ...]]:
    return [position for position, _ in tree.walk()]
