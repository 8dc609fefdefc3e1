"""Stop a recipe before it trains if a corpus is missing or unfit."""

import argparse
import sys

from fairseq_amr import InputError
from fairseq_amr.corpora.sources import open_sentences, open_source


def check_test_split(source: str) -> None:
    if not any(example.split == "test" for example in open_source(source)):
        raise InputError("has no test split; for --gold, add --gold-test SOURCE", source)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--source", action="append", default=[], help="for `prepare`")
parser.add_argument("--text", action="append", default=[], help="for `label`")
parser.add_argument("--scored", action="append", default=[], help="for `prepare`, with a test split")
args = parser.parse_args()

faults = []
for check, sources in (
    (check_test_split, args.scored),
    (open_source, args.source),
    (open_sentences, args.text),
):
    for source in sources:
        try:
            check(source)
        except InputError as error:
            faults.append(f"error: {error}")
sys.exit("\n".join(dict.fromkeys(faults)) or 0)
