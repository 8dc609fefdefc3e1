"""Download open corpora and check their checksums.

Prints the folder of each corpus. Files that are already there and intact are not fetched again.
The cache is $FAIRSEQ_AMR_CACHE, else $XDG_CACHE_HOME/fairseq-amr, else ~/.cache/fairseq-amr.
"""

import argparse
from pathlib import Path

from fairseq_amr.cli.options import add_mirror
from fairseq_amr.errors import InputError
from fairseq_amr.files import open_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", help="a name that --list shows")
    parser.add_argument(
        "--list",
        action="store_true",
        help="describe the corpora and fetch nothing; for those named, show URLs and checksums too",
    )
    add_mirror(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="store them here instead of in the cache; DIR can then serve as a mirror",
    )


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.corpora import catalogue

    corpora = []
    for name in args.corpora:
        corpus = catalogue.find(name)
        if corpus is None:
            raise InputError(catalogue.explain_unknown(name))
        corpora.append(corpus)
    if args.list:
        with open_output(None) as output:
            for corpus in corpora or catalogue.CORPORA:
                print(corpus.description(with_pins=bool(corpora)), file=output)
        return
    if not corpora:
        raise InputError("name a corpus to fetch; `fairseq-amr fetch --list` shows them all")
    if args.output and args.output.exists() and not args.output.is_dir():
        raise InputError("this is a file; name a folder to store corpora in", args.output)
    for corpus in corpora:
        folder = catalogue.fetch(corpus, args.mirror, args.output, announce=True)
        with open_output(None) as output:
            print(folder, file=output)
