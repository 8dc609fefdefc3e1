"""What ``score`` and ``compare`` share: their options, and counting with the scorer that suits the files."""

import argparse
from collections.abc import Iterator, Sequence

from fairseq_amr.cli.options import add_output
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, display_name
from fairseq_amr.scoring import METRICS, UCCA_METRICS
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.ucca.graph import Graph

# For each system, each metric's counts for each sentence; and the scorer's signature.
Counted = tuple[list[dict[str, list[Counts]]], str]


def add_scoring_options(parser: argparse.ArgumentParser, default_metrics: str) -> None:
    parser.add_argument("--json", action="store_true", help="write JSON instead of a table")
    parser.add_argument(
        "--metrics",
        nargs="+",
        choices=[*METRICS, *UCCA_METRICS],
        metavar="NAME",
        help=f"for AMR any of {', '.join(METRICS)}; for UCCA any of {', '.join(UCCA_METRICS)} "
        f"(default: {default_metrics})",
    )
    parser.add_argument(
        "--official",
        action="store_true",
        help="AMR: use the smatch package and the original scripts' quirks, as published figures do",
    )
    parser.add_argument("--no-wiki", action="store_true", help="AMR: drop :wiki links from all graphs first")
    parser.add_argument(
        "--t-as-d", action="store_true", help="UCCA: count category T as D, as SemEval-2019 did"
    )
    add_output(parser)


def count(args: argparse.Namespace, systems: Sequence[str], all_by_default: bool) -> Counted:
    from fairseq_amr.ucca.storage import format_of

    paths = [args.gold, *systems]
    if paths.count(STANDARD_STREAM) > 1:
        raise InputError("only one of the files can be standard input")
    is_ucca = any(map(format_of, paths))
    kind, known, main = ("UCCA", UCCA_METRICS, "average") if is_ucca else ("AMR", METRICS, "smatch")
    metrics = args.metrics or (known if all_by_default else [main])
    foreign = {"--no-wiki": args.no_wiki} if is_ucca else {"--t-as-d": args.t_as_d}
    for name in [*(flag for flag, given in foreign.items() if given), *(set(metrics) - set(known))]:
        raise InputError(f"{name} does not apply to {kind} graphs")
    return (_count_ucca if is_ucca else _count_amr)(args, systems, metrics)


def _count_amr(args: argparse.Namespace, systems: Sequence[str], metrics: Sequence[str]) -> Counted:
    from fairseq_amr.scoring.pairing import read_paired
    from fairseq_amr.scoring.scorer import Scorer

    scorer = Scorer(official=args.official, wiki=not args.no_wiki)
    gold, *outputs = read_paired(args.gold, *systems)
    for predicted in outputs:
        scorer.check_sizes(gold, predicted)
    return [
        {name: scorer.count(name, gold, graphs) for name in metrics} for graphs in outputs
    ], scorer.signature


def _count_ucca(args: argparse.Namespace, systems: Sequence[str], metrics: Sequence[str]) -> Counted:
    from fairseq_amr.scoring.ucca_corpus import UccaScorer
    from fairseq_amr.ucca.storage import read_graphs

    def corpus(path: str) -> tuple[Iterator[Graph], str]:
        return read_graphs(path, "mrp" if path == STANDARD_STREAM else None), display_name(path)

    scorer = UccaScorer(*corpus(args.gold), args.t_as_d)
    return [scorer.count(*corpus(path), metrics) for path in systems], scorer.signature
