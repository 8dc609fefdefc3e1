"""Score predicted graphs against gold ones.

For AMR, in PENMAN, MRP or UMR: Smatch and eight fine-grained metrics. PENMAN files must have one order.
A predicted graph that cannot be read is named, and counts as failed.
For UCCA, in folders of XML or in .xml, .mrp or .trees files: the scores of SemEval-2019 Task 1.
Each score has a 95% confidence interval. --by-sentence and --errors replace the table of scores.
"""

import argparse

from fairseq_amr.cli.counting import add_scoring_options, count
from fairseq_amr.cli.options import positive_int
from fairseq_amr.errors import InputError
from fairseq_amr.files import open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="gold graphs")
    parser.add_argument("predicted", metavar="PRED", help="predicted graphs; - is standard input")
    add_scoring_options(parser, default_metrics="all")
    reports = parser.add_mutually_exclusive_group()
    reports.add_argument(
        "--by-sentence",
        action="store_true",
        help="write each pair's counts and node mapping as JSON Lines, or with --json as one array",
    )
    reports.add_argument(
        "--errors",
        action="store_true",
        help="list the concepts and roles, or UCCA categories, most often missed, invented or confused",
    )
    parser.add_argument(
        "--top",
        type=positive_int,
        metavar="N",
        help="with --errors, the most rows in each list (default: 10, or all with --json)",
    )


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.cli.score_analysis import analysis

    if args.top and not args.errors:
        raise InputError("--top applies only with --errors")
    with open_output(args.output) as output:
        output.writelines(analysis(args) if args.by_sentence or args.errors else [_scores(args)])


def _scores(args: argparse.Namespace) -> str:
    from fairseq_amr.scoring import bootstrap, summary

    describe = summary.scores_json if args.json else summary.scores_table
    (system,), signature = count(args, [args.predicted], all_by_default=True)
    return describe({name: bootstrap.estimate(counts) for name, counts in system.items()}, signature)
