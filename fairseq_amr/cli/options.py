"""Arguments that several subcommands share."""

import argparse
import re
from pathlib import Path

from fairseq_amr.amr.notation import SCHEMES
from fairseq_amr.parsing_options import DEFAULT_BEAM, ENGINES, MAX_BEAM, ParserOptions

NAME = re.compile("[a-z][a-z0-9_-]{0,39}")
NAME_RULE = "a letter followed by letters, digits, - or _"


def tag(text: str) -> str:
    if not NAME.fullmatch(name := text.strip().lower()):
        raise argparse.ArgumentTypeError(f"{text!r} is not {NAME_RULE}")
    return name


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not match or not int(match[2]) or int(match[1]) > int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N, with I at most N")
    return int(match[1]) % int(match[2]), int(match[2])


def add_search(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--beam", type=_beam, default=DEFAULT_BEAM, metavar="N", help="AMR: beam size (default: %(default)s)"
    )
    parser.add_argument(
        "--engine",
        type=str.lower,
        choices=ENGINES,
        help="AMR: what runs the model (default: ctranslate2, if it can)",
    )
    parser.add_argument("--cpu", action="store_true", help="do not use a GPU")


def add_decoding(parser: argparse.ArgumentParser) -> None:
    add_search(parser)
    parser.add_argument(
        "--well-formed",
        action="store_true",
        help="AMR: decode again, under constraints, in place of repairing",
    )
    parser.add_argument(
        "--ensemble",
        action="append",
        default=[],
        metavar="NAME",
        help="AMR: also parse with this model, and keep the graph that agrees most with the others",
    )
    parser.add_argument(
        "--candidates",
        type=positive_int,
        metavar="N",
        help="AMR: choose in that way among each model's N best graphs (default: 1; for two models, 5)",
    )
    parser.add_argument(
        "--no-copying", action="store_true", help="AMR: leave names and numbers as the model spelt them"
    )
    parser.add_argument(
        "--no-checks",
        action="store_true",
        help="AMR: keep the model's likeliest graph, without checking it against the sentence",
    )
    parser.add_argument(
        "--language", default="", metavar="NAME", help="UCCA: needed if the model has several"
    )


def _beam(text: str) -> int:
    if (beam := positive_int(text)) > MAX_BEAM:
        raise argparse.ArgumentTypeError(f"can be at most {MAX_BEAM}")
    return beam


def add_discontinuity(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--discontinuity",
        type=str.lower,
        choices=["paper", "lossless"],
        help="UCCA: how a tree encodes units with gaps (default: paper)",
    )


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


def parser_options(args: argparse.Namespace) -> ParserOptions:
    """Gather the flags of ``add_decoding``, and any others of ``ParserOptions`` that the command has."""
    given = {name: value for name, value in vars(args).items() if name in ParserOptions.__dataclass_fields__}
    return ParserOptions(**given, copying=not args.no_copying, checks=not args.no_checks)


def as_flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"
