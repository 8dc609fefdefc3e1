"""Write a model folder that `parse` can use without the training data.

Several checkpoints of one model are averaged.
"""

import argparse
from pathlib import Path

from fairseq_amr.parsing_options import CHECKS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoints", type=Path, nargs="+", metavar="CHECKPOINT")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the folder to write")
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the data folder, if it has moved since training"
    )
    smaller = parser.add_mutually_exclusive_group()
    for flag, precision, help in (
        ("--int8", "int8", "store the weights in a quarter of the space"),
        ("--compress", "compressed", "round them more coarsely, to about a seventh of the space"),
    ):
        smaller.add_argument(flag, dest="precision", action="store_const", const=precision, help=help)
    parser.set_defaults(precision="float32")
    parser.add_argument(
        "--average-with",
        metavar="NAME",
        help="AMR: go only halfway from this model, where fine-tuning started, so that less is forgotten",
    )
    parser.add_argument("--language", default="", metavar="NAME,...", help="UCCA: keep only these languages")
    parser.add_argument(
        "--skip-check",
        type=str.lower,
        choices=CHECKS,
        action="append",
        default=[],
        help="AMR: never make this check of the model's graphs, as it does not suit their schema",
    )


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.runtime.model_folder import MODEL_FORMAT
    from fairseq_amr.runtime.model_names import model_folder

    MODEL_FORMAT.check_replaceable(args.output)
    from fairseq_amr.plugin.export import export

    original = None if args.average_with is None else model_folder(args.average_with)
    export(args.checkpoints, args.data, args.output, args.precision, args.language, args.skip_check, original)
