"""``parse --shard``: each job adds parts to a folder beside the output, and the last to end joins them."""

import argparse
import hashlib
import logging
import math
from dataclasses import replace
from pathlib import Path

from fairseq_amr.cli.pipelines import Pipeline
from fairseq_amr.corpora.parts_folder import Job
from fairseq_amr.corpora.sharding import Work, run_shard
from fairseq_amr.windows import WINDOW_SIZE

logger = logging.getLogger(__name__)

# Whole windows give the batches, and so the graphs, of a run without shards.
_PART_SIZE = 2 * WINDOW_SIZE


def parse_shard(pipeline: Pipeline, args: argparse.Namespace) -> None:
    digest, total = hashlib.sha256(pipeline.identity().encode()), 0
    for sentence in pipeline.read():
        digest.update(repr(replace(sentence, where="")).encode())
        total += 1
    job = Job(digest.hexdigest(), math.ceil(total / _PART_SIZE), pipeline.suffix)
    folder = Path(f"{Path(args.output)}.parts")
    work = Work("parsed", _PART_SIZE, pipeline.parse, pipeline.write)
    counts = run_shard(work, pipeline.read(), total, job, args.shard, folder)
    logger.info("parsed %d sentences, after %d in earlier runs", *counts)
    if missing := job.missing(folder):
        message = "%d of %d parts are left to other shards; the last to end writes %s"
        logger.info(message, len(missing), job.parts, args.output)
        return
    pipeline.join([job.file(folder, part) for part in range(job.parts)], args.output)
    logger.info("wrote %s; once every shard has ended, %s can be deleted", args.output, folder)
