"""Turn a parser of amrlib or AMRBART into a model folder.

SOURCE is a folder, a tar or zip archive, or a Hugging Face OWNER/NAME. It may hold amrlib's parse_xfm on
BART, or one of AMRBART's v2 parsers. No code from it is run.

  fairseq-amr import-parser model_parse_xfm_bart_large-v0_1_0.tar.gz -o amrlib-large
  fairseq-amr parse sentences.txt --model amrlib-large
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a folder, an archive or a Hugging Face repository")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the folder to write")
    parser.add_argument(
        "--tokenizer",
        metavar="SOURCE",
        help="take the tokeniser from here (default: the parser's own, or the one that its config names)",
    )
    parser.add_argument("--int8", action="store_true", help="store the weights in a quarter of the space")


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.importing.parsers import import_parser

    import_parser(args.source, args.output, args.tokenizer, "int8" if args.int8 else "float32")
