"""Training with `tagged_seq2seq` against fairseq's `translation`, on the same model, pairs and flags."""

import argparse
import json
import re
import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

from measuring import REPEATS, USER_DIR, Measured, measure_command, quickest, report

_FLAGS = shlex.split(
    "--arch amr_transformer_small --criterion label_smoothed_cross_entropy --optimizer adam --lr 1e-3 "
    "--max-tokens 2500 --num-workers 0 --no-save --disable-validation --log-format json"
)
_TOKENS = 100_000


def as_translation(data: Path, folder: Path) -> Path:
    """The same files, under the names that fairseq's task looks for."""
    folder.mkdir()
    for side in "source", "target":
        (folder / f"dict.{side}.txt").symlink_to(data / "dict.txt")
        for suffix in "bin", "idx":
            (folder / f"train.source-target.{side}.{suffix}").symlink_to(
                data / f"pairs/train.{side}.{suffix}"
            )
    return folder


def trained(data: Path, updates: int, *flags: object) -> Measured:
    """The first third of the updates is left out, as it holds the start-up."""
    schedule = (
        "--max-update",
        updates,
        "--log-interval",
        max(updates // 3, 1),
        "--save-dir",
        data.with_name("unused"),
    )
    run = measure_command("fairseq-train", data, *USER_DIR, *_FLAGS, *schedule, *flags)
    _, *logs = map(json.loads, re.findall(r"train_inner\W+(\{.*\})", run.result))
    seconds = sum(_TOKENS / float(log["wps"]) for log in logs) / len(logs)
    return replace(run, seconds=seconds, result=float(logs[-1]["loss"]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags go to both runs of fairseq-train."
    )
    parser.add_argument("--source", default="tatoeba-en-de", help="the pairs (default: %(default)s)")
    parser.add_argument("--updates", type=int, default=60, help="default: %(default)s")
    args, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        measure_command(
            "fairseq-amr", "prepare", "--task", f"pairs={args.source}", "--vocab-size", 3000, "-o", data
        )
        plain = as_translation(data, Path(folder, "plain"))
        tasks = {data: ["tagged_seq2seq"], plain: ["translation", "-s", "source", "-t", "target"]}
        # The two take turns, so that a slow spell of the machine meets both.
        rounds = [
            [trained(pairs, args.updates, "--task", *task, *flags) for pairs, task in tasks.items()]
            for _ in range(REPEATS)
        ]
    ours, baseline = map(quickest, zip(*rounds, strict=True))
    report(
        f"{_TOKENS:,} target tokens of {args.source}", ours, {"translation": baseline}, "loss {:.2f}".format
    )


if __name__ == "__main__":
    main()
