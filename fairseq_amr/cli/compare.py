"""Test whether two systems differ, with the paired bootstrap.

Prints the F1 of each, the difference B - A with its 95% confidence interval, and a two-sided p-value.
The files must hold graphs for the same sentences in the same order.
"""

import argparse

from fairseq_amr.cli.score import add_scoring_options
from fairseq_amr.files import open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="gold graphs in PENMAN notation")
    parser.add_argument("predicted_a", metavar="PRED_A", help="the graphs of system A, such as a baseline")
    parser.add_argument("predicted_b", metavar="PRED_B", help="the graphs of system B")
    add_scoring_options(parser, default_metrics=["smatch"])


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.scoring import bootstrap, summary
    from fairseq_amr.scoring.pairing import read_paired
    from fairseq_amr.scoring.scorer import Scorer

    scorer = Scorer(official=args.official, wiki=not args.no_wiki)
    gold, a, b = read_paired(args.gold, args.predicted_a, args.predicted_b)
    scorer.check_sizes(gold, a)
    scorer.check_sizes(gold, b)
    describe = summary.comparisons_json if args.json else summary.comparisons_table
    with open_output(args.output) as output:
        comparisons = {
            name: bootstrap.compare(scorer.count(name, gold, a), scorer.count(name, gold, b))
            for name in args.metrics
        }
        output.write(describe(comparisons, scorer.signature))
