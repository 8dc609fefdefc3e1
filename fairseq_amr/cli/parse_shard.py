"""``parse --shard``: each job adds parts to a folder beside the output, and the last to end joins them."""

import hashlib
import logging
from dataclasses import replace
from pathlib import Path

from fairseq_amr.cli.pipelines import Pipeline
from fairseq_amr.corpora.parts_folder import Job
from fairseq_amr.corpora.sharding import Work, part_sizes, run_shard
from fairseq_amr.errors import InputError
from fairseq_amr.files import check_not_folder, open_output
from fairseq_amr.runtime.model_folder import model_digest
from fairseq_amr.windows import WINDOW_SIZE

logger = logging.getLogger(__name__)

# Whole windows give the batches, and so the graphs, of a run without shards.
_PART_SIZE = 2 * WINDOW_SIZE


def parse_shard(pipeline: Pipeline, model: Path, shard: tuple[int, int], output: Path) -> None:
    suffix = pipeline.part_suffix()
    check_not_folder(output)
    digest, total = hashlib.sha256(f"{model_digest(model)} {pipeline.settings()}".encode()), 0
    for sentence in pipeline.read():
        digest.update(repr(replace(sentence, where="")).encode())
        total += 1
    sizes = part_sizes(total, _PART_SIZE)
    job, folder = Job(digest.hexdigest(), len(sizes), suffix), Path(f"{output}.parts")
    work = Work("parsed", pipeline.parse, pipeline.write)
    counts = run_shard(work, pipeline.read(), sizes, job, shard, folder)
    logger.info("parsed %d sentences, after %d in earlier runs", *counts)
    if missing := job.missing(folder):
        message = "%d of %d parts are left to other shards; the last to end writes %s"
        logger.info(message, len(missing), job.parts, output)
        return
    with open_output(output) as stream:
        for part, size in enumerate(sizes):
            stream.write(_checked_part(job.file(folder, part), size))
    logger.info("wrote %s; once every shard has ended, %s can be deleted", output, folder)


def _checked_part(path: Path, graphs: int) -> str:
    """A machine that crashes can leave a file short, even after its renaming."""
    remedy = "delete it and run its shard again"
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"is not UTF-8 text; {remedy}", path) from error
    if sum(line.startswith(("(", "{")) for line in text.split("\n")) != graphs or not text.endswith("\n"):
        raise InputError(f"should hold {graphs:,} graphs; {remedy}", path)
    return text
