"""The UCCA scores against those of ucca 1.1.0, on one core, from two folders of XML to pooled counts."""

import argparse
import sys
import tempfile
from dataclasses import astuple
from pathlib import Path

from measuring import Work, measure, report, use_one_core

from fairseq_amr.scoring.counts import Counts
from fairseq_amr.ucca.formats.storage import read_graphs, write_graphs

_CLASSES = "primary", "remote"


def ours(gold: Path, predicted: Path) -> Work:
    from fairseq_amr.scoring.ucca.scorer import UccaScorer

    def work() -> list[Counts]:
        scorer = UccaScorer(read_graphs(gold), "gold", t_as_d=False)
        counted = scorer.count(read_graphs(predicted), "predicted", _CLASSES)
        return [sum(sentences, Counts()) for sentences in counted.values()]

    return work


def ucca_package(gold: Path, predicted: Path) -> Work:
    from ucca import convert, evaluation

    def work() -> list[Counts]:
        pairs = ((predicted / file.name, file) for file in sorted(gold.iterdir()))
        scores = [evaluation.evaluate(*(convert.file2passage(str(file)) for file in pair)) for pair in pairs]
        pooled = evaluation.Scores.aggregate(scores)["labeled"]
        return [Counts(pooled[c].num_matches, pooled[c].num_guessed, pooled[c].num_ref) for c in _CLASSES]

    return work


def described(counts: list[Counts]) -> str:
    return ", ".join(f"{name} {astuple(own)}" for name, own in zip(_CLASSES, counts, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="graphs in any UCCA format")
    parser.add_argument("predicted", type=Path)
    args = parser.parse_args()
    use_one_core()
    with tempfile.TemporaryDirectory() as folder:
        folders = Path(folder, "gold"), Path(folder, "predicted")
        for given, written in zip((args.gold, args.predicted), folders, strict=True):
            write_graphs(read_graphs(given), "xml", written)
        ourselves, baseline = (measure(side, *folders, processor=True) for side in (ours, ucca_package))
    report(f"{args.predicted.name} against {args.gold.name}", ourselves, {"ucca": baseline}, described)
    if ourselves.result != baseline.result:
        sys.exit("the counts differ")


if __name__ == "__main__":
    main()
