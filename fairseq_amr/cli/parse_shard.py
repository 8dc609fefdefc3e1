"""``parse --shard``: each job adds parts to a folder beside the output, and the last to end joins them."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import penman

from fairseq_amr.amr import penman_io
from fairseq_amr.api import json_lines
from fairseq_amr.corpora.parts_folder import Job, intact_text
from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.errors import InputError
from fairseq_amr.files import check_not_folder, open_output
from fairseq_amr.labelling.sharding import Work, part_sizes, run_shard
from fairseq_amr.runtime.model_folder import model_digest
from fairseq_amr.runtime.parser import FileParser
from fairseq_amr.suffixes import suffix_of
from fairseq_amr.ucca.formats import storage
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.windows import WINDOW_SIZE

logger = logging.getLogger(__name__)

# Parts are whole windows, so the batches and graphs are those of a run without shards.
_PART_SIZE = 2 * WINDOW_SIZE


def parse_shard(
    parser: FileParser, read: Callable[[], Iterator], model: Path, shard: tuple[int, int], name: str
) -> None:
    suffix, output = parser.part_suffix(name), Path(name)
    check_not_folder(output)
    digest, total = hashlib.sha256(f"{model_digest(model)} {parser.settings}".encode()), 0
    for sentence in read():
        digest.update(repr(replace(sentence, where="")).encode())
        total += 1
    sizes = part_sizes(total, _PART_SIZE)
    job, folder = Job(digest.hexdigest(), len(sizes), suffix), Path(f"{output}.parts")
    work = Work("parsed", parser.parse, parser.write, _text, _parsed_sentences)
    counts = run_shard(work, read(), sizes, job, shard, folder)
    logger.info("parsed %d sentences, after %d in earlier runs", *counts)
    if missing := job.missing(folder):
        message = "%d of %d parts are left to other shards; the last to end writes %s"
        logger.info(message, len(missing), job.parts, output)
        return
    # The other shards may have ended, so this one redoes any damaged part of theirs.
    run_shard(work, read(), sizes, job, (0, 1), folder)
    texts = (_intact(job.file(folder, part)) for part in range(job.parts))
    if suffix == ".amr" and suffix_of(output) == ".mrp":
        # The parts stay PENMAN, so that graphs without ids are numbered across the whole output.
        lines = (line for text in texts for line in text.split("\n"))
        numbered = ((f"{folder}:{number}", line) for number, line in enumerate(lines, 1))
        pairs = zip(penman_io.parse_graphs(numbered), read(), strict=True)
        parser.write((_as_given(entry.marked, sentence) for entry, sentence in pairs), output)
    else:
        with open_output(output) as stream:
            stream.writelines(texts)
    logger.info("wrote %s; once every shard has ended, %s can be deleted", output, folder)


def _as_given(graph: penman.Tree, sentence: Sentence) -> penman.Tree:
    """Put back the input's id and text, since PENMAN has spaces for line separators such as U+2028."""
    return penman.Tree(graph.node, graph.metadata | {"id": sentence.id or "", "snt": sentence.text})


def _intact(part: Path) -> str:
    if (text := intact_text(part)) is None:
        raise InputError("changed while the parts were being joined; run the command again", part)
    return text


def _text(sentence: Sentence | Graph) -> str:
    return sentence.text if isinstance(sentence, Sentence) else " ".join(sentence.words)


def _parsed_sentences(part: Path) -> Iterable[str]:
    if part.suffix == json_lines.SUFFIX:
        return json_lines.written_sentences(part)
    if part.suffix == ".amr":
        return (entry.sentence or "" for entry in penman_io.read_graphs(part))
    return map(_text, storage.read_graphs(part))
