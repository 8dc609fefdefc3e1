"""Time and peak memory of `prepare` on a corpus, and on one several times its size."""

import argparse
import os
import random
import sys
import tempfile
from pathlib import Path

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


def measure(*arguments: str) -> tuple[float, float]:
    """Processor seconds, which other work on the machine disturbs less than the clock, and gigabytes."""
    process = os.posix_spawn(sys.executable, [sys.executable, "-m", "fairseq_amr", *arguments], os.environ)
    _, status, usage = os.wait4(process, 0)
    if status:
        sys.exit("prepare failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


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
            elapsed, memory = measure("prepare", "--task", f"mt={corpus}", "-o", f"{folder}/data")
            seconds.append(elapsed)
            print(f"{pairs:,} pairs: {elapsed:.0f} processor seconds, {memory:.2f} GB", flush=True)
    print(f"{args.times} times the pairs took {seconds[1] / seconds[0]:.1f} times as long")


if __name__ == "__main__":
    main()
