"""Parse text, one sentence per line, into graphs.

Every line gives one graph, in order. Given PENMAN, MRP or UMR, it parses the sentences and keeps the ids.
AMR is written as PENMAN, or as MRP with -o FILE.mrp.

A UCCA model also takes CoNLL-U or UCCA graphs, whose ids and tokens it keeps.
It writes MRP, unless -o names a folder for XML files, or a file ending in .xml or .trees.

With -o FILE.jsonl, either kind of model writes one JSON object a sentence, with its graph, nodes and events.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.cli.options import add_decoding, add_output, as_flag, parser_options, shard
from fairseq_amr.cli.output_names import check_graphs_name, check_name, is_named
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, display_name
from fairseq_amr.parsing_options import DEFAULT_MODEL
from fairseq_amr.suffixes import suffix_of
from fairseq_amr.ucca import FORMATS

if TYPE_CHECKING:
    from fairseq_amr.runtime.parser import FileParser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input"
    )
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME",
        help="amr-en (the default), ucca-en, ucca-de, ucca-fr, a model folder, or a Hugging Face OWNER/NAME",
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
        choices=["text", "tokens", "penman", "conllu", *FORMATS],
        help="tokens is text that is split already (default: what the file's name or first lines show)",
    )
    parser.add_argument("--features", metavar="FILE", help="UCCA: token features, from CoNLL-U or `stanza`")
    parser.add_argument(
        "--int8-products", action="store_true", help="UCCA: on a CPU, run a fine-tuned encoder in int8"
    )
    parser.add_argument(
        "--shard",
        type=shard,
        metavar="I/N",
        help="do job I of N, counted from 0 or from 1, and resume it if it was killed; 1/1 is the whole",
    )
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.runtime.model_names import model_folder
    from fairseq_amr.ucca.formats.storage import format_of

    if args.split_sentences and (args.input_format or format_of(args.file) or "text") != "text":
        raise InputError("--split-sentences reads plain text only")
    if args.shard and not all(path and is_named(path) for path in (args.file, args.output)):
        raise InputError("--shard needs a FILE and -o, and neither can be a pipe")
    folder = model_folder(args.model)
    parser = _load(folder, args)
    read = partial(_read, parser, args)
    if args.shard:
        from fairseq_amr.cli.parse_shard import parse_shard

        parse_shard(parser, read, folder, args.shard, args.output)
    elif args.file == STANDARD_STREAM and sys.stdin.isatty():
        # At a terminal, each line is parsed at once instead of waiting for a batch.
        parser.write((graph for sentence in read() for graph in parser.parse([sentence])), args.output)
    else:
        parser.write(_with_progress(parser.parse(read()), args.output), args.output)


def _load(folder: Path, args: argparse.Namespace) -> "FileParser":
    """Check the output's name, and then load the parser that writes its format."""
    from fairseq_amr.api.json_lines import JSON_LINES, JsonLinesParser
    from fairseq_amr.api.loading import load_parser
    from fairseq_amr.runtime.model_folder import is_ucca_model

    if args.output and suffix_of(args.output) in JSON_LINES.suffixes:
        check_name(args.output, JSON_LINES)
        return JsonLinesParser(load_parser(folder, parser_options(args), as_flag), args.split_sentences)
    check_graphs_name(args.output, is_ucca_model(folder))
    return load_parser(folder, parser_options(args), as_flag)


def _read(parser: "FileParser", args: argparse.Namespace) -> Iterator:
    if not args.split_sentences:
        return parser.read(args.file, args.input_format)
    from fairseq_amr.corpora.running_text import split_sentences
    from fairseq_amr.corpora.sentences import format_and_lines

    input_format, lines = format_and_lines(args.file, args.input_format)
    if input_format != "text":
        fault = "--split-sentences reads plain text only, and this is PENMAN, MRP or UMR"
        raise InputError(fault, display_name(args.file))
    return parser.inputs(split_sentences(((where, f"{line}\n") for where, line in lines), parser.language))


def _with_progress(graphs: Iterable, output: str | None) -> Iterable:
    from tqdm import tqdm

    shows_graphs = output in (None, STANDARD_STREAM) and sys.stdout.isatty()
    # With disable=None, tqdm shows only on a terminal.
    return tqdm(graphs, "parsing", unit=" sentences", delay=2, disable=shows_graphs or None)
