"""Test whether two systems differ, with the paired bootstrap.

Prints the F1 of each, the difference B - A with its 95% confidence interval, and a two-sided p-value.
The files are those that `score` takes.
"""

import argparse

from fairseq_amr.cli.counting import add_scoring_options, count
from fairseq_amr.files import open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="gold graphs")
    parser.add_argument("predicted_a", metavar="PRED_A", help="the graphs of system A, such as a baseline")
    parser.add_argument("predicted_b", metavar="PRED_B", help="the graphs of system B")
    add_scoring_options(parser, default_metrics="smatch or average")


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.scoring import bootstrap, summary

    describe = summary.comparisons_json if args.json else summary.comparisons_table
    with open_output(args.output) as output:
        (a, b), signature = count(args, [args.predicted_a, args.predicted_b], all_by_default=False)
        comparisons = {name: bootstrap.compare(a[name], b[name]) for name in a if name in b}
        output.write(describe(comparisons, signature))
