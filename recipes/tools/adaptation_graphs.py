"""Write train.amr, with 300 graphs that amr-en has not seen, and test.amr, for recipes/amr/adaptation.sh."""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from fairseq_amr.amr.penman_io import write_graphs
from fairseq_amr.corpora.digests import sentence_digest
from fairseq_amr.corpora.example import Example, amr_graphs
from fairseq_amr.corpora.sources import open_source

_TRAINING_GRAPHS, _SCOUT_TEST_GRAPHS = 300, 80


def shuffled(examples: Iterable[Example]) -> list[Example]:
    return sorted(examples, key=lambda example: sentence_digest(example.id or ""))


def splits_of(domain: str) -> tuple[list[Example], list[Example]]:
    if domain == "scout":
        # A few commands make up half of the corpus, so the test has sentences that occur once.
        examples = shuffled(open_source("scout-dialogue"))
        counts = Counter(sentence_digest(example.sentence) for example in examples)
        test = [one for one in examples if counts[sentence_digest(one.sentence)] == 1][:_SCOUT_TEST_GRAPHS]
        return [example for example in examples if example not in test], test
    examples = list(open_source(domain))
    unseen = [example for example in examples if example.split == ("dev" if domain == "bio" else "train")]
    unseen.sort(key=lambda example: sentence_digest(example.sentence))
    return unseen, [example for example in examples if example.split == "test"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", choices=["bio", "scout", "sample"])
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()

    training, test = splits_of(args.domain)
    for name, examples in ("train", training[:_TRAINING_GRAPHS]), ("test", test):
        write_graphs(amr_graphs(examples), args.folder / f"{name}.amr")


if __name__ == "__main__":
    main()
