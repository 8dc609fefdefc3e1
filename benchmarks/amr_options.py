"""What each option of `parse` adds to Smatch, by the paired bootstrap, and what it costs.

Times are processor seconds of the whole command on one core, from a single run.
"""

import argparse
import json
import tempfile
from pathlib import Path

from measuring import measure_command, use_one_core


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", help="PENMAN, of a dev split")
    parser.add_argument("model")
    parser.add_argument("others", nargs="*", help="more models, for the ensembles")
    args = parser.parse_args()
    use_one_core()
    candidates, ensemble = ["--candidates", 5], [f"--ensemble={other}" for other in args.others]
    options = {"None": [], "--well-formed": ["--well-formed"], "--candidates 5": candidates}
    if ensemble:
        options |= {"--ensemble": ensemble, "--ensemble --candidates 5": ensemble + candidates}
    print(f"{'':28}{'Smatch':>7}{'gain':>7}{'95% interval':>16}{'repaired':>10}{'time':>7}")
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for name, flags in options.items():
            output = Path(folder, f"{len(runs)}.amr")
            command = "parse", args.gold, "--model", args.model, *flags, "-o", output
            runs.append(measure_command("fairseq-amr", *command, processor=True))
            scores = Path(folder, "scores.json")
            measure_command(
                "fairseq-amr", "compare", args.gold, f"{folder}/0.amr", output, "--json", "-o", scores
            )
            smatch = json.loads(scores.read_text())["smatch"]
            low, high = (100 * end for end in smatch["interval"])
            repaired = output.read_text("utf-8").count("# ::status")
            print(
                f"{name:28}{100 * smatch['b']['f1']:7.2f}{100 * smatch['difference']:+7.2f}"
                f"{low:+7.2f} to{high:+6.2f}{repaired:10}{runs[-1].seconds / runs[0].seconds:7.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
