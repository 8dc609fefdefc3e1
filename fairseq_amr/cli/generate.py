"""Write a sentence for each AMR graph, one per line and in order.

A model of your own must have learnt a task of `prepare --reverse`.
A graph that is too long gives an empty line.
"""

import argparse
import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

from fairseq_amr.cli.options import add_output, add_search
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, display_name, open_output
from fairseq_amr.parsing_options import DEFAULT_MODEL, Decoding

if TYPE_CHECKING:
    from fairseq_amr.amr.penman_io import Entry

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="PENMAN (default: standard input)"
    )
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME",
        help="amr-en (the default), a folder written by `export`, or a Hugging Face OWNER/NAME",
    )
    parser.add_argument(
        "--score", action="store_true", help="also report BLEU and chrF++ against the graphs' own sentences"
    )
    parser.add_argument(
        "--task", default="", metavar="NAME", help="needed if the model has several, such as languages"
    )
    add_search(parser)
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.amr.penman_io import read_graphs
    from fairseq_amr.api.loading import engine_for
    from fairseq_amr.runtime.generation import generate_sentences
    from fairseq_amr.runtime.model_folder import AmrModel
    from fairseq_amr.runtime.model_names import model_folder

    folder = model_folder(args.model)
    model = AmrModel.load(folder)
    engine = engine_for(folder, model, Decoding(args.engine, args.beam, args.cpu), model.text_task(args.task))
    entries: Iterable[Entry] = read_graphs(args.file)
    if args.score:
        entries = list(entries)
        if not (references := [_reference(entry) for entry in entries]):
            raise InputError("holds no graph to score", display_name(args.file))
    written = []
    with open_output(args.output) as output:
        for sentence in generate_sentences(entries, model, engine):
            output.write(f"{sentence}\n")
            if args.score:
                written.append(sentence)
    if args.score:
        from fairseq_amr.scoring.bleu import bleu_and_chrf

        logger.info("%s", "\n".join(bleu_and_chrf(written, references)))


def _reference(entry: "Entry") -> str:
    if not entry.sentence:
        raise InputError("--score needs each graph's sentence, after `# ::snt`", entry.where)
    return entry.sentence
