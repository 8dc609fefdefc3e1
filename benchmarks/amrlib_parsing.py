"""An imported amrlib parser against amrlib's own `parse_sents`, on a CPU: agreement, lost lines and speed.

Each side runs once, after loading its model. Two graphs are equal if Smatch matches all their triples.
A lost line is scored as `amr-empty`. The row in fp32 has --engine fairseq, --no-checks and --no-copying.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import penman
from amr_work import parsing, smatch
from measuring import GIGABYTES_PER_UNIT, Measured, measure, measure_command, report, use_one_core

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import read_graphs, write_graphs
from fairseq_amr.amr.restore import failed, restore
from fairseq_amr.scoring.smatch.matching import EXACT, match
from fairseq_amr.scoring.smatch.triples import triples_of

_PLAIN = {"checks": False, "copying": False}


def parsed_by_amrlib(args: argparse.Namespace, beam: int, output: Path) -> Measured:
    sentences = [entry.sentence for entry in read_graphs(args.gold)]
    job = {"folder": args.folder, "beam": beam, "processor": args.one_core, "sentences": sentences}
    command = [args.python, Path(__file__).with_name("amrlib_side.py")]
    run = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{run.stderr[-2000:]}\namrlib failed")
    result = json.loads(run.stdout.splitlines()[-1])
    write_graphs(map(valid_graph, result["graphs"]), output)
    return Measured(result["seconds"], result["memory"] * GIGABYTES_PER_UNIT, output)


def valid_graph(text: str | None) -> penman.Tree:
    """amrlib can return (), or a role without a name, and the scorer would refuse the file."""
    return failed() if text in (None, "()") else restore(linearize(penman.parse(text), "pointer"), "pointer")


def accuracy(gold: Path, originals: Path, predicted: Path) -> str:
    ours, theirs = ([entry.tree for entry in read_graphs(path)] for path in (predicted, originals))
    equal = 0
    for first, second in zip(map(triples_of, ours), map(triples_of, theirs), strict=True):
        equal += len(first) == len(second) and match(first, second, EXACT).counts.matched == len(first)
    lost = sum(tree.metadata.get("status") == "failed" for tree in ours)
    return f"{smatch(gold, predicted, '--no-wiki')}, {lost} lost, {equal} of {len(ours)} equal to amrlib's"


def compare(args: argparse.Namespace, beam: int, model: Path) -> None:
    def parsed(name: str, **options: object) -> Measured:
        work = model, {"beam": beam, "cpu": True, **options}, args.gold, model.with_name(f"{name}-{beam}.amr")
        return measure(parsing, *work, processor=args.one_core, repeats=1)

    originals = model.with_name(f"amrlib-{beam}.amr")
    ours = parsed("default")
    baselines = {
        "With --no-checks --no-copying": parsed("plain", **_PLAIN),
        "The same in fp32": parsed("fp32", engine="fairseq", **_PLAIN),
        "amrlib's parse_sents": parsed_by_amrlib(args, beam, originals),
    }
    report(
        f"{args.gold.name}, beam {beam}",
        ours,
        baselines,
        lambda graphs: accuracy(args.gold, originals, graphs),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="the amrlib model")
    parser.add_argument("gold", type=Path, help="PENMAN")
    parser.add_argument("python", help="the Python of an environment that has amrlib")
    parser.add_argument("--beams", type=int, nargs="+", default=[1, 4], help="default: 1 and amrlib's 4")
    parser.add_argument("--one-core", action="store_true", help="use one thread, and count processor time")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the imported model and the graphs here"
    )
    args = parser.parse_args()
    if args.one_core:
        use_one_core()
    with tempfile.TemporaryDirectory() as folder:
        model = Path(args.keep or folder, "model")
        measure_command("fairseq-amr", "import-parser", args.folder, "-o", model)
        for beam in args.beams:
            compare(args, beam, model)


if __name__ == "__main__":
    main()
