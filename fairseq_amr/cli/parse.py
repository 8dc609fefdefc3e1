"""Parse text, one sentence per line, into graphs.

Given a PENMAN file, it parses the sentences and keeps the ids. Every line gives one graph, in order.

A UCCA model takes tokens with spaces between them, CoNLL-U, or UCCA graphs, whose ids and tokens it keeps.
It writes MRP, unless -o names a folder for XML files, or a file ending in .xml or .trees.
"""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from fairseq_amr.cli.options import add_decoding, add_output
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM
from fairseq_amr.ucca import FORMATS

_UCCA_INPUTS = ("conllu", *FORMATS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input"
    )
    parser.add_argument("--model", required=True, metavar="DIR", help="a folder written by `export`")
    add_decoding(parser)
    parser.add_argument(
        "--input-format",
        type=str.lower,
        choices=["text", "penman", *_UCCA_INPUTS],
        help="default: what the file's name or first lines show",
    )
    parser.add_argument("--features", metavar="FILE", help="UCCA: token features, from CoNLL-U or `stanza`")
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.runtime.model_folder import is_ucca_model

    (_parse_ucca if is_ucca_model(Path(args.model)) else _parse_amr)(args)


def _parse_amr(args: argparse.Namespace) -> None:
    from fairseq_amr.amr.penman_io import write_graphs
    from fairseq_amr.api.engines import engine_for
    from fairseq_amr.corpora.sentences import read_sentences
    from fairseq_amr.runtime.model_folder import AmrModel
    from fairseq_amr.runtime.parser import parse
    from fairseq_amr.ucca.storage import format_of

    if args.features or args.language or args.input_format in _UCCA_INPUTS:
        raise InputError("this is an AMR model; --features, --language and that --input-format are for UCCA")
    if not args.input_format and format_of(args.file):
        raise InputError(
            "an AMR model reads text or PENMAN; if this is either, add --input-format", args.file
        )
    folder = Path(args.model)
    model = AmrModel.load(folder)
    sentences = read_sentences(args.file, args.input_format)
    graphs = parse(sentences, model, engine_for(folder, model, args.engine, args.beam, args.cpu))
    write_graphs(_with_progress(graphs, args.output), args.output)


def _parse_ucca(args: argparse.Namespace) -> None:
    from fairseq_amr.corpora.ucca.features import FeatureSource
    from fairseq_amr.corpora.ucca.sentences import read_unparsed
    from fairseq_amr.nn.device import best_device
    from fairseq_amr.runtime.ucca_model import UccaModel
    from fairseq_amr.ucca.storage import output_format, write_graphs
    from fairseq_amr.ucca.vocabulary import language_named

    model = UccaModel.load(Path(args.model), best_device(args.cpu))
    language = language_named(args.language, model.inputs.vocabulary.languages)
    sentences = read_unparsed(args.file, args.input_format)
    if args.features:
        sentences = FeatureSource(args.features, language)(sentences)
    graphs = _with_progress(model.parse(sentences, language), args.output)
    write_graphs(graphs, output_format(args.output), args.output)


def _with_progress(graphs: Iterable, output: str | None) -> Iterable:
    from tqdm import tqdm

    shows_graphs = output in (None, STANDARD_STREAM) and sys.stdout.isatty()
    # With disable=None, tqdm shows only on a terminal.
    return tqdm(graphs, "parsing", unit=" sentences", delay=2, disable=shows_graphs or None)
