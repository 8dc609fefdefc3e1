"""``parse --shard``: each job adds parts to a folder beside the output, and the last to end joins them."""

import hashlib
import logging
import math
import re
from dataclasses import replace
from pathlib import Path

from fairseq_amr.amr.wiki import WIKI_FILE
from fairseq_amr.cli.pipelines import Pipeline
from fairseq_amr.corpora.parts_folder import Job
from fairseq_amr.corpora.sharding import Work, run_shard
from fairseq_amr.errors import InputError
from fairseq_amr.files import check_not_folder, open_input, open_output, sha256
from fairseq_amr.runtime.model_folder import MODEL_FORMAT
from fairseq_amr.runtime.weights import WEIGHTS_FILE
from fairseq_amr.windows import WINDOW_SIZE

logger = logging.getLogger(__name__)

# Whole windows give the batches, and so the graphs, of a run without shards.
_PART_SIZE = 2 * WINDOW_SIZE
_GRAPH_START = re.compile("^[({]", re.MULTILINE)


def parse_shard(pipeline: Pipeline, model: Path, shard: tuple[int, int], output: Path) -> None:
    suffix = pipeline.part_suffix()
    check_not_folder(output)
    # The manifest holds checksums of the subwords and the vectors.
    files = (model / name for name in (MODEL_FORMAT.file_name, WEIGHTS_FILE, WIKI_FILE))
    identity = [sha256(file) for file in files if file.exists()], pipeline.settings()
    digest, total = hashlib.sha256(repr(identity).encode()), 0
    for sentence in pipeline.read():
        digest.update(repr(replace(sentence, where="")).encode())
        total += 1
    job, folder = Job(digest.hexdigest(), math.ceil(total / _PART_SIZE), suffix), Path(f"{output}.parts")
    work = Work("parsed", _PART_SIZE, pipeline.parse, pipeline.write)
    counts = run_shard(work, pipeline.read(), total, job, shard, folder)
    logger.info("parsed %d sentences, after %d in earlier runs", *counts)
    if missing := job.missing(folder):
        message = "%d of %d parts are left to other shards; the last to end writes %s"
        logger.info(message, len(missing), job.parts, output)
        return
    with open_output(output) as stream:
        for part in range(job.parts):
            stream.write(_checked_part(job.file(folder, part), min(_PART_SIZE, total - part * _PART_SIZE)))
    logger.info("wrote %s; once every shard has ended, %s can be deleted", output, folder)


def _checked_part(path: Path, graphs: int) -> str:
    """A machine that crashes can leave a file short, even after its renaming."""
    with open_input(path, "rt", encoding="utf-8", errors="replace") as stream:
        text: str = stream.read()
    if len(_GRAPH_START.findall(text)) != graphs or not text.endswith("\n"):
        raise InputError(f"should hold {graphs:,} graphs; delete it and run its shard again", path)
    return text
