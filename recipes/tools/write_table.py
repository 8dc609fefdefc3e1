"""Write a recipe's result table. The recipes call this; it is not a public command."""

import argparse
import sys
from pathlib import Path

from kept import keep_rows
from table import collect, markdown, read_layout, write_results

from fairseq_amr.errors import InputError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layout", type=Path)
    parser.add_argument("--data", required=True)
    parser.add_argument("--scale", required=True)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--trained", nargs=2, action="append", metavar=("ROW", "STAGE"), required=True)
    parser.add_argument(
        "--scores", nargs=3, action="append", metavar=("ROW", "COLUMN", "FILE"), required=True
    )
    parser.add_argument("--precision", help="marks this run's rows, as kept ones may have another")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()

    trained = {row: Path(stage) for row, stage in args.trained}
    layout = read_layout(args.layout, trained)
    scores = {(row, column): Path(path) for row, column, path in args.scores}
    results = {
        "scale": args.scale,
        "data": args.data,
        "seed": args.seed,
        "columns": layout["columns"],
        "rows": collect(layout, trained, scores, args.precision),
    }
    if args.keep:
        keep_rows(args.keep, layout, args.layout.parent, results)
    if "axes" in layout:
        from plot import write_plot

        write_plot(layout, results["rows"], args.output / f"{layout['name']}.svg")
    write_results(args.output, layout["name"], results, markdown(layout, results))


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}\nNo table was written. Finished stages stay, so a corrected run is quick.")
