"""Turn a Hugging Face BART into a fairseq checkpoint, with subwords for AMR.

  fairseq-amr import-bart facebook/bart-base --corpus little-prince --vocab-size 12000 -o bart
  fairseq-amr prepare --task amr=little-prince --vocab-from bart -o data

Then give fairseq-train `--arch amr_pretrained --finetune-from-model bart`.
"""

import argparse
import itertools
from pathlib import Path

from fairseq_amr.cli.options import add_mirror, positive_int, tag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a Hugging Face repository or folder")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the folder to write")
    parser.add_argument(
        "--corpus",
        action="append",
        default=[],
        metavar="SOURCE",
        help="add the roles and common frames of its training graphs, and keep its subwords in trimming",
    )
    parser.add_argument(
        "--vocab-size",
        type=positive_int,
        metavar="N",
        help="trim to N subwords, for speed (default: keep all)",
    )
    parser.add_argument(
        "--tag", type=tag, action="append", default=[], help="add a tag for a task, besides amr and text"
    )
    add_mirror(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.corpora.sources import open_source
    from fairseq_amr.text.vocabulary import AMR_TAG

    examples = itertools.chain(*(open_source(source, args.mirror) for source in args.corpus))
    from fairseq_amr.plugin.seq2seq.bart import import_bart

    tags = tuple(dict.fromkeys([AMR_TAG, "text", *args.tag]))
    import_bart(args.name, examples, tags, args.vocab_size, args.output)
