"""Time and peak memory of `prepare` on a corpus, and on one several times its size."""

import argparse
import random
import tempfile
from pathlib import Path

from measuring import measure_command

from fairseq_amr.corpora.sources import open_source


def write_copies(source: str, copies: int, path: Path) -> int:
    """Later copies have their words shuffled, so that the pairs differ."""
    rng, pairs = random.Random(0), 0
    with path.open("w", encoding="utf-8") as output:
        for copy in range(copies):
            for example in open_source(source):
                sides = [side.split() for side in (example.sentence, str(example.target))]
                for words in sides if copy else ():
                    rng.shuffle(words)
                print(*map(" ".join, sides), sep="\t", file=output)
                pairs += 1
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", default="tatoeba-en-de", help="translations (default: %(default)s)")
    parser.add_argument("--times", type=int, default=10, help="the larger size (default: %(default)s)")
    args = parser.parse_args()
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for copies in 1, args.times:
            corpus = Path(folder, "pairs.tsv")
            pairs = write_copies(args.source, copies, corpus)
            command = "fairseq-amr", "prepare", "--task", f"mt={corpus}", "-o", f"{folder}/data"
            run = measure_command(*command, processor=True)
            seconds.append(run.seconds)
            print(f"{pairs:,} pairs: {run.seconds:.0f} processor seconds, {run.gigabytes:.2f} GB", flush=True)
    print(f"{args.times} times the pairs took {seconds[1] / seconds[0]:.1f} times as long")


if __name__ == "__main__":
    main()
