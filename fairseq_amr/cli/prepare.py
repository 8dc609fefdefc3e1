"""Turn corpora into a data folder for fairseq-train.

A SOURCE is a name that `fetch --list` shows, a file ending in .amr, .tsv or .trees, or one of
penman:PATH, ldc:PATH, tsv:PATH, trees:PATH, parallel:SRC,TGT and my_hook.py:PATH.

  fairseq-amr prepare --task amr=little-prince --task de=tatoeba-en-de -o data
"""

import argparse
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.cli.options import add_mirror, add_scheme, positive_int
from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError

if TYPE_CHECKING:
    from fairseq_amr.corpora.prepare import Settings

_NAME = re.compile("[a-z][a-z0-9_-]{0,39}")
_VOCAB_SIZE = 20_000
_MAX_VOCAB_SIZE = 1_000_000
_VOCAB_SAMPLE = 500_000
_MAX_LENGTH = 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def repeatable(flag: str, value: str, help: str, required: bool = False) -> None:
        parser.add_argument(
            flag,
            type=_named,
            action="append",
            default=[],
            metavar=f"NAME={value}",
            help=help,
            required=required,
        )

    def number(flag: str, default: int, help: str) -> None:
        parser.add_argument(flag, type=positive_int, metavar="N", help=f"{help} (default: {default})")

    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the folder to write")
    repeatable("--task", "SOURCE", "add a corpus, with its own splits, to a task", required=True)
    repeatable("--dev", "SOURCE", "add to the task's dev split")
    repeatable("--test", "SOURCE", "add to the task's test split")
    repeatable("--tag", "TAG", "set the task's tag (default: amr for graphs, else the task's name)")
    add_scheme(parser, "paper, or that of --vocab-from")
    number("--vocab-size", _VOCAB_SIZE, "the most subwords to learn")
    number("--vocab-sample", _VOCAB_SAMPLE, "the most pairs of each task to learn them from")
    parser.add_argument(
        "--whole-roles",
        action="store_true",
        help="make a role and its bracket one subword, for shorter targets",
    )
    parser.add_argument(
        "--vocab-from",
        type=Path,
        metavar="DIR",
        help="keep this data folder's subwords and tags, to fine-tune",
    )
    number("--max-length", _MAX_LENGTH, "leave out training pairs with more subwords on a side")
    parser.add_argument(
        "--keep-overlap", action="store_true", help="keep training sentences that also occur in dev or test"
    )
    add_mirror(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.corpora.prepare import prepare
    from fairseq_amr.corpora.sources import open_source

    settings = _settings(args)
    sources = [(name, open_source(source, args.mirror)) for name, source in args.task]
    for split in "dev", "test":
        for name, source in getattr(args, split):
            sources.append((name, _as_split(open_source(source, args.mirror), split, source)))

    from fairseq_amr.plugin.data.binary import binary_writer

    prepare(sources, settings, args.output, binary_writer)


def _settings(args: argparse.Namespace) -> "Settings":
    from fairseq_amr.corpora.data_folder import DataFolder
    from fairseq_amr.corpora.prepare import Settings

    tasks = {name for name, _ in args.task}
    for flag in "dev", "test", "tag":
        for name, _ in getattr(args, flag):
            if name not in tasks:
                raise InputError(f"--{flag} names task {name}, but no --task does")
    for flag in "vocab-size", "vocab-sample", "whole-roles":
        if args.vocab_from and getattr(args, flag.replace("-", "_")):
            raise InputError(f"--vocab-from keeps the subwords that it finds, so leave out --{flag}")
    if (args.vocab_size or 0) > _MAX_VOCAB_SIZE:
        raise InputError(f"--vocab-size can be at most {_MAX_VOCAB_SIZE:,}")
    earlier = DataFolder(args.vocab_from) if args.vocab_from else None
    if earlier and args.scheme not in (None, earlier.scheme):
        raise InputError(f"its subwords were learnt for the {earlier.scheme} scheme", args.vocab_from)
    tags = {name: tag.lower() for name, tag in args.tag}
    for tag in tags.values():
        if not _NAME.fullmatch(tag):
            raise InputError(f"the tag {tag!r} is not a letter followed by letters, digits, - or _")
    return Settings(
        scheme=earlier.scheme if earlier else args.scheme or "paper",
        tags=tags,
        vocabulary=earlier.vocabulary if earlier else None,
        vocab_size=args.vocab_size or _VOCAB_SIZE,
        vocab_sample=args.vocab_sample or _VOCAB_SAMPLE,
        whole_roles=args.whole_roles,
        max_length=args.max_length or _MAX_LENGTH,
        keep_overlap=args.keep_overlap,
    )


def _named(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not _NAME.fullmatch(name.lower()) or not value:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not NAME=VALUE, where NAME is a letter followed by letters, digits, - or _"
        )
    return name.lower(), value


def _as_split(examples: Iterable[Example], split: str, source: str) -> Iterator[Example]:
    """The source's own ``split``, or all of a source that is not divided."""
    everything = list(examples)
    if len({example.split for example in everything}) > 1:
        everything = [example for example in everything if example.split == split]
    if not everything:
        raise InputError(f"has no examples for --{split}", source)
    yield from (replace(example, split=split) for example in everything)
