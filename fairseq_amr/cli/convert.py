"""Convert AMR graphs between PENMAN and MRP, and UCCA graphs between XML, MRP and bracketed trees.

For AMR, IN is PENMAN, MRP or UMR, under any name.
For UCCA, it is a folder of XML files, or a file ending in .xml, .mrp or .trees. Ids are kept.
XML is written to a folder with a file for each graph, unless OUT ends in .xml.
The parts of a graph that a format cannot hold are counted on standard error.
"""

import argparse
import logging

from fairseq_amr import suffixes
from fairseq_amr.amr import penman_io
from fairseq_amr.cli.options import add_discontinuity
from fairseq_amr.cli.output_names import check_name, check_ucca_name, is_named
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name
from fairseq_amr.ucca import FORMATS

logger = logging.getLogger(__name__)

_FORMATS = ("penman", *FORMATS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file or folder, or - for standard input")
    parser.add_argument("--to", type=str.lower, choices=_FORMATS, required=True, help="the format to write")
    parser.add_argument(
        "--input-format", type=str.lower, choices=_FORMATS, help="UCCA: needed if IN's name does not show it"
    )
    add_discontinuity(parser)
    parser.add_argument("-o", "--output", metavar="OUT", help="write here instead of to standard output")


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.ucca.formats.storage import format_named, format_of

    shown = format_of(args.input)
    holds_amr = format_named(args.input) != shown or args.input_format == "penman"
    format = args.input_format or shown
    if holds_amr and args.to not in ("penman", "mrp"):
        raise InputError("this is AMR, which converts to penman or mrp", display_name(args.input))
    if args.to == "penman" and not holds_amr and format in ("xml", "tree"):
        raise InputError("this is UCCA, which converts to xml, mrp or tree", display_name(args.input))
    if holds_amr or args.to == "penman" or (args.to == "mrp" and not format):
        _convert_amr(args)
    else:
        _convert_ucca(args, format)


def _convert_amr(args: argparse.Namespace) -> None:
    if args.discontinuity:
        raise InputError("--discontinuity applies only to UCCA graphs")
    if args.output and is_named(args.output):
        check_name(args.output, suffixes.AMR_MRP if args.to == "mrp" else suffixes.PENMAN)
    graphs = (entry.marked for entry in penman_io.read_nonempty(args.input))
    penman_io.write_graphs(graphs, args.output, as_mrp=args.to == "mrp")


def _convert_ucca(args: argparse.Namespace, format: str | None) -> None:
    from fairseq_amr.corpora.ucca.sentences import with_tokens
    from fairseq_amr.ucca.formats.storage import read_graphs, write_graphs
    from fairseq_amr.ucca.graph_to_tree.losses import Losses

    if args.output and is_named(args.output):
        check_ucca_name(args.output, args.to)
    if not format:
        fault = (
            "is not a folder, and does not end in .xml, .mrp or .trees; check the name or add --input-format"
        )
        raise InputError(fault, args.input)
    lossless = args.discontinuity == "lossless"
    losses = Losses(args.to, lossless)
    graphs = read_graphs(args.input, format)
    if args.to != "mrp":
        # Only MRP can hold a text without tokens.
        graphs = map(with_tokens, graphs)
    write_graphs(losses.counting(graphs), args.to, args.output, lossless)
    for line in losses.report():
        logger.info("%s", line)
