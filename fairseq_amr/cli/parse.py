"""Parse text, one sentence per line, into graphs.

Given a PENMAN file, it parses the sentences and keeps the ids. Every line gives one graph, in order.

A UCCA model also takes CoNLL-U or UCCA graphs, whose ids and tokens it keeps.
It writes MRP, unless -o names a folder for XML files, or a file ending in .xml or .trees.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from fairseq_amr.cli.options import add_decoding, add_output
from fairseq_amr.corpora.sentences import Sentence, format_and_lines, read_sentences
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, display_name
from fairseq_amr.ucca import FORMATS

_UCCA_INPUTS = ("conllu", *FORMATS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input"
    )
    parser.add_argument(
        "--model",
        required=True,
        metavar="NAME",
        help="a folder written by `export`, or a Hugging Face OWNER/NAME",
    )
    parser.add_argument(
        "--split-sentences",
        action="store_true",
        help="read running text; each graph's id is its sentence's character offsets, START-END",
    )
    parser.add_argument("--align", action="store_true", help="AMR: mark each node with its tokens, as ~e.N")
    add_decoding(parser)
    parser.add_argument(
        "--input-format",
        type=str.lower,
        choices=["text", "tokens", "penman", *_UCCA_INPUTS],
        help="tokens is text that is split already (default: what the file's name or first lines show)",
    )
    parser.add_argument("--features", metavar="FILE", help="UCCA: token features, from CoNLL-U or `stanza`")
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.runtime.model_folder import is_ucca_model
    from fairseq_amr.runtime.model_names import model_folder
    from fairseq_amr.ucca.storage import format_of

    if args.split_sentences and (args.input_format or format_of(args.file) or "text") != "text":
        raise InputError("--split-sentences reads plain text only")
    folder = model_folder(args.model)
    (_parse_ucca if is_ucca_model(folder) else _parse_amr)(folder, args)


def _parse_amr(folder: Path, args: argparse.Namespace) -> None:
    from fairseq_amr.amr.penman_io import write_graphs
    from fairseq_amr.api.loading import amr_parser
    from fairseq_amr.ucca.storage import format_of

    if args.features or args.language or args.input_format in _UCCA_INPUTS:
        raise InputError("this is an AMR model; --features, --language and that --input-format are for UCCA")
    if not args.input_format and format_of(args.file):
        raise InputError(
            "an AMR model reads text or PENMAN; if this is either, add --input-format", args.file
        )
    parser = amr_parser(folder, args.engine, args.beam, args.cpu, not args.no_copying, args.align)
    sentences = _split(args, "en") if args.split_sentences else read_sentences(args.file, args.input_format)
    graphs = (parsed.graph for parsed in parser.parse(sentences))
    write_graphs(_with_progress(graphs, args.output), args.output)


def _parse_ucca(folder: Path, args: argparse.Namespace) -> None:
    from fairseq_amr.api.loading import ucca_model
    from fairseq_amr.corpora.ucca.features import FeatureSource
    from fairseq_amr.corpora.ucca.sentences import read_unparsed, tokenized
    from fairseq_amr.ucca.storage import output_format, write_graphs

    if args.engine or args.align:
        raise InputError("this is a UCCA model; --engine and --align are for AMR")
    model, language = ucca_model(folder, args.language, args.cpu)
    known = model.inputs.vocabulary.words
    if args.split_sentences:
        sentences = tokenized(_split(args, language), language, known)
    else:
        sentences = read_unparsed(args.file, args.input_format, language, known)
    if args.features:
        sentences = FeatureSource(args.features, language)(sentences)
    graphs = _with_progress(model.parse(sentences, language), args.output)
    write_graphs(graphs, output_format(args.output), args.output)


def _split(args: argparse.Namespace, language: str) -> Iterator[Sentence]:
    from fairseq_amr.corpora.running_text import split_sentences

    input_format, lines = format_and_lines(args.file, args.input_format)
    if input_format != "text":
        raise InputError(
            "--split-sentences reads plain text only, and this is PENMAN", display_name(args.file)
        )
    return split_sentences(((where, f"{line}\n") for where, line in lines), language)


def _with_progress(graphs: Iterable, output: str | None) -> Iterable:
    from tqdm import tqdm

    shows_graphs = output in (None, STANDARD_STREAM) and sys.stdout.isatty()
    # With disable=None, tqdm shows only on a terminal.
    return tqdm(graphs, "parsing", unit=" sentences", delay=2, disable=shows_graphs or None)
