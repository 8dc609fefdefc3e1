"""Write a model folder that `parse` can use without the training data.

Several checkpoints of one model are averaged.
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoints", type=Path, nargs="+", metavar="CHECKPOINT")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the folder to write")
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the data folder, if it has moved since training"
    )
    parser.add_argument("--int8", action="store_true", help="store the weights in a quarter of the space")
    parser.add_argument("--language", default="", metavar="NAME", help="UCCA: keep only this language")


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.runtime.model_folder import MODEL_FORMAT

    MODEL_FORMAT.check_replaceable(args.output)
    from fairseq_amr.plugin.export import export

    export(args.checkpoints, args.data, args.output, args.int8, args.language)
