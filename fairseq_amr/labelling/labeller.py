"""Label sentences with a parser, leaving out those on which it fails."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from fairseq_amr.corpora.parts_folder import Job
from fairseq_amr.corpora.readers import read_penman, read_trees
from fairseq_amr.files import open_output
from fairseq_amr.labelling.selection import Selection
from fairseq_amr.labelling.sharding import Work, part_sizes, run_shard
from fairseq_amr.text import trees
from fairseq_amr.text.words import pretokenize

logger = logging.getLogger(__name__)

_PART_SIZE = 1000

TreeParser = Callable[[list[list[str]]], Iterable[trees.Constituent | None]]


@dataclass(frozen=True)
class Labeller:
    """``label`` gives each sentence's entry in a file that ends in ``suffix``, or None if it failed."""

    identity: str
    suffix: str
    label: Callable[[list[str]], Iterable[str | None]]


def tree_labeller(
    identity: str, parser: TreeParser, tokenize: Callable[[str], str] = pretokenize
) -> Labeller:
    def label(texts: list[str]) -> Iterator[str | None]:
        for tree in parser([tokenize(text).split() for text in texts]):
            yield f"{trees.linearize(tree)}\n" if tree and trees.depth(tree) <= trees.MAX_DEPTH else None

    return Labeller(identity, ".trees", label)


def label(sentences: Selection, labeller: Labeller, shard: tuple[int, int], folder: Path | None) -> None:
    """Label one shard of the sentences into ``folder``, or without one to standard output."""
    digest = hashlib.sha256(f"{sentences.digest} {labeller.identity}".encode()).hexdigest()
    sizes = part_sizes(len(sentences), _PART_SIZE)
    job, failed = Job(digest, len(sizes), labeller.suffix), 0

    def write(entries: list[str | None], path: Path | None) -> None:
        nonlocal failed
        failed += entries.count(None)
        with open_output(path) as output:
            output.writelines(filter(None, entries))

    work = Work("labelled", labeller.label, write, str, _labelled_sentences)
    now, earlier = run_shard(work, sentences, sizes, job, shard, folder)
    counts = now - failed, earlier, failed
    logger.info("labelled %d sentences, after %d in earlier runs; left out: %d that failed", *counts)


def _labelled_sentences(part: Path) -> Iterator[str]:
    return (example.sentence for example in (read_penman if part.suffix == ".amr" else read_trees)(part))
