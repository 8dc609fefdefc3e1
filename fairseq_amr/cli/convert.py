"""Convert UCCA graphs between XML, MRP and bracketed trees.

IN is a folder of XML files, or a file ending in .xml, .mrp or .trees. Ids are kept.
XML is written to a folder with a file for each graph, unless OUT ends in .xml.
The parts of a graph that a format cannot hold are counted on standard error.
"""

import argparse
import logging

from fairseq_amr.cli.options import add_discontinuity
from fairseq_amr.errors import InputError
from fairseq_amr.ucca import FORMATS

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file or folder, or - for standard input")
    parser.add_argument("--to", type=str.lower, choices=FORMATS, required=True, help="the format to write")
    parser.add_argument(
        "--input-format", type=str.lower, choices=FORMATS, help="needed if IN's name does not show it"
    )
    add_discontinuity(parser)
    parser.add_argument("-o", "--output", metavar="OUT", help="write here instead of to standard output")


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.corpora.ucca.sentences import with_tokens
    from fairseq_amr.ucca.formats.storage import format_of, read_graphs, write_graphs
    from fairseq_amr.ucca.graph_to_tree.losses import Losses

    if not (args.input_format or format_of(args.input)):
        fault = (
            "is not a folder, and does not end in .xml, .mrp or .trees; check the name or add --input-format"
        )
        raise InputError(fault, args.input)
    lossless = args.discontinuity == "lossless"
    losses = Losses(args.to, lossless)
    graphs = read_graphs(args.input, args.input_format)
    if args.to != "mrp":
        # Only MRP can hold a text without tokens.
        graphs = map(with_tokens, graphs)
    write_graphs(losses.counting(graphs), args.to, args.output, lossless)
    for line in losses.report():
        logger.info("%s", line)
