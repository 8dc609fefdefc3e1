"""Time and peak memory of `parse` on some lines, and on ten times as many."""

import argparse
import random
import tempfile
from pathlib import Path

from measuring import measure_command

from fairseq_amr.corpora.sources import open_source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--source", default="tatoeba-en-de", help="the sentences (default: %(default)s)")
    parser.add_argument("--lines", type=int, default=10_000, help="the smaller size (default: %(default)s)")
    args = parser.parse_args()
    sentences, runs = [example.sentence for example in open_source(args.source)], []
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "lines.txt")
        for lines in args.lines, 10 * args.lines:
            text.write_text("\n".join(random.Random(0).choices(sentences, k=lines)), "utf-8")
            run = measure_command("fairseq-amr", "parse", text, "--model", args.model, "-o", f"{text}.gz")
            print(f"{lines:,} lines: {run.seconds:.0f} seconds, {run.gigabytes:.3f} GB", flush=True)
            runs.append(run)
    small, large = runs
    time, memory = large.seconds / small.seconds, large.gigabytes / small.gigabytes
    print(f"ten times the lines took {time:.1f} times the time and {memory:.2f} times the memory")


if __name__ == "__main__":
    main()
