"""Fine-tune an AMR model on your own graphs, and say whether that helped.

GRAPHS is a PENMAN file with sentences, or any SOURCE that `prepare` takes, with 50 to 100,000 graphs.
Without a dev split, whole documents or passages are held out. The output is the tuned model or its average
with the original, if that parses dev better, and otherwise a copy of the original.
Each command is printed first, and a killed run resumes.

  fairseq-amr adapt mine.amr -o model
"""

import argparse
from dataclasses import fields
from pathlib import Path

from fairseq_amr.cli.options import add_mirror
from fairseq_amr.cli.overwriting import check_work_holds_no_input
from fairseq_amr.cli.user_dir import USER_DIR
from fairseq_amr.parsing_options import DEFAULT_MODEL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graphs", metavar="GRAPHS")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the folder to write")
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME",
        help="the model to start from: amr-en (the default), a model folder, or a Hugging Face OWNER/NAME",
    )
    parser.add_argument("--dev", metavar="SOURCE", help="graphs that choose between the models")
    parser.add_argument("--test", metavar="SOURCE", help="graphs that are only scored")
    parser.add_argument(
        "--fine-tuning",
        type=str.lower,
        choices=["mtl", "vanilla"],
        default="vanilla",
        help="mtl keeps other tasks, such as writing text; vanilla (the default) is faster, and drops them",
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="default: 1")
    parser.add_argument("--cpu", action="store_true", help="do not use a GPU")
    parser.add_argument(
        "--work",
        type=Path,
        metavar="FOLDER",
        help="keep the data, checkpoints and parses here (default: DIR.work, which is then removed)",
    )
    add_mirror(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.adapting.job import Job, adapt

    job = Job(**{field.name: getattr(args, field.name) for field in fields(Job)})
    check_work_holds_no_input(args, job.work_path)
    adapt(job, USER_DIR)
