"""Write each graph of a file as one line of tokens."""

import argparse

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.cli.options import add_output, add_scheme
from fairseq_amr.files import open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="PENMAN, MRP or UMR, or - for standard input")
    add_scheme(parser)
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    with open_output(args.output) as output:
        for entry in read_graphs(args.file):
            print(linearize(entry.tree, args.scheme or "paper"), file=output)
