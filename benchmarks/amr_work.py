"""What the benchmarks of AMR parsing share: parsing a gold file's sentences, and scoring the graphs."""

import json
from pathlib import Path
from typing import Any

from measuring import Work, measure_command

from fairseq_amr import Parser
from fairseq_amr.amr.penman_io import read_graphs


def parsing(model: Path, options: dict[str, Any], gold: Path, output: Path) -> Work:
    parser = Parser(model, **options)
    sentences = [entry.sentence for entry in read_graphs(gold)]

    def work() -> Path:
        output.write_text("".join(f"{parse}\n\n" for parse in parser.parse_many(sentences)), "utf-8")
        return output

    return work


def smatch(gold: Path, predicted: Path, *flags: str) -> str:
    # Scoring here would raise this process's peak memory, which later commands inherit.
    scores = predicted.with_suffix(".json")
    measure_command(
        "fairseq-amr", "score", gold, predicted, "--metrics", "smatch", *flags, "--json", "-o", scores
    )
    return f"Smatch {100 * json.loads(scores.read_text())['smatch']['f1']:.2f}"
