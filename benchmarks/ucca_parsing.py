"""UCCA parsing against the same weights with a plain recursive decoder, or against another model."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from measuring import Work, measure, report
from torch import Tensor

from fairseq_amr import score
from fairseq_amr.parsing_options import ParserOptions
from fairseq_amr.runtime.model_names import model_folder
from fairseq_amr.runtime.ucca_parser import UccaParser
from fairseq_amr.ucca.formats.storage import read_graphs
from fairseq_amr.ucca.model.span_parser import SpanParser


def recursive_decode(
    parser: SpanParser, positions: Tensor, starts: Tensor, ends: Tensor
) -> tuple[Tensor, Tensor]:
    """Stern et al.'s procedure: label a span, score its splits together, and go on with each half."""
    for_labels, for_splits = parser.label_layer.project(positions), parser.split_layer.project(positions)

    def visit(start: int, end: int) -> Iterator[tuple[int, int, int, float]]:
        (scores,) = parser.label_scores(for_labels, torch.tensor([start]), torch.tensor([end]))
        if label := int(scores.argmax()):
            yield start, end, label, float(scores.log_softmax(0)[label])
        if end - start > 1:
            points = torch.arange(start + 1, end)
            left = parser.left_output(parser.split_layer(for_splits, torch.tensor([start]), points))
            right = parser.right_output(parser.split_layer(for_splits, points, torch.tensor([end])))
            split = start + 1 + int((left + right).argmax())
            yield from visit(start, split)
            yield from visit(split, end)

    spans = list(visit(int(starts), int(ends)))
    return torch.tensor([span[:3] for span in spans]), torch.tensor([span[3] for span in spans])


def parsing(folder: Path, language: str, gold: Path, plain: bool) -> Work:
    parser = UccaParser(folder, ParserOptions(language=language, cpu=True))
    model, language = parser.model, parser.language
    sentences = list(read_graphs(gold))
    if not plain:
        return lambda: list(model.parse(sentences, language))
    model.network.spans.decode = partial(recursive_decode, model.network.spans)
    return lambda: [next(model.parse([sentence], language)) for sentence in sentences]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("gold", type=Path, help="graphs in any UCCA format")
    parser.add_argument("--language", default="")
    parser.add_argument("--against", metavar="MODEL", help="a model with one language, as the baseline")
    args = parser.parse_args()
    given = model_folder(args.model), args.language, args.gold
    other = (model_folder(args.against), "", args.gold, False) if args.against else (*given, True)
    ours, baseline = measure(parsing, *given, False), measure(parsing, *other)

    def accuracy(graphs: list) -> str:
        return f"F1 {100 * score(args.gold, graphs, metrics='average', t_as_d=True)['average'].f1:.2f}"

    report(args.gold.name, ours, {args.against or "recursive, one at a time": baseline}, accuracy)
    same = sum(first == second for first, second in zip(ours.result, baseline.result, strict=True))
    print(f"{same} of {len(ours.result)} graphs are the same")


if __name__ == "__main__":
    main()
