"""What the commands that score share: their options, and counting with the scorer that suits the files."""

import argparse
from collections.abc import Iterator, Sequence

from fairseq_amr.cli.options import add_output
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, display_name
from fairseq_amr.scoring import METRICS, UCCA_METRICS
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.rules import Rules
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
    add_rules(parser)
    add_output(parser)


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--official", action="store_true", help="AMR: score with the smatch package")
    parser.add_argument(
        "--amr-evaluation",
        action="store_true",
        help="AMR: score as Damonte's toolkit does, to compare with Xu et al. (2020) and others who used it",
    )
    parser.add_argument(
        "--no-wiki",
        action="store_true",
        help="AMR: drop :wiki links from all graphs first (default: only if the gold graphs have none)",
    )
    parser.add_argument(
        "--t-as-d",
        action=argparse.BooleanOptionalAction,
        help="UCCA: count category T as D, as SemEval-2019 did "
        "(default: only if one side has many T and the other none)",
    )


def rules_of(args: argparse.Namespace) -> Rules:
    return Rules(args.official, args.amr_evaluation, not args.no_wiki, args.t_as_d)


def scores_ucca(args: argparse.Namespace, systems: Sequence[str]) -> bool:
    """Say whether the files hold UCCA, and refuse the options that do not suit them."""
    from fairseq_amr.ucca.formats.storage import format_of

    paths = [args.gold, *systems]
    if paths.count(STANDARD_STREAM) > 1:
        raise InputError("only one of the files can be standard input")
    is_ucca = any(map(format_of, paths))
    rules_of(args).check_apply(is_ucca)
    if foreign := set(args.metrics or ()) - set(UCCA_METRICS if is_ucca else METRICS):
        raise InputError(f"{min(foreign)} does not apply to {'UCCA' if is_ucca else 'AMR'} graphs")
    return is_ucca


def ucca_corpus(path: str) -> tuple[Iterator[Graph], str]:
    from fairseq_amr.ucca.formats.storage import read_graphs

    return read_graphs(path, "mrp" if path == STANDARD_STREAM else None), display_name(path)


def count(args: argparse.Namespace, systems: Sequence[str], all_by_default: bool) -> Counted:
    is_ucca = scores_ucca(args, systems)
    known, main = (UCCA_METRICS, "average") if is_ucca else (METRICS, "smatch")
    metrics = args.metrics or (known if all_by_default else [main])
    return (_count_ucca if is_ucca else _count_amr)(args, systems, metrics)


def _count_amr(args: argparse.Namespace, systems: Sequence[str], metrics: Sequence[str]) -> Counted:
    from fairseq_amr.scoring.smatch.pairing import read_paired
    from fairseq_amr.scoring.smatch.scorer import Scorer

    gold, *outputs = read_paired(args.gold, *systems)
    scorer = Scorer(gold, rules_of(args))
    for predicted in outputs:
        scorer.check(predicted)
    return [{name: scorer.count(name, graphs) for name in metrics} for graphs in outputs], scorer.signature


def _count_ucca(args: argparse.Namespace, systems: Sequence[str], metrics: Sequence[str]) -> Counted:
    from fairseq_amr.scoring.ucca.scorer import UccaScorer

    scorer = UccaScorer(*ucca_corpus(args.gold), args.t_as_d)
    outputs = [scorer.paired(*ucca_corpus(path)) for path in systems]
    return [scorer.count_paired(graphs, metrics) for graphs in outputs], scorer.signature
