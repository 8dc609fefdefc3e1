"""Choose between the tuned model, its average with the original, and the original, by their Smatch on dev."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairseq_amr.adapting.commands import run
from fairseq_amr.adapting.work_folder import WorkFolder
from fairseq_amr.manifest import read_json
from fairseq_amr.prepare.data_folder import gold_file

TASK = "amr"

# The average forgets less, which dev cannot show. A smaller lead than this is noise on a few dozen graphs.
_CLEAR_LEAD = 0.01


@dataclass(frozen=True)
class Choice:
    """``model`` is None if the original is as good. ``comparisons`` has ``compare``'s JSON for each split."""

    model: Path | None
    comparisons: dict[str, dict[str, Any]]


def choose(original: str, work: WorkFolder, cpu: bool) -> Choice:
    def parse(split: str, model: str | Path, name: str) -> Path:
        path = work.parses / f"{split}-{name}.amr"
        gold = gold_file(work.data, TASK, split)
        run("fairseq-amr", "parse", gold, "--model", model, *["--cpu"] * cpu, "-o", path)
        return path

    def compare(split: str, first: Path, second: Path) -> dict[str, Any]:
        result = work.parses / f"{first.stem}-{second.stem}.json"
        run("fairseq-amr", "compare", gold_file(work.data, TASK, split), first, second, "-o", result)
        return read_json(result)["smatch"]

    before = parse("valid", original, "original")
    after = {model: parse("valid", model, model.name) for model in (work.averaged, work.tuned)}
    dev = {model: compare("valid", before, parses) for model, parses in after.items()}
    averaged, tuned = (dev[model]["difference"] for model in (work.averaged, work.tuned))
    lead = _CLEAR_LEAD if averaged > 0 else 0
    model = work.tuned if tuned > averaged + lead else work.averaged
    comparisons = {"dev": dev[model]}
    if dev[model]["difference"] <= 0:
        return Choice(None, comparisons)
    if gold_file(work.data, TASK, "test").exists():
        comparisons["test"] = compare(
            "test", parse("test", original, "original"), parse("test", model, model.name)
        )
    return Choice(model, comparisons)
