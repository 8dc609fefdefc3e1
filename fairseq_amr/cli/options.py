"""Arguments that several subcommands share."""

import argparse
import re
from pathlib import Path

from fairseq_amr.amr.notation import SCHEMES
from fairseq_amr.parsing_options import DEFAULT_BEAM, ENGINES, MAX_BEAM


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not match or not int(match[2]) or int(match[1]) > int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N, with I at most N")
    return int(match[1]) % int(match[2]), int(match[2])


def add_decoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--beam", type=_beam, default=DEFAULT_BEAM, metavar="N", help="AMR: beam size (default: %(default)s)"
    )
    parser.add_argument(
        "--engine",
        type=str.lower,
        choices=ENGINES,
        help="AMR: what runs the model (default: ctranslate2, if it can)",
    )
    parser.add_argument(
        "--no-copying", action="store_true", help="AMR: leave names and numbers as the model spelt them"
    )
    parser.add_argument("--cpu", action="store_true", help="do not use a GPU")
    parser.add_argument(
        "--language", default="", metavar="NAME", help="UCCA: needed if the model has several"
    )


def _beam(text: str) -> int:
    if (beam := positive_int(text)) > MAX_BEAM:
        raise argparse.ArgumentTypeError(f"can be at most {MAX_BEAM}")
    return beam


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="write here instead of to standard output")


def add_mirror(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mirror",
        type=Path,
        metavar="DIR",
        help="read corpora from this folder instead of downloading them (default: $FAIRSEQ_AMR_MIRROR)",
    )


def add_scheme(parser: argparse.ArgumentParser, default: str = "paper") -> None:
    parser.add_argument(
        "--scheme",
        type=str.lower,
        choices=SCHEMES,
        help=f"how a graph is written as a sequence (default: {default})",
    )
