"""`parse` against fairseq's own commands on the same checkpoint, at beam 5: throughput, then a cold start.

The time of fairseq-generate is the one that it logs, for the search alone. Ours runs from text to graphs,
with --no-copying and --no-checks so that the scores compare.
"""

import argparse
import re
import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

from amr_work import parsing, smatch
from measuring import REPEATS, USER_DIR, Measured, measure, measure_command, quickest, report

_BATCH_SIZES = 8, 32, 128, 512
_NO_LEARNING = shlex.split(
    "--task amr_mtl --fine-tuning vanilla --arch amr_pretrained --optimizer adam --lr 0 "
    "--max-tokens 500 --max-update 1 --num-workers 0 --disable-validation"
)
_SENTENCE = "The girl reads a book.\n"


def generated(checkpoint: Path, data: Path, batch_size: int) -> Measured:
    flags = "--beam", 5, "--batch-size", batch_size
    run = measure_command(
        "fairseq-generate", data, *USER_DIR, "--task", "amr_mtl", "--path", checkpoint, *flags
    )
    count, rate = re.search(r"Translated ([\d,]+) sentences .*\(([\d.]+) sentences/s", run.result).groups()
    output = data.with_name(f"batches-of-{batch_size}.amr")
    measure_command(
        "fairseq-amr", "restore", "-", "--data", data, "--split", "test", "-o", output, stdin=run.result
    )
    return replace(run, seconds=int(count.replace(",", "")) / float(rate), result=output)


def compare_throughput(checkpoint: Path, model: Path, data: Path, source: str) -> None:
    gold = data / "amr/test.amr"
    runs: dict[int, Measured] = {}
    for tried in _BATCH_SIZES:
        runs[tried] = generated(checkpoint, data, tried)
        print(f"fairseq-generate, batches of {tried}: {runs[tried].seconds:.2f} seconds", flush=True)
        size = min(runs, key=lambda size: runs[size].seconds)
        if size != tried:
            break
    again = [generated(checkpoint, data, size) for _ in range(REPEATS - 1)]
    baselines = {f"fairseq-generate, batches of {size}": quickest([runs[size], *again])}
    report(
        f"The test split of {source}",
        measure(parsing, model, {"copying": False, "checks": False}, gold, data.with_name("ours.amr")),
        baselines,
        lambda predicted: smatch(gold, predicted),
    )


def compare_start(checkpoint: Path, model: Path, data: Path) -> None:
    def best(*command: object) -> Measured:
        return quickest([measure_command(*command, stdin=_SENTENCE) for _ in range(REPEATS)])

    interactive = best("fairseq-interactive", data, *USER_DIR, "--task", "amr_mtl", "--path", checkpoint)
    parse = best("fairseq-amr", "parse", "--model", model)
    report("The first graph", parse, {"fairseq-interactive": interactive}, lambda _: "-")


def checkpoint_of(name: str, folder: Path) -> Path:
    """A model folder is trained for one update at a learning rate of 0, which leaves its weights alone."""
    if Path(name).is_file():
        return Path(name)
    data = folder / "sample"
    measure_command("fairseq-amr", "prepare", "--task", "amr=sample", "--vocab-from", name, "-o", data)
    start = "--finetune-from-model", name, "--save-dir", folder
    measure_command("fairseq-train", data, *USER_DIR, *start, *_NO_LEARNING)
    return folder / "checkpoint_last.pt"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a checkpoint or a model folder")
    parser.add_argument("--sources", nargs="+", default=["little-prince", "bio"], help="default: %(default)s")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        model, data = Path(folder, "model"), Path(folder, "data")
        checkpoint = checkpoint_of(args.model, Path(folder))
        measure_command("fairseq-amr", "export", checkpoint, "-o", model)
        for source in args.sources:
            measure_command(
                "fairseq-amr", "prepare", "--task", f"amr={source}", "--vocab-from", model, "-o", data
            )
            compare_throughput(checkpoint, model, data, source)
        compare_start(checkpoint, model, data)


if __name__ == "__main__":
    main()
