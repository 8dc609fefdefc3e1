"""``score --by-sentence`` and ``score --errors``, which need each pair's mapping as well as its counts."""

import argparse
from collections.abc import Iterable

from fairseq_amr.cli.counting import rules_of, scores_ucca, ucca_corpus
from fairseq_amr.errors import InputError
from fairseq_amr.scoring import by_sentence, frequent_errors
from fairseq_amr.scoring.analysis import Pair


def analysis(args: argparse.Namespace) -> Iterable[str]:
    """Return the text of the report that was asked for."""
    if args.errors and args.metrics:
        raise InputError("--errors covers all that the main score counts; leave out --metrics")
    pairs, signature = (_ucca if scores_ucca(args, [args.predicted]) else _amr)(args, args.metrics or [])
    if args.by_sentence:
        return by_sentence.pairs_json(pairs, signature, as_array=args.json)
    describe = frequent_errors.errors_json if args.json else frequent_errors.errors_table
    return [describe(frequent_errors.frequent_errors(pairs), signature, args.top)]


def _amr(args: argparse.Namespace, metrics: list[str]) -> tuple[list[Pair], str]:
    from fairseq_amr.scoring.smatch.analysis import amr_pairs
    from fairseq_amr.scoring.smatch.pairing import read_paired
    from fairseq_amr.scoring.smatch.scorer import Scorer

    if args.official or args.amr_evaluation:
        wanted = "--errors" if args.errors else "--by-sentence"
        flag = "--official" if args.official else "--amr-evaluation"
        raise InputError(f"{wanted} needs a mapping of nodes, and {flag} gives only counts; leave one out")
    gold, predicted = read_paired(args.gold, args.predicted)
    scorer = Scorer(gold, rules_of(args))
    return list(amr_pairs(scorer, gold, predicted, metrics)), scorer.signature


def _ucca(args: argparse.Namespace, metrics: list[str]) -> tuple[list[Pair], str]:
    from fairseq_amr.scoring.ucca.analysis import ucca_pairs
    from fairseq_amr.scoring.ucca.scorer import UccaScorer

    scorer = UccaScorer(*ucca_corpus(args.gold), args.t_as_d)
    return list(ucca_pairs(scorer, scorer.paired(*ucca_corpus(args.predicted)), metrics)), scorer.signature
