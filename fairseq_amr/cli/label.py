"""Label a text with silver graphs or trees, to pre-train on.

SOURCE is a text file with one sentence per line, or the training sentences of any SOURCE of `prepare`.
An AMR model writes graphs. A model of `prepare --span-parser` data, or `stanza`, writes constituency trees.
With -o, the same command resumes a killed run, and `prepare` reads the folder as penman:DIR or trees:DIR.

  fairseq-amr label tatoeba-en-de --model baseline --exclude little-prince -o silver
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.cli.options import add_decoding, add_mirror, as_flag, parser_options, positive_int, shard
from fairseq_amr.errors import InputError

if TYPE_CHECKING:
    from fairseq_amr.labelling.labeller import Labeller

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE")
    parser.add_argument(
        "--model", required=True, metavar="NAME", help="any model that `parse` takes, or stanza"
    )
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="SOURCE",
        help="leave out this source's dev and test sentences, or all of a source without splits",
    )
    parser.add_argument(
        "--exclude-all", action="append", default=[], metavar="SOURCE", help="leave out every split of it"
    )
    parser.add_argument("--sample", type=positive_int, metavar="N", help="label N random sentences, not all")
    parser.add_argument(
        "--shard",
        type=shard,
        default=(0, 1),
        metavar="I/N",
        help="do job I of N, counted from 0 or from 1; all may write to one folder",
    )
    add_decoding(parser)
    add_mirror(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="write here, not to standard output")


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.corpora.sources import open_sentences
    from fairseq_amr.corpora.ucca.readers import check_one_language
    from fairseq_amr.labelling.labeller import label
    from fairseq_amr.labelling.selection import Selection

    excluded = [open_sentences(source, args.mirror) for source in args.exclude]
    for source in args.exclude_all:
        excluded.append(replace(example, split="test") for example in open_sentences(source, args.mirror))
    # A wrong name or a mix of languages is refused before the model loads.
    check_one_language(open_sentences(args.source, args.mirror))
    labeller = _labeller(args)
    sentences = Selection(lambda: open_sentences(args.source, args.mirror), excluded, args.sample)
    if not len(sentences):
        raise InputError(f"has {sentences.summary}", args.source)
    logger.info("%s", sentences.summary)
    label(sentences, labeller, args.shard, args.output)


def _labeller(args: argparse.Namespace) -> "Labeller":
    from fairseq_amr.api.loading import load_parser
    from fairseq_amr.labelling.labeller import tree_labeller
    from fairseq_amr.runtime.model_folder import model_digest
    from fairseq_amr.runtime.model_names import model_folder
    from fairseq_amr.text.stanza_pipeline import STANZA, StanzaParser

    if args.model.lower() == STANZA:
        parser_options(args).refuse("a syntax parser", "AMR", as_flag)
        return tree_labeller(STANZA, StanzaParser(args.cpu))
    folder = model_folder(args.model)
    return load_parser(folder, parser_options(args), as_flag).labeller(model_digest(folder))
