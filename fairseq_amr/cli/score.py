"""Score predicted graphs against gold ones.

For AMR, in PENMAN files: Smatch and eight fine-grained metrics. The files must be in the same order.
A predicted graph that cannot be read is named, and counts as failed.
For UCCA, in folders of XML or in .xml, .mrp or .trees files: the scores of SemEval-2019 Task 1.
Each score has a 95% confidence interval.
"""

import argparse

from fairseq_amr.cli.counting import add_scoring_options, count
from fairseq_amr.files import open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="gold graphs")
    parser.add_argument("predicted", metavar="PRED", help="predicted graphs; - is standard input")
    add_scoring_options(parser, default_metrics="all")


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.scoring import bootstrap, summary

    describe = summary.scores_json if args.json else summary.scores_table
    with open_output(args.output) as output:
        (system,), signature = count(args, [args.predicted], all_by_default=True)
        scores = {name: bootstrap.estimate(counts) for name, counts in system.items()}
        output.write(describe(scores, signature))
