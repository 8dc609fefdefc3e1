"""Score predicted graphs against gold ones.

Prints Smatch and eight fine-grained metrics, each with a 95% confidence interval.
The files must hold graphs for the same sentences in the same order.
"""

import argparse
from collections.abc import Sequence

from fairseq_amr.cli.options import add_output
from fairseq_amr.files import open_output
from fairseq_amr.scoring import METRICS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="gold graphs in PENMAN notation")
    parser.add_argument("predicted", metavar="PRED", help="predicted graphs; - is standard input")
    add_scoring_options(parser, default_metrics=METRICS)


def add_scoring_options(parser: argparse.ArgumentParser, default_metrics: Sequence[str]) -> None:
    parser.add_argument("--json", action="store_true", help="write JSON instead of a table")
    parser.add_argument(
        "--official",
        action="store_true",
        help="use the smatch package and the original scripts' quirks, to compare with published figures",
    )
    parser.add_argument("--no-wiki", action="store_true", help="drop :wiki links from all graphs first")
    default = "all" if default_metrics == METRICS else " ".join(default_metrics)
    parser.add_argument(
        "--metrics",
        nargs="+",
        choices=METRICS,
        default=default_metrics,
        metavar="NAME",
        help=f"any of {', '.join(METRICS)} (default: {default})",
    )
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.scoring import bootstrap, summary
    from fairseq_amr.scoring.pairing import read_paired
    from fairseq_amr.scoring.scorer import Scorer

    scorer = Scorer(official=args.official, wiki=not args.no_wiki)
    gold, predicted = read_paired(args.gold, args.predicted)
    scorer.check_sizes(gold, predicted)
    describe = summary.scores_json if args.json else summary.scores_table
    with open_output(args.output) as output:
        scores = {name: bootstrap.estimate(scorer.count(name, gold, predicted)) for name in args.metrics}
        output.write(describe(scores, scorer.signature))
