"""Parse text, one sentence per line, into graphs.

Given a PENMAN file, it parses the sentences and keeps the ids. Every line gives one graph, in order.
"""

import argparse
import sys
from pathlib import Path

from fairseq_amr.cli.options import add_output, positive_int
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM

_MAX_BEAM = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input"
    )
    parser.add_argument("--model", required=True, metavar="DIR", help="a folder written by `export`")
    parser.add_argument("--beam", type=positive_int, default=5, metavar="N", help="beam size (default: 5)")
    parser.add_argument("--engine", choices=["fairseq"], help="what runs the model")
    parser.add_argument("--cpu", action="store_true", help="do not use a GPU")
    parser.add_argument(
        "--input-format", choices=["text", "penman"], help="default: penman if the file opens with a graph"
    )
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from fairseq_amr.amr.penman_io import write_graphs
    from fairseq_amr.corpora.sentences import read_sentences
    from fairseq_amr.runtime.model_folder import AmrModel
    from fairseq_amr.runtime.parser import parse

    if args.beam > _MAX_BEAM:
        raise InputError(f"--beam can be at most {_MAX_BEAM}")
    folder = Path(args.model)
    model = AmrModel.load(folder)
    sentences = read_sentences(args.file, args.input_format)

    from fairseq_amr.plugin.engine import FairseqEngine

    graphs = parse(sentences, model, FairseqEngine(folder, model, args.beam, args.cpu))
    shows_graphs = args.output in (None, STANDARD_STREAM) and sys.stdout.isatty()
    # With disable=None, tqdm shows only on a terminal.
    progress = tqdm(graphs, "parsing", unit=" sentences", delay=2, disable=shows_graphs or None)
    write_graphs(progress, args.output)
