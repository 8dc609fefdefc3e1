"""Hooks for the catalogue's corpora: which file holds which split, and what is left out."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import dropwhile, islice, takewhile
from pathlib import Path

import penman

from fairseq_amr.amr.penman_io import parse_graphs
from fairseq_amr.corpora import pins
from fairseq_amr.corpora.example import SPLITS, Example, Hook
from fairseq_amr.corpora.readers import graph_examples, read_parallel, read_penman, read_trees, read_tsv
from fairseq_amr.corpora.running_text import split_sentences
from fairseq_amr.files import read_lines

logger = logging.getLogger(__name__)

BAMBOO_FILES = tuple(
    f"{task}.{side}.{part}.amr" for task in ("sts", "sick") for side in ("src", "tgt") for part in SPLITS
)
_BAMBOO_DUMMIES = ("Empty line", "sentence_A", "sentence_B")
_LITTLE_PRINCE_LAST_DEV, _LITTLE_PRINCE_LAST_TEST = 145, 288
_QALD_DEV_GRAPHS = 50


def by_file(reader: Hook, **file_of_split: str) -> Hook:
    """Make a hook for a folder that has one file for each split."""

    def read(folder: Path) -> Iterator[Example]:
        for split, name in file_of_split.items():
            yield from (replace(example, split=split) for example in reader(folder / name))

    return read


def little_prince(folder: Path) -> Iterator[Example]:
    for number, example in enumerate(read_penman(folder / "amr-bank-struct-v3.0.txt"), 1):
        if number <= _LITTLE_PRINCE_LAST_TEST:
            example = replace(example, split="dev" if number <= _LITTLE_PRINCE_LAST_DEV else "test")
        yield example


def bio(folder: Path) -> Iterator[Example]:
    lines = list(read_lines(folder / "amr-release-training-bio.TRUNCATED.txt"))
    last_graph = max(index for index, (_, text) in enumerate(lines) if text.startswith("# ::id "))
    yield from graph_examples(parse_graphs(lines[:last_graph]))
    logger.info("bio: left out 1 training graph, inside which the published copy is cut off")
    yield from by_file(read_penman, dev="amr-release-dev-bio.txt", test="amr-release-test-bio.txt")(folder)


def qald9(folder: Path) -> Iterator[Example]:
    training = list(read_penman(folder / "qald-9-amr-train.txt"))
    yield from training[:-_QALD_DEV_GRAPHS]
    yield from (replace(example, split="dev") for example in training[-_QALD_DEV_GRAPHS:])
    yield from by_file(read_penman, test="qald-9-amr-test.txt")(folder)


def bamboo(folder: Path) -> Iterator[Example]:
    seen: set[str] = set()
    dummies = repeats = 0
    for name in BAMBOO_FILES:
        for example in read_penman(folder / name):
            if example.sentence in _BAMBOO_DUMMIES:
                dummies += 1
            elif example.sentence in seen:
                repeats += 1
            else:
                seen.add(example.sentence)
                # Ids restart in each file.
                yield _with_id(example, f"{name.removesuffix('.amr')}.{example.id}")
    logger.info("bamboo: left out %d dummy entries and %d graphs of repeated sentences", dummies, repeats)


def ntrex(folder: Path, translation: str) -> Iterator[Example]:
    examples = read_parallel(folder / "newstest2019-src.eng.txt", folder / translation)
    return (replace(example, split="test") for example in examples)


def gutenberg(folder: Path) -> Iterator[Example]:
    """Yield the books' sentences, split at semicolons too because they join many clauses."""
    for pin in pins.GUTENBERG:
        lines = ((where, f"{text}\n") for where, text in read_lines(folder / pin.name))
        from_start = dropwhile(lambda line: not line[1].startswith("*** START"), lines)
        book = takewhile(lambda line: not line[1].startswith("End of Project"), islice(from_start, 1, None))
        for sentence in split_sentences(book, "en", longest_enclosure=0):
            yield from (Example(clause, "") for clause in " ".join(sentence.text.split()).split("; "))


def wikisplit(folder: Path) -> Iterator[Example]:
    """Yield the two shorter sentences that an editor made of each long one."""
    for example in read_tsv(folder / "tune.tsv"):
        yield from (Example(sentence, "") for sentence in str(example.target).split(" <::::> "))


def craft(folder: Path) -> Iterator[Example]:
    splits = {
        article.strip(): split
        for split in SPLITS
        for _, article in read_lines(folder / f"craft-ids-{split}.txt")
    }
    return _treebank(folder / "treebank", splits)


def gum(folder: Path) -> Iterator[Example]:
    splits, heading = {}, ""
    for _, line in read_lines(folder / "splits.md"):
        mark, _, text = line.strip().partition(" ")
        if mark == "##":
            heading = text
        elif mark == "*":
            splits[text] = heading
    return _treebank(folder / "const_by_bysa", splits)


def _treebank(folder: Path, split_of_document: Mapping[str, str]) -> Iterator[Example]:
    for file in sorted(folder.glob("[!.]*")):
        for number, example in enumerate(read_trees(file), 1):
            yield replace(example, id=f"{file.stem}.{number}", split=split_of_document[file.stem])


def _with_id(example: Example, new_id: str) -> Example:
    assert isinstance(example.target, penman.Tree)
    tree = penman.Tree(example.target.node, {**example.target.metadata, "id": new_id})
    return replace(example, target=tree, id=new_id)
